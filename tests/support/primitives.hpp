// Runs every form of every primitive on a compiled back end and in the interpreter, on extreme and random
// lanes.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <random>

#include <polymul/codelet/interpreter.hpp>
#include <polymul/recorded/compiled.hpp>
#include <polymul/simd/dispatch.hpp>

#include "forms.hpp"

namespace primitives {

/// The input vectors of an iteration, which are also its first slots. Those after `any_c` are b, changed as
/// little as keeps the promise of some variant.
enum Row : std::uint8_t {
  any_a = 1,
  any_b,
  any_c,
  in_pairs,
  not_lowest,
  fits_sum,
  fits_difference,
  fits_reversed,
  fits_u16,
  rows
};
inline constexpr int trips = 16;

/// Writes a routine by hand, so that nothing is fused or dropped. Each form has two vectors of the output.
class Comparison {
 public:
  constexpr Comparison(engine::Routine& routine, const Machine& m) : r_(routine), m_(m), forms_(m) {
    r_.machine = m;
    engine::Pass& pass = r_.passes[r_.passes.push({})];
    pass.outer = 1, pass.inner = trips, pass.slot_count = spare + 1, pass.spills = 2;
    pass.table.bits = m.bits;
    pass.streams.push({0, 0, 0, 2 * forms_.all.size * bytes_});
    pass.streams.push({1, 0, 0, rows * bytes_});
    const auto mirror = [](const engine::Mapping&, int, int i) {
      return engine::Run{trips - 1 - 2 * i, 1, 1};
    };
    pass.indices = {{mirror, 1, {}, {}}, 1, 0, trips, 1, {1}};
    for (int row = any_a; row < rows; ++row) read(load, lane_, row, 1, row);
    if (m.lanes == 1)
      compute({mul_broad, 0, 0}, broad_a, any_a, any_b),
          compute({mul_broad, 0, 0}, broad_b, any_c, not_lowest);
    for (const Form& form : forms_.all) record(form), ++index_;
    pass.op_count = r_.ops.size;
  }

 private:
  using enum Primitive;
  static constexpr int broad_a = rows, broad_b = rows + 1, result = rows + 2, spare = rows + 3;

  constexpr void push(Primitive kind, int variant, int to, int a, int b, int stream, Int immediate,
                      int c = 0) {
    r_.ops.push({kind, variant, to, a, b, stream, immediate, engine::lane_range(m_.bits), c});
  }
  constexpr void read(Primitive kind, int variant, int to, int stream, int row) {
    push(kind, variant, to, 0, 0, stream, Int{row} * bytes_);
  }
  constexpr void compute(Form f, int to, int a, int b, int c = 0) {
    push(f.kind, f.variant, to, a, b, 0, f.shift, c);
  }
  constexpr void write(int variant, int slot, int half) {
    push(store, variant, 0, slot, 0, 0, Int{2 * index_ + half} * bytes_);
  }

  /// A lone lane's register is wider than the lane, so its upper part is written too.
  constexpr void write_result(bool broad) {
    if (m_.lanes > 1) return write(lane_, result, 0);
    compute({even_lanes, 0, 0}, spare, result, result);
    write(lane_, spare, 0);
    compute(broad ? Form{odd_lanes, 0, 0} : Form{shift_right, 0, m_.bits - 1}, spare, result, result);
    write(lane_, spare, 1);
  }

  static constexpr int second_operand(Form f) {
    if (f.variant == engine::form::exact && (f.kind == add || f.kind == sub || f.kind == greater))
      return f.kind == add ? fits_sum : f.kind == sub ? fits_difference : fits_reversed;
    if (f.kind == mul_high && f.variant == 1) return in_pairs;
    if (f.kind == mul_round && f.variant != 1) return not_lowest;
    return f.kind == odd_lanes && f.variant == 1 ? any_a : any_b;
  }

  constexpr void record(Form f) {
    const bool lone = m_.lanes == 1;
    bool broad = f.variant == 1;
    if (f.kind == store) return write(f.variant, f.variant < lane_ ? fits_u16 : any_a, 0);
    if (f.kind == broadcast && f.variant == engine::form::kept) {
      read(broadcast, f.variant, spare, 1, any_b);
      compute({add, engine::form::by_lane, 0}, result, any_a, spare);
    } else if (m_.scalar_registers > 0 && (f.variant & engine::form::by_lane) != 0) {
      read(broadcast, engine::form::kept, spare, 1, second_operand(f));
      compute(f, result, any_a, spare, any_c);
    } else if (f.kind == load || f.kind == broadcast) {
      read(f.kind, f.variant, result, 1, any_a);
      broad = broad && f.kind == broadcast;
    } else if (f.kind == seek) {
      push(seek, rows * bytes_, 0, 0, 0, 1, 0);
      read(load, lane_, result, engine::sought_stream, any_b);
    } else if (f.kind == literal) {
      push(literal, f.variant, result, 0, 0, 0, engine::wrap(0x9234ABCD, broad ? 32 : m_.bits));
    } else if (f.kind == spill || f.kind == unspill) {
      broad = lone && (broad || m_.bits == 16);
      const int place = f.kind == spill ? 0 : 1;
      push(spill, f.variant, 0, broad ? broad_a + place : any_a + place, 0, 0, place);
      push(unspill, f.variant, result, 0, 0, 0, place);
    } else {
      const bool takes_broad = f.kind == add_broad || f.kind == mul_low_broad || f.kind == even_lanes ||
                               f.kind == odd_lanes || (f.kind == add_shifted && m_.bits == 16);
      broad = f.kind == mul_broad || (takes_broad && f.kind != even_lanes && f.kind != odd_lanes);
      if (lone && takes_broad) {
        compute(f, result, broad_a, broad_b);
      } else {
        compute(f, result, any_a, second_operand(f), lone && broad ? broad_b : int{any_c});
      }
    }
    write_result(broad);
  }

