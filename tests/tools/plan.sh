#!/usr/bin/env bash
# Usage: plan.sh POLYMUL_PLAN
set -euo pipefail
program=$1

# expect STATUS TEXT ARGUMENT...
expect() {
  local status=0 output
  output=$("$program" "${@:3}" 2>&1) || status=$?
  if ((status != $1)) || [[ $output != *"$2"* ]]; then
    echo "FAILED: ${*:3} gave status $status and: $output" >&2
    exit 1
  fi
}

expect 0 "TruncatedRader<17>" 4591 "x^761 - x - 1"
expect 0 "Z_8192[x]/(x^256 + 1) on portable" 2^13 "x^256 + 1" --bound 4 --back-end portable
expect 0 "Z_18446744073709551616[x]/(x^131072 + 1)" 2^64 "x^131072 + 1" --bound 2^22
expect 0 $'Verified\noverflow: none' 4591 "x^761 - x - 1" --verify
expect 0 "% of the primes' range" 2^13 "x^256 + 1" --bound 5 --plan "Switch<7681, 10753>" --back-end Cortex-M4 --verify
expect 1 "Switch is too small" 2^13 "x^256 + 1" --bound 5 --plan "Switch<6984193>" --verify
expect 0 "Verified" 2^64 "x^2048 + 1" --bound 2^22 --verify
expect 1 "past the limit of 2^64" 2^65 "x + 1"
expect 0 "Usage" --help
expect 1 "one variable only" 4591 "x^761 - y - 1"
expect 1 "Rader<17> needs a 17th root of unity" 3329 "x^272 - 1" --plan "Rader<17>"
expect 1 "q must be at least 2" -3 "x + 1"
expect 1 'cannot read "12x": expected +, -, * or ^, at character 3' 12x "x + 1"
expect 0 "Z_4294967197[x]/(x^64 + 1) on Neon" "2³² – 99" "(x⁶⁴ + 1)" --back-end NEON
expect 0 "|b| <= 15 with weight 16" 2**13 "cyclotomic(701)" --bound "2^4 - 1" --weight 0x10
expect 2 '--weight needs a positive integer below 2^63: cannot read "2^": expected a number, at character 3' 7 x --weight 2^
expect 2 "--bound needs a positive integer below 2^63" 2^64 x --bound 2^63
expect 1 "past the limit of 2^31 on a target without 128-bit integers" 549824583172097 "x^512+1" --back-end Cortex-M4 --verify
expect 0 "Verified" 2147483647 "x^4 + 1" --verify
expect 2 "F in quotes" 7 x^2 + 1
expect 2 "--bound" 7 "x + 1" --bound
expect 2 "not expected: --fast" 7 "x + 1" --fast
expect 0 "Z_7[x]/(x^3 - x)" 7 "-x + x^3"
