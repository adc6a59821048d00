#!/usr/bin/env bash
# Runs scripts/benchmark on good rings and on bad arguments. Usage: benchmark.sh COMPILER POLYMUL_PLAN
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
export CXX=$compiler POLYMUL_PLAN=$2

# expect STATUS PATTERN ARGUMENT...
expect() {
  local status=0
  output=$("$root/scripts/benchmark" "${@:3}" 2>&1) || status=$?
  if ((status != $1)) || [[ ! $output =~ $2 ]]; then fail "${*:3} gave status $status and: $output"; fi
}
rows() { (($(grep -cE '\| [0-9]+ \| [0-9]+ \| [0-9]+\.[0-9]{2} \|$' <<<"$output") == $1)) || fail "not $1 rows: $output"; }

expect 1 "^polymul: .*one variable only, at character 9$" 4591 "x^761 - y - 1"
expect 1 "a weight needs a bound" 97 "x^8 + 1" --weight 3
expect 1 "^polymul: cannot read \"12x\".*at character 3$" 12x "x + 1"
expect 2 "F in quotes" 7 x^2 + 1
expect 2 "--bound needs a positive integer" 7 "x + 1" --bound 0
expect 2 "--candidates needs a number from 1 to 6" 7 "x + 1" --candidates 7
expect 2 "cannot be timed on this processor" 7 "x + 1" --back-end Cortex-M4

expect 0 'with weight 5.*Plan<.*the same product' "3·2⁵ + 1" $'(x¹⁶\n+ 1)' --bound 2**1 --weight "2^2 + 1" --candidates 2
rows 2

# A compiler that plants a fault: the second plan's product is off by one.
cat >"$work/faulty" <<END
#!/usr/bin/env bash
exec "$compiler" -I"$work/planted/candidates" "\$@" -O0
END
chmod +x "$work/faulty"
mkdir -p "$work/planted/candidates"
cp "$root"/benchmarks/{operands,race}.hpp "$work/planted"
sed 's|plans\[rank\](1);|& p->c.set(1, p->c[1] + rank);|' "$root/benchmarks/candidates/candidates.hpp" \
  >"$work/planted/candidates/candidates.hpp"
CXX=$work/faulty expect 3 "runner-up 1 and the choice give different products" 2^64 "x^8 + 1" --candidates 2 --back-end PORTABLE

[[ ${POLYMUL_ALL_TESTS:-} == 1 ]] || exit 0
expect 0 "on portable.*mod 3 primes" 2^64 "x^131072 + 1" --back-end portable --candidates 1
rows 1
expect 0 "carry-less.*Plan<" 2 "x^256 + 1" --candidates 3
rows 3
expect 0 "the same product" 1000 "x + 1" --candidates 6
(($(grep -c Plan <<<"$output") < 6)) || fail "this case needs a ring with fewer candidates than are asked for"
