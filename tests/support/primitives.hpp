// Runs each arithmetic primitive of a compiled back end on extreme lanes, beside plain integer arithmetic.
#pragma once

#include <gtest/gtest.h>

#include <array>

#include <polymul/arith/one_lane.hpp>
#include <polymul/plan/compiled.hpp>
#include <polymul/simd/dispatch.hpp>

namespace primitives {

namespace engine = polymul::detail;
using engine::Int;

/// The primitives that no policy uses.
struct Reference : engine::OneLane {
  constexpr Int min_unsigned(Int a, Int b) const {
    const Int mask = engine::two_to(bits) - 1;
    return (a & mask) < (b & mask) ? a : b;
  }
  static constexpr Int greater(Int a, Int b) { return a > b ? -1 : 0; }
};

inline constexpr int edges = 16, pairs = edges * edges, formulas = 16;

/// The later formulas are those that a back end may fuse.
template <class Machine, class Word>
constexpr std::array<Word, formulas> evaluate(Machine& m, int bits, Word a, Word b) {
  return {m.add(a, b),
          m.sub(a, b),
          m.mul_low(a, b),
          m.mul_high(a, b),
          m.mul_round(a, b),
          m.shift_left(a, 3),
          m.shift_right(a, bits - 1),
          m.bit_and(a, b),
          m.min_unsigned(a, b),
          m.greater(a, b),
          m.add(b, m.mul_low(a, m.literal(-12345))),
          m.sub(b, m.mul_low(a, a)),
          m.mul_round(a, m.literal(12345)),
          m.add(a, m.shift_left(b, 5)),
          m.sub(a, m.shift_right(b, 7)),
          m.sub(m.shift_right(a, 2), b)};
}

template <class Backend, int Bits>
struct Formulas {
  static constexpr engine::Routine routine = engine::recorded([](engine::Routine& r) {
    const engine::Machine& m = r.machine = Backend::machine(Bits);
    engine::Emitter e(r, pairs / m.lanes, 1);
    const int out = e.add_stream({0, 0, m.vector_bytes(), 0}), in = e.add_stream({1, 0, m.vector_bytes(), 0});
    const engine::Word a = e.load({in, 0}, m.lane(), e.any),
                       b = e.load({in, pairs * Bits / 8}, m.lane(), e.any);
    for (int row = 0; const engine::Word result : evaluate(e, Bits, a, b))
      e.store({out, row++ * pairs * Bits / 8}, m.lane(), result);
    e.finish();
  });
};

template <class Backend, int Bits>
void check_lanes() {
  using Lane = engine::LaneOf<Bits>;
  constexpr Int top = engine::two_to(Bits - 1), root = engine::two_to(Bits / 2);
  constexpr Int values[edges] = {0,       1,        -1,       2,         -top,         1 - top,
                                 top - 1, top / 2,  -top / 2, top / 3,   -top / 7 * 5, root,
                                 -root,   root - 1, root / 2, top - root};
  std::array<std::array<Lane, pairs>, 2> in{};
  std::array<std::array<Lane, pairs>, formulas> out{};
  for (std::size_t i = 0; i < pairs; ++i)
    in[0][i] = static_cast<Lane>(values[i / edges]), in[1][i] = static_cast<Lane>(values[i % edges]);
  engine::replay<Backend, Formulas<Backend, Bits>>(out.data(), in.data());
  for (std::size_t i = 0; i < pairs; ++i) {
    const Reference reference{{Bits}};
    const auto expected = evaluate(reference, Bits, Int{in[0][i]}, Int{in[1][i]});
    for (std::size_t f = 0; f < formulas; ++f)
      ASSERT_EQ(out[f][i], expected[f]) << "formula " << f << " on " << in[0][i] << " and " << in[1][i];
  }
}

template <class Backend>
void check() {
  check_lanes<Backend, 16>();
  check_lanes<Backend, 32>();
}

}  // namespace primitives
