// NTRU Prime's encoding of a list of digits of one radix, in nearly the least number of bytes.
//
// A level joins its digits in pairs, writes the low bytes of each pair until its radix is below 2^14, and
// leaves the rest as a digit of the next level. All of a level's digits but the last share a radix, so they
// are worked on in vectors.
#pragma once

#include <array>
#include <span>

#include <polymul/sweep/sweep.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr std::uint32_t radix_limit = 1U << 14;

/// Divides numbers below 2^29 by a public divisor from 2 to 2^14.
class Divider {
 public:
  constexpr Divider() = default;
  consteval explicit Divider(std::uint32_t divisor)
      : shift_(30 + floor_log2(Int{divisor} - 1)),
        multiplier_(static_cast<std::uint32_t>(divide_up(two_to(shift_), Int{divisor}))) {}

  /// x is moved up so that the rest of the shift, whose count varies, is of 32 bits only.
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    return high_product(x << 2, W(multiplier_), of_width<32>) >> (shift_ - 30);
  }

 private:
  int shift_ = 30;
  std::uint32_t multiplier_ = 0;
};

/// A level is `pairs` pairs, and then a tail: the last digit, with a partner if the count is even.
struct RadixLevel {
  std::size_t offset, pairs, pair_bytes, tail_bytes;
  std::uint32_t radix, last_radix;
  bool tail_is_pair;
  Divider divider;

  constexpr std::size_t tail_offset() const { return offset + pairs * pair_bytes; }

  /// Returns how many pairs go in vectors, if the encoding has so many bytes. Unless the level is short, that
  /// is all and some more, where those stay within the bytes.
  POLYMUL_INLINE WholeBlocks swept(std::size_t bytes) const {
    const std::size_t fewer = pairs & ~std::size_t{storage_multiple - 1}, more = fewer + storage_multiple;
    return {pairs - fewer >= 8 && offset + more * pair_bytes <= bytes ? more : fewer};
  }
};

/// The levels, down to a single digit, which is written whole.
struct RadixLayout {
  RadixLevel levels[12] = {};
  std::size_t depth = 0, top_offset = 0, top_bytes = 0;
  std::uint32_t top_radix = 0;

  consteval RadixLayout(std::size_t count, std::uint32_t radix) : top_radix(radix) {
    const auto shed = [](std::uint32_t& m, std::uint32_t limit) {
      std::size_t bytes = 0;
      for (; m >= limit; m = (m + 255) >> 8) ++bytes;
      return bytes;
    };
    for (; count > 1; count = (count + 1) / 2) {
      RadixLevel& level = levels[depth++];
      level = {.offset = top_offset,
               .pairs = (count - 1) / 2,
               .pair_bytes = 0,
               .tail_bytes = 0,
               .radix = radix,
               .last_radix = top_radix,
               .tail_is_pair = count % 2 == 0,
               .divider = Divider(radix)};
      if (level.tail_is_pair) level.tail_bytes = shed(top_radix *= radix, radix_limit);
      level.pair_bytes = shed(radix *= level.radix, radix_limit);
      top_offset = level.tail_offset() + level.tail_bytes;
    }
    std::uint32_t rest = top_radix;
    top_bytes = shed(rest, 2);
  }
};

/// Writes the low `count` bytes of x, and returns the rest of it.
POLYMUL_INLINE std::uint16_t shed_bytes(std::uint8_t* out, std::size_t count, std::uint32_t x) {
  if (count > 0) out[0] = static_cast<std::uint8_t>(x);
  if (count > 1) out[1] = static_cast<std::uint8_t>(x >> 8);
  return static_cast<std::uint16_t>(x >> (8 * count));
}

/// The inverse of `shed_bytes`.
POLYMUL_INLINE std::uint32_t regain_bytes(const std::uint8_t* in, std::size_t count, std::uint32_t rest) {
  return (rest << (8 * count)) | (count > 0 ? in[0] : 0U) | (count > 1 ? std::uint32_t{in[1]} << 8 : 0U);
}

