#!/usr/bin/env bash
# Each case of each *.txt here must fail to compile with one error, and show its sentence in the first ten lines.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

cp "$here/faulty.hpp" "$work/library.hpp"
compile -x c++-header "$work/library.hpp" -o "$work/library.hpp.gch"

while read -r code && read -r sentence; do
  echo "namespace pm = polymul; int main() { $code }" >"$work/case.cpp"
  if compile -include "$work/library.hpp" -Wno-unused-result -fsyntax-only "$work/case.cpp" 2>"$work/output"; then fail "this compiled: $code"; fi
  # Clang shows the sentence as a list of strings.
  head -n 10 "$work/output" | sed -E 's/([^\\])", "/\1 /g' | tr -d "\\\\" | tr -s ' ' >"$work/top"
  grep -qF "$sentence" "$work/top" || { cut -c 1-400 "$work/top"; fail "no \"$sentence\" for: $code"; }
  (($(grep -c ' error: ' "$work/output") == 1)) || fail "more than one error for: $code"
done < <(grep -hv '^#' "$here"/*.txt)

# The build's stack budget holds for operations that are no products, and their own bounds are enough.
cat >"$work/budget.cpp" <<'CODE'
#include <polymul/polymul.hpp>
namespace pm = polymul;
using R = pm::Ring<3, "x^701 - 1">;
static_assert(pm::stack_bytes<R, pm::Inversion> < 65536 && pm::stack_bytes<R, pm::CoefficientOperations> < 65536);
void use(pm::Poly<R>& a, std::size_t k) { static_cast<void>(k), OPERATION; }
CODE
for operation in 'static_cast<void>(pm::invert(a, a))' 'pm::shift_secret(a, a, k)'; do
  with_budget() { compile -DPOLYMUL_NO_AVX512 "-DPOLYMUL_STACK_BUDGET=$1" "-DOPERATION=$operation" -fsyntax-only "$work/budget.cpp"; }
  with_budget 65536
  if with_budget 2048 2>"$work/output"; then fail "this met a budget of 2048 bytes: $operation"; fi
  grep -q 'this operation needs' "$work/output" || fail "no word of the budget for: $operation"
done
