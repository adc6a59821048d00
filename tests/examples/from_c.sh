#!/usr/bin/env bash
# A C compiler must link the example that exports C functions, with no C++ library.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

compile -O2 -fno-exceptions -fno-threadsafe-statics -Wall -Wextra -Werror "${@:2}" -c "$root/examples/from_c/rings.cpp" -o "$work/rings.o"
gcc -std=c99 -Wall -Wextra -Werror "$root/examples/from_c/main.c" "$work/rings.o" -o "$work/program"
"$work/program"