/// Two digits are one integer of 32 bits, and two bytes one of 16. This turns their halves round, on a
/// processor that has the high one first.
template <int Bits, class W>
POLYMUL_INLINE W low_first(const W& x) {
  return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || Bits == 8
             ? x
             : (x & field_mask<Bits / 2>) << Bits / 2 | (x & field_mask<Bits>) >> Bits / 2;
}

/// Joins pairs in place.
template <class Backend, int Bytes>
POLYMUL_INLINE void join_pairs(WholeBlocks count, std::uint8_t* out, std::uint16_t* digits,
                               std::uint32_t radix) {
  const auto join = [spare = 65536 - radix]<class W>(const W& both) {
    const W pair = low_first<32>(both), x = pair - (pair >> 16) * spare;
    return Two{Bytes == 2 ? low_first<16>(x) : x, x >> 8 * Bytes};
  };
  const auto shed = [&] {
    if constexpr (Bytes == 0)
      return Nowhere();
    else
      return ArrayPort(reinterpret_cast<UnsignedOfBits<8 * Bytes>*>(out));
  }();
  sweep_on<Backend>(count, Both{shed, ArrayPort(digits)}, join,
                    ArrayPort(reinterpret_cast<const std::uint32_t*>(digits)));
}

/// Splits x < 2·radix·high_radix into two digits. The second result is negative if the high one needed no
/// reduction.
template <class W>
POLYMUL_INLINE Two<W, W> split_pair(const W& x, const RadixLevel& level, std::uint32_t high_radix) {
  const W high = level.divider(x), excess = high - high_radix;
  return {low_first<32>((x - high * level.radix) | raised_if_negative(excess, W(high_radix)) << 16), excess};
}

/// The inverse of `join_pairs`. Returns zero if it could have written these bytes.
template <class Backend, int Bytes>
POLYMUL_INLINE Word64 split_pairs(WholeBlocks count, std::uint16_t* digits, const std::uint16_t* rests,
                                  const std::uint8_t* in, const RadixLevel& given) {
  const auto split = [level = given]<class W>(const W& place, const W& rest, const auto&... shed) {
    const auto [pair, excess] =
        split_pair(((rest << 8 * Bytes) | ... | low_first<8 * Bytes>(shed)), level, level.radix);
    return Two{pair, (place - level.pairs) & ~excess};
  };
  Word64 bad = 0;
  const Both results{ArrayPort(reinterpret_cast<std::uint32_t*>(digits)), Folding<AnySigns>(bad)};
  if constexpr (Bytes == 0) {
    sweep_on<Backend>(count, results, split, Places(), ArrayPort(rests));
  } else {
    sweep_on<Backend>(count, results, split, Places(), ArrayPort(rests),
                      ArrayPort(reinterpret_cast<const UnsignedOfBits<8 * Bytes>*>(in)));
  }
  return bad;
}

/// Leaves the top digit in the first place.
inline void join_levels(std::span<std::uint8_t> out, std::uint16_t* digits,
                        std::span<const RadixLevel> levels) {
  vectorized([=]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    for (const RadixLevel& level : levels) {
      std::uint8_t* const bytes = out.data() + level.offset;
      const std::uint16_t* const last = digits + 2 * level.pairs;
      const std::uint32_t tail = last[0] + (level.tail_is_pair ? level.radix * last[1] : 0);
      const WholeBlocks swept = level.swept(out.size());
      if (level.pair_bytes == 0) join_pairs<Backend, 0>(swept, bytes, digits, level.radix);
      if (level.pair_bytes == 1) join_pairs<Backend, 1>(swept, bytes, digits, level.radix);
      if (level.pair_bytes == 2) join_pairs<Backend, 2>(swept, bytes, digits, level.radix);
      for (std::size_t i = swept; i < level.pairs; ++i)
        digits[i] = shed_bytes(bytes + i * level.pair_bytes, level.pair_bytes,
                               digits[2 * i] + level.radix * digits[2 * i + 1]);
      digits[level.pairs] = shed_bytes(out.data() + level.tail_offset(), level.tail_bytes, tail);
    }
  });
}

