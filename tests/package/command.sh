#!/usr/bin/env bash
# Usage: command.sh COMPILER BUILD_FOLDER
# The installed command must write a multiplier with nothing of the checkout at hand.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

cmake --install "$2" --prefix "$work/prefix" >/dev/null
cd "$work"
prefix/bin/polymul_plan 97 "x^20 - x - 1" --back-end portable --emit-c ring --self-test
gcc -std=c99 ring.c ring_test.c -o ring_test
./ring_test
