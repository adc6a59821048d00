// Secret integers side by side in a back end's vector, with the operators of one unsigned integer.
#pragma once

#include <cstring>
#include <utility>

#include <polymul/arith/secret64.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <int Bits>
using UnsignedOfBits = std::conditional_t<
    Bits == 8, std::uint8_t,
    std::conditional_t<Bits == 16, std::uint16_t, std::conditional_t<Bits == 32, std::uint32_t, Word64>>>;
template <int Bits, bool Signed>
using IntegerOfBits =
    std::conditional_t<Signed, std::make_signed_t<UnsignedOfBits<Bits>>, UnsignedOfBits<Bits>>;

// A back end's `Unit` gives its `Raw` vector of Ts, and what the language's operators lack. The vectors go by
// reference, since a function that knows no instruction set could not pass them.

/// Ordinary registers.
struct ScalarUnit {
  /// Of its narrowest lanes, and of the narrowest that one instruction multiplies.
  static constexpr int least_bits = 32, product_bits = 32;
  /// The vectors in a round of a sweep, and those that it holds at once.
  static constexpr std::size_t round = 8, together = 4;
  /// It has `keep_lesser(x, y)`, without a sign, for lanes of up to so many bits.
  static constexpr int lesser_bits = 0;

  template <class T>
  using Raw = T;

  /// Puts x in every lane.
  template <class T, class V>
  static POLYMUL_INLINE void splat(V& out, T x) {
    out = V{} + x;
  }
  /// Extends each `From` by its own sign, or by zeros if it has none, or else truncates it.
  template <class T, class From, class V>
  static POLYMUL_INLINE void load(V& out, const void* from) {
    From x;
    std::memcpy(&x, from, sizeof x);
    out = static_cast<V>(+x);
  }
  template <class T, class To, class V>
  static POLYMUL_INLINE void store(void* to, const V& x) {
    const auto narrowed = static_cast<To>(x);
    std::memcpy(to, &narrowed, sizeof narrowed);
  }

  /// Replaces each lane by all ones if its top bit is set, and otherwise by zero.
  template <class T, class V>
  static POLYMUL_INLINE void spread_sign(V& x) {
    x = sign_mask(x);
  }
  /// The upper half of each product of lanes of 16 or 32 bits.
  static POLYMUL_INLINE void high_product(std::uint32_t& out, std::uint32_t a, std::uint32_t b) {
    out = static_cast<std::uint32_t>(long_product<Word64>(a, b) >> 32);
  }
  /// The product of the lower halves of lanes of 64 bits.
  static POLYMUL_INLINE void half_product(Word64& out, Word64 a, Word64 b) {
    out = long_product<Word64>(static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b));
  }
};

template <class T, std::size_t Count>
struct LanesOf {
  using Type [[gnu::vector_size(Count * sizeof(T))]] = T;
};

/// The language's own vectors. `Own` is the unit that derives from this, and replaces what it can do better.
template <std::size_t Bytes, class Own>
struct VectorUnit {
  static constexpr int least_bits = 16, product_bits = 16, lesser_bits = 0;
  static constexpr std::size_t round = 2, together = 1;

  template <class T>
  using Raw = typename LanesOf<T, Bytes / sizeof(T)>::Type;