/// Level i has its digits in `arrays[i % 2]`. Returns all ones if `join_levels` could have written the bytes.
inline std::uint32_t split_levels(std::array<std::uint16_t*, 2> arrays, std::span<const std::uint8_t> in,
                                  std::span<const RadixLevel> levels) {
  return vectorized([=]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    using One = Words<ScalarUnit, 32>;
    Word64 bad = 0;
    One good = -1;
    for (std::size_t depth = levels.size(); depth-- != 0;) {
      const RadixLevel level = levels[depth];
      std::uint16_t* const digits = arrays[depth & 1];
      const std::uint16_t* const rests = arrays[~depth & 1];
      const std::uint8_t* const bytes = in.data() + level.offset;
      const WholeBlocks swept = level.swept(in.size());
      if (swept != 0 && level.pair_bytes == 0)
        bad |= split_pairs<Backend, 0>(swept, digits, rests, bytes, level);
      if (swept != 0 && level.pair_bytes == 1)
        bad |= split_pairs<Backend, 1>(swept, digits, rests, bytes, level);
      if (swept != 0 && level.pair_bytes == 2)
        bad |= split_pairs<Backend, 2>(swept, digits, rests, bytes, level);
      const auto split_one = [&](std::size_t i, std::uint32_t x, std::uint32_t high_radix)
                                 POLYMUL_INLINE_LAMBDA {
                                   const auto [pair, excess] = split_pair(One(x), level, high_radix);
                                   pair.template store<std::uint32_t>(digits + 2 * i), good = good & excess;
                                 };
      for (std::size_t i = swept; i < level.pairs; ++i)
        split_one(i, regain_bytes(bytes + i * level.pair_bytes, level.pair_bytes, rests[i]), level.radix);
      const std::uint32_t tail =
          regain_bytes(in.data() + level.tail_offset(), level.tail_bytes, rests[level.pairs]);
      digits[2 * level.pairs] = static_cast<std::uint16_t>(tail);
      if (level.tail_is_pair) split_one(level.pairs, tail, level.last_radix);
    }
    return static_cast<std::uint32_t>(zero_mask(bad | AnySigns::across(~good)));
  });
}

/// The encoding of 1 ≤ Count ≤ 4096 digits, each below 2 ≤ Radix < 2^14.
template <std::size_t Count, std::uint32_t Radix>
struct MixedRadix {
  static constexpr RadixLayout layout{Count, Radix};
  static constexpr std::size_t bytes = layout.top_offset + layout.top_bytes;

  /// The length of an array of the digits, and then of room for whole blocks, whose values do not matter.
  /// Decoding takes room for the next level too.
  static constexpr std::size_t room = round_up<std::size_t>(Count, 2 * storage_multiple),
                               decoding_room = room + round_up<std::size_t>(room / 2, 2 * storage_multiple);

  /// Spoils the digits.
  static void encode(std::uint8_t* out, std::uint16_t* digits) {
    join_levels({out, bytes}, digits, {layout.levels, layout.depth});
    shed_bytes(out + layout.top_offset, layout.top_bytes, digits[0]);
  }

  /// Any bytes give digits below the radix. Returns all ones if those digits encode to the same bytes.
  static std::uint32_t decode(std::uint16_t* digits, const std::uint8_t* in) {
    const std::array arrays{digits, digits + room};
    const std::uint32_t top = regain_bytes(in + layout.top_offset, layout.top_bytes, 0);
    arrays[layout.depth % 2][0] = static_cast<std::uint16_t>(Secret<layout.top_radix>::reduce(top));
    return sign_mask(top - layout.top_radix) &
           split_levels(arrays, {in, bytes}, {layout.levels, layout.depth});
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
