#!/usr/bin/env bash
# Checks the manual's samples and links, after showing that a fault in each is found; and its tables and chart.
# Usage: check.sh COMPILER POLYMUL_PLAN
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
planner=$2

# manual ROOT FLAG...
manual() { python3 -B "$here/manual.py" "$1" "$planner" "$compiler" -std=c++20 "${@:2}"; }

# A small manual, beside an empty library so that it compiles at once.
mkdir -p "$work"/{docs,polymul}
printf '#include <cstdlib>\nnamespace polymul {}\n' >"$work/polymul/polymul.hpp"
# shellcheck disable=SC2016 # the backticks are Markdown's
good='# A page\n[a](README.md#a-page)\n```cpp\nint x = 1;\n```\n```cpp\nassert(x == 1);\n```\n```sh\nbuild/demo/polymul_plan 7 "x + 1"\n```\n'
printf %b "$good" >"$work/README.md"
manual "$work" -I"$work" || fail "a good page is refused"

# planted OLD NEW MESSAGE
planted() {
  printf %b "${good/"$1"/"$2"}" >"$work/README.md"
  ! manual "$work" -I"$work" 2>"$work/faults" || fail "\"$2\" went unseen"
  grep -q "$3" "$work/faults" || fail "\"$2\" gave: $(<"$work/faults")"
}
planted "x == 1" "x == 2" "README.md:7: .*Assertion"
planted "x == 1" "y == 1" "a sample does not compile"
planted README.md# GONE.md# "leads nowhere"
planted "#a-page" "#no-page" "leads nowhere"
planted "x + 1" "x + y" "the command fails"

PYTHONPATH=$root/tools python3 -B -m unittest discover -s "$here" -p figures_test.py

# With these flags each product is compiled for one back end.
flags=(-DPOLYMUL_NO_AVX512 -Wall -Wextra -Werror -I"$root/include" -I"$root/examples")
[[ $("$compiler" -march=native -dM -E -x c++ /dev/null) != *__AVX2__* ]] || flags+=(-mavx2)
manual "$root" "${flags[@]}"
