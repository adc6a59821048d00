// What the algebra works on: a symbolic integer, the doubts about it, and what its routine is meant to keep.
#pragma once

#include <algorithm>
#include <optional>

#include <polymul/verify/recorded/form.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// An integer. A lane that is said to hold it holds it mod 2^bits.
struct Symbol {
  Form form;
  Bounds bounds;
  int blame = 0;         ///< If not 0, the `Suspicion` of why it is no node.
  bool selects = false;  ///< True for a comparison or a lane's sign, which is there to select by.

  static Symbol of(Huge constant) { return {{0, 0, constant}, {constant, constant}}; }
  bool is_constant() const { return form.count == 0; }
};

struct Place {
  const char* routine = "";
  Int modulus = 0;
  int pass = 0;
  int primitive = 0;
};

/// Something that is a fault only if a result comes to depend on it.
struct Suspicion {
  Place place;
  const char* what = "";
  std::optional<Bounds> bounds;

  Message text() const {
    return say("in the ", place.routine, " mod ", place.modulus, ", primitive ", place.primitive, " of pass ",
               place.pass, " ", what, bounds ? bounds->text() : Message{});
  }
};

/// The congruences that a routine is meant to keep.
struct Intent {
  Array<Int> moduli;
  bool wraps = false;  ///< True if the work is mod the whole lane.

  /// If q is not 0, node `first_lift` + i is the centered residue mod q of node `first_stored` + i, for i
  /// below `count`.
  struct Lifts {
    Int q = 0;
    int first_stored = 0;
    int first_lift = 0;
    int count = 0;
  } lifts;

  bool has_modulus(Int m) const {
    return (m == lifts.q && m != 0) || std::find(moduli.begin(), moduli.end(), m) != moduli.end();
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