  template <class T>
  static POLYMUL_INLINE void splat(Raw<T>& out, T x) {
    out = Raw<T>{} + x;
  }
  template <class T, class From>
  static POLYMUL_INLINE void load(Raw<T>& out, const void* from) {
    typename LanesOf<From, Bytes / sizeof(T)>::Type x;
    std::memcpy(&x, from, sizeof x);
    convert<T, From, Bytes / sizeof(T)>(out, x);
  }
  template <class T, class To>
  static POLYMUL_INLINE void store(void* to, const Raw<T>& x) {
    typename LanesOf<To, Bytes / sizeof(T)>::Type narrowed;
    convert<To, T, Bytes / sizeof(T)>(narrowed, x);
    std::memcpy(to, &narrowed, sizeof narrowed);
  }
  /// Stores the lower halves of the lanes of a and then of b, as one vector.
  template <class To, class V, std::size_t... K>
  static POLYMUL_INLINE void store_halves(void* to, const V& a, const V& b,
                                          std::index_sequence<K...> /*lanes*/) {
    constexpr std::size_t lower = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
#if __has_builtin(__builtin_shufflevector)
    const Raw<To> halves = __builtin_shufflevector(Raw<To>(a), Raw<To>(b), (2 * K + lower)...);
#else  // g++ 11
    const Raw<To> halves = __builtin_shuffle(Raw<To>(a), Raw<To>(b), Raw<To>{(2 * K + lower)...});
#endif
    std::memcpy(to, &halves, sizeof halves);
  }

  template <class T>
  static POLYMUL_INLINE void spread_sign(Raw<T>& x) {
    x = Raw<T>(Raw<std::make_signed_t<T>>(x) >> (8 * sizeof(T) - 1));
  }

  using Shorts = Raw<std::uint16_t>;
  using Ints = Raw<std::uint32_t>;
  using Longs = Raw<Word64>;

  static POLYMUL_INLINE void high_product(Shorts& out, const Shorts& a, const Shorts& b) {
    const auto x = Ints(a), y = Ints(b);
    out = Shorts(((x & UINT16_MAX) * (y & UINT16_MAX)) >> 16 |
                 (((x >> 16) * (y >> 16)) & ~std::uint32_t{UINT16_MAX}));
  }
  static POLYMUL_INLINE void high_product(Ints& out, const Ints& a, const Ints& b) {
    Longs even, odd;
    Own::half_product(even, Longs(a), Longs(b));
    Own::half_product(odd, Longs(a) >> 32, Longs(b) >> 32);
    out = Ints(even >> 32 | (odd & ~Word64{UINT32_MAX}));
  }
  static POLYMUL_INLINE void half_product(Longs& out, const Longs& a, const Longs& b) {
    out = (a & UINT32_MAX) * (b & UINT32_MAX);
  }

 private:
  /// By factors of two, which are all that g++ keeps in vectors.
  template <class To, class From, std::size_t Count>
  static POLYMUL_INLINE void convert(typename LanesOf<To, Count>::Type& out,
                                     const typename LanesOf<From, Count>::Type& x) {
    if constexpr (sizeof(To) > 2 * sizeof(From) || sizeof(From) > 2 * sizeof(To)) {
      using Between =
          IntegerOfBits<(sizeof(To) > sizeof(From) ? 16 : 4) * sizeof(From), std::is_signed_v<From>>;
      convert<To, Between, Count>(out, __builtin_convertvector(x, typename LanesOf<Between, Count>::Type));
    } else {
      out = __builtin_convertvector(x, typename LanesOf<To, Count>::Type);
    }
  }
};

/// What any processor with vectors has.
struct PlainVectors : VectorUnit<16, PlainVectors> {};

/// Lanes of at least `Bits` bits. Arithmetic wraps, and shifts bring in zeros.
template <class Unit, int Bits>
class Words {
 public:
  static constexpr int bits = larger(Bits, Unit::least_bits);
  using Lane = UnsignedOfBits<bits>;
  using Raw = typename Unit::template Raw<Lane>;
  static constexpr std::size_t count = 8 * sizeof(Raw) / bits;
  static constexpr bool takes_lesser = bits <= Unit::lesser_bits;

  POLYMUL_INLINE Words() {}  // NOLINT(modernize-use-equals-default): `= default` would zero some
  /// The low bits of x, in every lane.
  template <AnyInteger T>
  POLYMUL_INLINE Words(T x) {  // NOLINT(google-explicit-constructor)
    Unit::splat(raw_, static_cast<Lane>(x));
  }
  POLYMUL_INLINE Words(const Words&) = default;
  POLYMUL_INLINE Words& operator=(const Words&) = default;
  /// It makes every function pass these in memory, so that both sides agree where nothing is inlined.
  POLYMUL_INLINE ~Words() {}  // NOLINT(modernize-use-equals-default): it must not be trivial

