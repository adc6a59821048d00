#!/usr/bin/env bash
# Usage: script.sh COMPILER
# scripts/constant-time passes a ring, fails on each planted fault, and names the cause of bad input.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

# expect STATUS TEXT ARGUMENT...
expect() {
  local status=0
  "$root/scripts/constant-time" --compiler "$compiler" "${@:3}" >"$work/output" 2>&1 || status=$?
  ((status == $1)) || fail "status $status for ${*:3}: $(cat "$work/output")"
  says "$2"
}
says() { grep -qF -e "$1" "$work/output" || fail "no \"$1\" in: $(cat "$work/output")"; }

expect 0 "without AVX2: clean" --ring "2³² × 2^32" "negacyclic(16)" -O0 -DPOLYMUL_NO_AVX512

expect 1 "a division in planted_division" "$root/tools/constant_time/planted.cpp"
says "a division in planted_routine"
says ": planted_branch"
says ": planted_index"

cd "$work"
cat >own.cpp <<'END'
#include <valgrind/memcheck.h>
volatile int sink = 1, table[2];
int only_public() { return 9 / sink; }
int shared() { return 8 / sink; }
int pointed_to() { return 7 / sink; }
int never_called() { return 5 / sink; }
[[gnu::used]] inline int dead_copy() { return 4 / sink; }
int (*volatile pointer)();
int set_up() { return pointer = pointed_to, only_public() + shared() + 6 / sink; }
int main() {
  sink = set_up() + shared();
  int secret = 0;
  VALGRIND_MAKE_MEM_UNDEFINED(&secret, sizeof secret);
  if (!__builtin_cpu_supports("avx2")) sink = table[secret & 1];
}
END
expect 1 "without AVX2: FAILED" own.cpp -O0 --public '^set_up'
says "with AVX2: clean"
[[ $(grep 'a division' output) == $'a division in shared()\na division in pointed_to()\na division in never_called()' ]] ||
  fail "--public is too wide or too narrow: $(cat output)"

expect 2 "the planted branch went unseen" own.cpp -DNVALGRIND
expect 2 "name a ring"
expect 2 "needs a modulus and a polynomial" --ring 17
expect 2 "past the limit of 2^64" --ring 18446744073709551617 x
expect 2 "at character 2" --ring 17 $'x"\\\n#error'
expect 2 "but not both" --ring 17 x own.cpp
expect 2 "there is no file" missing.cpp
expect 2 "there is no compiler" own.cpp --compiler missing++
