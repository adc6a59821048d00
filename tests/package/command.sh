#!/usr/bin/env bash
# Usage: command.sh COMPILER BUILD_FOLDER
# With nothing of the checkout at hand, the archive's command must write a multiplier, and its headers must multiply.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

cpack --config "$2/CPackConfig.cmake" -G TGZ -B "$work/archive" >/dev/null
cd "$work"
mkdir prefix
tar -xf archive/polymul-*.tar.gz -C prefix --strip-components=1
prefix/bin/polymul_plan 97 "x^20 - x - 1" --back-end portable --emit-c ring --self-test
gcc -std=c99 ring.c ring_test.c -o ring_test
./ring_test

configure() { cmake -S "$here" -B user -G Ninja -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$work/prefix"; }
configure >/dev/null
cmake --build user
user/user

# The same files, as a later major version would have them.
sed -i -E 's/"[0-9]+(\.[0-9]+\.[0-9]+)"/"99\1"/g' prefix/share/cmake/polymul/polymul-config-version.cmake
[[ $(configure 2>&1) == *"version: 99."* ]] || fail "a project accepts another major version"
