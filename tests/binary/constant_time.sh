#!/usr/bin/env bash
# Usage: constant_time.sh COMPILER FLAG...
# Checks one build for secret branches and addresses with memcheck, and for divisions in its disassembly.
# shellcheck source=tests/binary/common.sh
source "$(dirname "$0")/common.sh"

compile -gdwarf-4 -g1 "${@:2}" "$here/constant_time.cpp" -o "$work/program"
valgrind -q --error-exitcode=99 "$work/program"

status=0
valgrind -q --error-exitcode=99 "$work/program" leak 2>/dev/null || status=$?
((status == 99)) || fail "memcheck missed the planted leak"

# Only the set-up of a dense f may divide, since it sees public numbers alone.
objdump -dC --no-show-raw-insn "$work/program" | awk '
  /^[0-9a-f]+ <.*>:$/ { name = $0 }
  /\t(i?div[bwlq]? |call.*<__u?(div|mod)[dt]i3)/ { print name }' | sort -u >"$work/dividing"
if grep -vE 'write_reciprocal|DivisionBy<.*>::(Images::Images|reduce)\(' "$work/dividing"; then
  fail "the functions above hold a division"
fi