  /// These two take any address, and integers no wider than the lanes.
  template <class From>
  static POLYMUL_INLINE Words load(const void* from) {
    Words x;
    Unit::template load<Lane, From>(x.raw_, from);
    return x;
  }
  template <class To>
  POLYMUL_INLINE void store(void* to) const {
    Unit::template store<Lane, To>(to, raw_);
  }
  /// Stores this vector and the next at once, in integers of half the lanes' width.
  template <class To>
  POLYMUL_INLINE void store_with(const Words& next, void* to) const {
    Unit::template store_halves<To>(to, raw_, next.raw_, std::make_index_sequence<2 * count>());
  }

  // NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define POLYMUL_LANEWISE(OP)                                                \
  friend POLYMUL_INLINE Words operator OP(const Words& a, const Words& b) { \
    Words result;                                                           \
    result.raw_ = a.raw_ OP b.raw_;                                         \
    return result;                                                          \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  POLYMUL_LANEWISE(+)
  POLYMUL_LANEWISE(-)
  POLYMUL_LANEWISE(*)
  POLYMUL_LANEWISE(&)
  POLYMUL_LANEWISE(|)
  POLYMUL_LANEWISE(^)
#undef POLYMUL_LANEWISE

  friend POLYMUL_INLINE Words operator<<(const Words& a, int places) {
    Words result;
    result.raw_ = a.raw_ << places;
    return result;
  }
  friend POLYMUL_INLINE Words operator>>(const Words& a, int places) {
    Words result;
    result.raw_ = a.raw_ >> places;
    // A compiler that sees the top bit alone takes it for a comparison, and may branch.
    if constexpr (count == 1) {
      if (places == bits - 1) result.raw_ = opaque(result.raw_);
    }
    return result;
  }

  friend POLYMUL_INLINE Words operator~(const Words& a) { return a ^ -1; }
  friend POLYMUL_INLINE Words operator-(const Words& a) { return 0 - a; }

  /// All ones where the top bit is set, and otherwise zero.
  friend POLYMUL_INLINE Words sign_of(const Words& a) {
    Words result = a;
    Unit::template spread_sign<Lane>(result.raw_);
    return result;
  }

  /// Returns m where x is negative, and otherwise zero.
  friend POLYMUL_INLINE Words if_negative(const Words& x, const Words& m) {
    if constexpr (requires(Raw own) { Unit::keep_if_negative(own, x.raw_); }) {
      Words result = m;
      Unit::keep_if_negative(result.raw_, x.raw_);
      return result;
    } else {
      return m & sign_of(x);
    }
  }

  /// True if the unit multiplies such lanes by 32 bits in one instruction.
  static constexpr bool has_long_factors = requires(Raw& x) { Unit::scale(x, 0, 0, 0); };

  /// Then this returns floor((x·factor + offset·2^16) / 2^32) & mask, for x < 2^15 and factor < 2^31.
  POLYMUL_INLINE Words scaled(std::int32_t factor, std::int32_t offset, std::uint32_t mask) const {
    Words result = *this;
    Unit::scale(result.raw_, factor, offset, mask);
    return result;
  }

  /// Compares without a sign. Needs `takes_lesser`.
  friend POLYMUL_INLINE Words lesser_of(const Words& a, const Words& b) {
    Words result = a;
    Unit::keep_lesser(result.raw_, b.raw_);
    return result;
  }

  /// Returns x + m where x is negative. Needs -m ≤ x < m, and m at most half the lanes' range.
  friend POLYMUL_INLINE Words raised_if_negative(const Words& x, const Words& m) {
    if constexpr (takes_lesser) {
      // Without a sign, a negative lane exceeds every other.
      return lesser_of(x + m, x);
    } else {
      return x + if_negative(x, m);
    }
  }

  /// Returns floor(a·b / 2^Width), for a and b below 2^Width. Width is 16 or 32.
  template <int Width>
  friend POLYMUL_INLINE Words high_product(const Words& a, const Words& b,
                                           std::integral_constant<int, Width> /*width*/) {
    Words result;
    if constexpr (Width == bits) {
      Unit::high_product(result.raw_, a.raw_, b.raw_);
    } else {
      result = whole_product(a, b) >> Width;
    }
    return result;
  }

  /// Returns a·b, for an a and a b that each fit half a lane.
  friend POLYMUL_INLINE Words whole_product(const Words& a, const Words& b) {
    Words result;
    if constexpr (bits == 64) {
      Unit::half_product(result.raw_, a.raw_, b.raw_);
    } else {
      result = a * b;
    }
    return result;
  }

  /// Returns `function(lane)` for each lane, for what no vector can do.
  template <class Function>
  POLYMUL_INLINE Words each(const Function& function) const {
    Words result = 0;
    if constexpr (count == 1) {
      result.raw_ = function(raw_);
    } else {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < count; ++k) result.raw_[k] = function(Lane{raw_[k]});
    }
    return result;
  }

