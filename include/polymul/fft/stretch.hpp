// Makes a length that is no multiple of a vector into one, by padding each run that will end up as a base
// piece.
#pragma once

#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The arguments are the length of a run, and its padded length. The planner inserts this step; users never
/// name it.
struct Stretch : BlockDefaults {
  static constexpr const char* name = "Stretch";

  static constexpr Split split(const Shape& shape, Arguments a) {
    Split result{.piece = shape, .geometry = {1, 1}, .method = Method::mapping};
    result.piece.granule = a.first;
    return result;
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    return side == Side::result ? Mapping{run, 1, {a.first, a.second, a.first, shape.degree}, {}}
                                : Mapping{run, 1, {a.second, a.first, a.first, endless}, {}};
  }

 private:
  static constexpr Run run(const Mapping& m, int /*term*/, int i) {
    const int to = m.numbers[0], from = m.numbers[1], used = m.numbers[2], k = i % to;
    return k < used && i < m.numbers[3] ? Run{i / to * from + k, used - k, 1} : Run{0, to - k, 0};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
