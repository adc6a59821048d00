#!/usr/bin/env bash
# Builds a user's project against an installed polymul, and against one fetched from a git URL.
# The choice of xsimd must reach that project.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

use() {
  cmake -S "$here" -B "$work/$1" -G Ninja -DCMAKE_CXX_COMPILER="$compiler" "$2"
  cmake --build "$work/$1"
  "$work/$1/user"
}

cmake -S "$root" -B "$work/library" -G Ninja -DCMAKE_CXX_COMPILER="$compiler"
cmake --install "$work/library" --prefix "$work/prefix" >/dev/null
use installed -DCMAKE_PREFIX_PATH="$work/prefix"

cmake -S "$root" -B "$work/library" -DPOLYMUL_XSIMD=ON
cmake --install "$work/library" --prefix "$work/xsimd-prefix" >/dev/null
cmake -S "$here" -B "$work/xsimd" -G Ninja -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$work/xsimd-prefix"
grep -q -- -DPOLYMUL_XSIMD "$work/xsimd/build.ninja" || fail "the installed target does not turn xsimd on"
! grep -q -- -DPOLYMUL_XSIMD "$work/installed/build.ninja" || fail "xsimd is on by default"

mkdir "$work/remote"
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,tests,examples,benchmarks,tools} "$work/remote"
git -C "$work/remote" init -q -b main
git -C "$work/remote" add .
git -C "$work/remote" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -q -m "Copy the tree"
use fetched -DPOLYMUL_URL="file://$work/remote"
(($(find "$work/fetched" -name '*.o' | wc -l) == 1)) || fail "fetching polymul built more than the user's program"
