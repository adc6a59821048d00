// Loads the outputs of a mapping that moves parts of vectors. Each slice is an unaligned load and a mask.
#pragma once

#include <polymul/codelet/recorder.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The addresses and the signs are in the code, and a slice that fills its vector needs no mask.
class SlicedLoads {
 public:
  /// `range` holds every lane of the input.
  constexpr SlicedLoads(Recorder& r, const Mapping& mapping, Range range)
      : r_(r),
        mapping_(mapping),
        range_(range | Range{0, 0}),
        masks_(IndexTable::of_steps(r.e.machine.lanes)) {
    r.e.set_index_table(masks_);
  }

  /// Returns one vector of the output for the piece at `start`.
  constexpr Value output(Address start, int vector) const {
    Value sum{};
    for (int t = 0; t < mapping_.terms; ++t) sum = sum + term(start, vector, t) * mapping_.factor(t);
    return sum;
  }

 private:
  /// The slices do not overlap, so their sum is no larger than any.
  constexpr Value term(Address start, int vector, int t) const {
    Emitter& e = r_.e;
    const Machine& m = e.machine;
    Word plus{}, minus{};
    Int magnitude = 0;
    const auto bounded = [&](Word w) { return r_.z.wraps() ? w : e.assume(w, symmetric(magnitude)); };
    for (int lane = 0, end = 0; lane < m.lanes; lane = end) {
      const Run run = mapping_.run(mapping_, t, vector * m.lanes + lane);
      end = smaller(lane + run.length, m.lanes);
      if (run.sign == 0) continue;
      const Address at{start.stream, start.offset + (run.source - lane) * m.lane_bytes()};
      const Value x = r_.value(e.load(at, m.lane(), range_));
      if (end - lane == m.lanes) return run.sign > 0 ? x : -x;
      Word slice = r_.z.wraps() ? r_.word(x) : r_.within(x, e.any.high);
      magnitude = r_.range(x).magnitude();
      if (lane > 0) slice = e.bit_and(slice, mask(lane, 0));
      if (end < m.lanes) slice = e.bit_and(slice, mask(end, 1));
      Word& sum = run.sign > 0 ? plus : minus;
      sum = bounded(sum.id == 0 ? slice : e.add(sum, slice));
    }
    if (minus.id == 0) return plus.id == 0 ? Value{} : r_.value(plus);
    return plus.id == 0 ? -r_.value(minus) : r_.value(bounded(e.sub(plus, minus)));
  }

  constexpr Word mask(int lane, int before) const {
    const Machine& m = r_.e.machine;
    return r_.e.load({index_stream, masks_.mask_at(masks_.entry(lane, before, 0)) * m.lane_bytes()}, m.lane(),
                     {-1, 0});
  }

  Recorder& r_;
  const Mapping& mapping_;
  Range range_;
  IndexTable masks_;
};

/// Returns one term of an output whose addresses and signs are in a table, so that a loop can make them all.
constexpr Value tabled_term(Recorder& r, const IndexTable& table, int stream, Range range, int vector,
                            int term) {
  Emitter& e = r.e;
  const Machine& m = e.machine;
  Word sum{};
  Int magnitude = 0;
  for (int slice = 0; slice < table.slices[term]; ++slice) {
    const int entry = table.entry(vector, term, slice), mask_at = table.mask_at(entry) * m.lane_bytes();
    const Address address{stream, 0, table.across > 1 ? m.lane_bytes() : m.vector_bytes(),
                          table.index_at(entry)};
    const Value x = r.value(e.load(address, m.lane(), range | Range{0, 0}));
    const Word mask = table.across > 1 ? e.load({index_stream, mask_at}, m.lane(), {-1, 1})
                                       : e.broadcast(index_stream, mask_at, {-1, 1});
    const Word part = e.mul_low(r.z.wraps() ? r.word(x) : r.within(x, e.any.high), mask);
    magnitude = r.range(x).magnitude();
    sum = slice == 0 ? part : e.add(sum, part);
  }
  return r.value(r.z.wraps() ? sum : e.assume(sum, symmetric(magnitude)));
}

}  // namespace polymul::detail::inline POLYMUL_ISA