 private:
  Raw raw_;
};

template <int Width>
inline constexpr std::integral_constant<int, Width> of_width{};

/// Returns the bits of the narrowest lane that holds any integer within ±limit. 64 stands for any more.
constexpr int signed_lane_bits(Huge limit) {
  return limit <= two_to(15) ? 16 : limit <= two_to(31) ? 32 : 64;
}
/// The same for those from 0 to `highest`.
constexpr int unsigned_lane_bits(Huge highest) {
  return highest < two_to(16) ? 16 : highest < two_to(32) ? 32 : 64;
}

/// All ones where a < b, without a sign.
template <class W>
POLYMUL_INLINE W borrow_of(const W& a, const W& b) {
  return sign_of((~a & b) | (~(a ^ b) & (a - b)));
}

// Residues mod Q, in lanes of at least `signed_lane_bits(Q)`. They mean what `Secret`'s members do.

/// Needs -Q ≤ x < Q, and x within a signed lane.
template <Huge Q, class W>
POLYMUL_INLINE W lifted(const W& x) {
  return wide::is_power_of_two(Q) ? x & (Q - 1) : raised_if_negative(x, W(Q));
}

/// This and `sum_mod` are also right in lanes that only hold Q - 1 without a sign.
template <Huge Q, class W>
POLYMUL_INLINE W difference_mod(const W& a, const W& b) {
  if constexpr ((Q - 1) >> (W::bits - 1) == 0 || wide::is_power_of_two(Q)) {
    return lifted<Q>(a - b);
  } else {
    return a - b + (borrow_of(a, b) & Q);
  }
}

template <Huge Q, class W>
POLYMUL_INLINE W sum_mod(const W& a, const W& b) {
  if constexpr (W::takes_lesser && (Q - 1) >> (W::bits - 1) == 0 && !wide::is_power_of_two(Q)) {
    const W sum = a + b;
    return lesser_of(sum - Q, sum);
  }
  return difference_mod<Q>(a, Q - b);
}

template <Huge Q, class W>
POLYMUL_INLINE W centered_residue(const W& a) {
  return a - if_negative((Q - 1) / 2 - a, W(Q));
}

template <class W>
POLYMUL_INLINE W magnitude_of(const W& x) {
  const W negative = sign_of(x);
  return (x ^ negative) - negative;
}

/// Returns 1 where x is not zero.
template <class W>
POLYMUL_INLINE W nonzero_bit(const W& x) {
  return (x | -x) >> (W::bits - 1);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
