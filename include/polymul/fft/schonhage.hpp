// The first step of Schönhage's method: cut x^(Km) ∓ 1 into K chunks with y = x^m, and give each chunk room
// for a product, mod x^2m + 1. `ShiftLayer`s follow. An odd factor of K becomes a Good–Thomas axis, for
// `CooleyTukey`.
#pragma once

#include <polymul/fft/cooley_tukey.hpp>
#include <polymul/fft/shift_fft.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

constexpr Offer schonhage_offer(int size, bool truncates) {
  const int chunks = truncates ? size / 4 * 3 : size;
  return {.arguments = {size, 0, 0}, .points = chunks, .lost_bits = floor_log2(size), .parts = chunks / 2};
}

/// `Truncates` leaves out a quarter of the transform, whose size is the argument.
template <bool Truncates>
struct SchonhageChunks : BlockDefaults {
  static constexpr const char* name = Truncates ? "TruncatedSchonhage" : "Schonhage";
  static constexpr Opening opening = Truncates ? Opening::embedding : Opening::modulus;
  static constexpr Category category = Category::chunks;

  static constexpr Offer offers[] = {schonhage_offer(64, Truncates), schonhage_offer(32, Truncates),
                                     schonhage_offer(16, Truncates)};

  /// For each value, on one side.
  static constexpr Work work(Arguments a, Form /*form*/, Side /*side*/) {
    return {.sums = floor_log2(a.first)};
  }

  static constexpr int divisor(Arguments a) { return Truncates ? a.first / 4 * 3 : a.first; }

  static constexpr Split split(const Shape& shape, Arguments a) {
    const int chunks = divisor(a), sign = Truncates ? 1 : shape.sign();
    if (Truncates && (a.first < 8 || !is_power_of_two(a.first)))
      return refuse("needs a power of two, 8 or more");
    if (a.first < 2 || a.first % 2 != 0) return refuse("needs an even number of chunks");
    if (Truncates && !shape.free) return refuse("must be the first step");
    if (shape.form != Form::binomial || sign == 0) return refuse("needs pieces mod x^m - 1 or x^m + 1");
    if (const Message cause = needs_multiple(shape, chunks); !cause.empty()) return refuse(cause);
    const int span = 1 << twos_in(a.first), length = 2 * shape.degree / chunks,
              order = sign == 1 ? span : 2 * span;
    if (span != a.first && sign != 1)
      return refuse("needs pieces mod x^m - 1, unless the number of chunks is a power of two");
    if (2 * length % order != 0)
      return refuse("needs a root of unity of order ", order, ", and x has order ", 2 * length,
                    " in a chunk");
    Split result{.piece = shape.with_weight(2 * shape.degree, sign),
                 .geometry = {1, 1},
                 .method = Method::mapping,
                 .grain = length / 2};
    result.piece.form = Form::chunked;
    result.piece.size = length;
    result.piece.span = span;
    return result;
  }

  static constexpr void push_rest(Steps& steps, Arguments a) {
    if (a.first < 2) return;
    const int span = 1 << twos_in(a.first);
    if (span != a.first) steps.push({&block_of<CooleyTukey>, {a.first / span, 0, 0}});
    push_shift_rounds(steps, span, span, Truncates);
  }

  static constexpr Mapping mapping(const Shape& shape, Arguments a, Side side) {
    const int chunks = divisor(a), odd = Truncates ? 1 : chunks >> twos_in(chunks);
    const bool back = side == Side::result;
    return {back ? overlap : spread,
            back ? 2 : 1,
            {shape.degree / chunks, odd, chunks / odd, Truncates ? 1 : shape.sign()},
            {}};
  }

 private:
  /// y^c lies in place (c mod odd, c mod even).
  static constexpr Run spread(const Mapping& map, int /*term*/, int i) {
    const int m = map.numbers[0], odd = map.numbers[1], even = map.numbers[2], place = i / (2 * m),
              k = i % (2 * m);
    if (k >= m) return {0, 2 * m - k, 0};
    int chunk = place % even;
    while (chunk % odd != place / even) chunk += even;
    return {chunk * m + k, m - k, 1};
  }

  /// A chunk's upper half is added to the next chunk, and the last one's wraps round.
  static constexpr Run overlap(const Mapping& map, int term, int i) {
    const int m = map.numbers[0], odd = map.numbers[1], even = map.numbers[2], k = i % m;
    const int chunk = (i / m - term + odd * even) % (odd * even), place = chunk % odd * even + chunk % even;
    return {(2 * place + term) * m + k, m - k, i < term * m ? map.numbers[3] : 1};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