  engine::Routine& r_;
  Machine m_;
  Forms forms_;
  int bytes_ = m_.vector_bytes(), lane_ = static_cast<int>(m_.lane()), index_ = 0;
};

template <class Backend, int Bits>
struct Compared {
  static constexpr engine::Routine routine =
      engine::recorded([](engine::Routine& r) { Comparison(r, Backend::machine(Bits)); });
};

inline constexpr int edges = 16, triples = edges * edges * edges;

/// Fills the rows with cases from number `first` on: every triple of extreme lanes, and after them random
/// ones.
template <class Lane>
void fill_rows(std::vector<Lane>& in, int lanes, int first, std::mt19937_64& random) {
  constexpr int bits = 8 * sizeof(Lane);
  constexpr Int top = engine::two_to(bits - 1), root = engine::two_to(bits / 2);
  constexpr Int values[edges] = {0,       1,        -1,       2,         -top,         1 - top,
                                 top - 1, top / 2,  -top / 2, top / 3,   -top / 7 * 5, root,
                                 -root,   root - 1, root / 2, top - root};
  const auto fit = [=](Int x) { return std::clamp(x, -top, top - 1); };
  for (int i = 0; i < trips * lanes; ++i) {
    // Neighbors are equal in one half of the extreme cases, for the sums of pairs, and unlike in the other.
    const int n = first + i, triple = n < 2 * triples ? n / 2 : n * 273;
    const auto draw = [&](int place) {
      return n < 3 * triples ? values[triple / place % edges]
                             : engine::wrap(static_cast<Int>(random()), bits);
    };
    const Int a = draw(1), b = draw(edges), c = draw(edges * edges);
    Lane* const at = in.data() + i / lanes * rows * lanes + i % lanes;
    const Int paired = i % lanes % 2 == 0 ? b : at[in_pairs * lanes - 1];
    int row = any_a;
    for (const Int x :
         {a, b, c, paired, std::max(b, 1 - top), fit(a + b) - a, a - fit(a - b), fit(b - a) + a, b & 65535})
      at[row++ * lanes] = static_cast<Lane>(x);
  }
}

/// A board has room neither for the constants of every routine nor for two routines on its heap, so the
/// interpreter's are recorded again, each in the same place.
inline engine::Routine* blank_routine() {
  static auto* const place = new engine::Routine;
  return std::construct_at(place);
}

/// Returns the first form in which the compiled back end differs from the interpreter, or an empty message.
template <class Backend, int Bits>
engine::Message first_difference() {
  using Lane = engine::LaneOf<Bits>;
  const Machine m = Backend::machine(Bits);
  engine::Routine* const routine = blank_routine();
  const Comparison comparison(*routine, m);
  const Forms forms(m);
  engine::Interpreter interpreter(*routine);
  const auto lanes = static_cast<std::size_t>(m.lanes), count = static_cast<std::size_t>(forms.all.size);
  std::vector<Lane> in(lanes * trips * rows), out(lanes * trips * 2 * count), expected = out;
  const auto bytes = [](std::vector<Lane>& v) {
    return engine::Interpreter::Bytes(reinterpret_cast<unsigned char*>(v.data()), v.size() * sizeof(Lane));
  };
  std::mt19937_64 random(1);
  for (int first = m.lanes == 1 ? 2 * triples : 0; first < 4 * triples; first += trips * m.lanes) {
    // Few lanes take long, above all on a board. These cases still have every pair of extreme lanes.
    if (m.lanes <= 2 && first % triples >= 256 * m.lanes) continue;
    fill_rows(in, m.lanes, first, random);
    engine::Depth depth;
    engine::replay<Backend, Compared<Backend, Bits>>(depth, out.data(), in.data());
    if (const engine::Message fault = interpreter.run({bytes(expected), bytes(in)}); !fault.empty())
      return fault;
    if (out == expected) continue;
    const auto at =
        static_cast<std::size_t>(std::mismatch(out.begin(), out.end(), expected.begin()).first - out.begin());
    const Form form = forms.all.items[at / lanes / 2 % count];
    return engine::say("primitive ", static_cast<int>(form.kind), " with variant ", form.variant, " in ",
                       Bits, " bits gives ", Int{out[at]}, ", not ", Int{expected[at]});
  }
  return {};
}

template <class Backend>
void check() {
  for (const engine::Message& difference : {first_difference<Backend, 16>(), first_difference<Backend, 32>()})
    EXPECT_TRUE(difference.empty()) << +difference.chars;
}

}  // namespace primitives
