// The moduli under which the facts of a policy are checked.
#pragma once

#include <set>

#include <polymul/arith/range.hpp>

namespace facts {

using namespace polymul::detail;

/// Returns those of `known` that P takes, and the largest that it takes.
template <class P>
std::set<Int> moduli_of(int bits, std::initializer_list<Int> known) {
  const auto takes = [&](Int q) { return P::refusal({q, bits}).empty(); };
  std::set<Int> moduli;
  for (const Int q : known) {
    if (takes(q)) moduli.insert(q);
  }
  Int q = two_to(bits - 1) - 1;
  if (bits == 16) {
    while (!takes(q)) --q;
  } else if (!takes(q)) {
    // Bisects among the odd moduli. If P wants a special form, that ends at some modulus that has it.
    Int refused = q;
    for (q = *moduli.rbegin(); refused - q > 2;) {
      const Int middle = (q + refused) / 2 | 1;
      (takes(middle) ? q : refused) = middle;
    }
  }
  moduli.insert(q);
  return moduli;
}

}  // namespace facts
