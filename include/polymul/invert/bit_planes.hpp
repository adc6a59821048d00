// Polynomials mod 2 or mod 3 as planes of bits, and a division step on those.
#pragma once

#include <polymul/arith/words.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Masks: g(0) ≠ 0; f(0) and g(0) differ in sign; f is to be replaced.
template <class Mask>
struct StepDecision {
  Mask eliminates, adds, exchanges;
};

/// Two polynomials mod P, each in `Count` vectors of `Lanes` words for each plane.
///
/// Consecutive coefficients go first across the vectors, then across their lanes, and last along the bits. A
/// move by one place then changes only one vector.
template <Int P, std::size_t Lanes, std::size_t Count>
class BitPlanes {
  using Bits = std::uint32_t;
  static constexpr std::size_t bits = 32, words = Count * Lanes;
  /// Mod 3, the sign of a zero is arbitrary. Mod 2 there is one plane, and no use for the sign.
  static constexpr std::size_t nonzero = 0, sign = P == 3 ? 1 : 0;

 public:
  using Vector = typename LanesOf<Bits, Lanes>::Type;
  using Decision = StepDecision<Vector>;
  static constexpr std::size_t places = words * bits;

  /// These two take the top polynomial as 0 and the bottom one as 1, with a residue for each place.
  POLYMUL_INLINE void read(std::size_t which, const std::uint16_t* in) {
    for (std::size_t group = 0, j = 0, lane = 0; group < words; group += Lanes) {
      // A residue is its two bits of the planes added up. If one is singled out instead, clang loads a
      // constant under it as a mask.
      Vector sum{}, negative{};
      for (std::size_t bit = bits; bit-- > 0;) {
        Shorts narrow;
        std::memcpy(&narrow, in + bit * words + group, sizeof narrow);
        const Vector c = __builtin_convertvector(narrow, Vector);
        sum = (sum << 1) + c, negative = negative << 1 | c >> 1;
      }
      const Vector any = sum - negative;
      for (std::size_t k = 0; k < Lanes; ++k, next_word(j, lane))
        planes_[which][sign][j][lane] = negative[k], planes_[which][nonzero][j][lane] = any[k];
    }
  }

  /// Mod 3 it negates each coefficient if `negated` is all ones. It writes zeros unless `kept` is.
  POLYMUL_INLINE void write(std::size_t which, std::uint16_t* out, Bits negated = 0,
                            Bits kept = ~Bits{0}) const {
    for (std::size_t group = 0, j = 0, lane = 0; group < words; group += Lanes) {
      Vector any{}, negative{};
      for (std::size_t k = 0; k < Lanes; ++k, next_word(j, lane))
        any[k] = planes_[which][nonzero][j][lane], negative[k] = planes_[which][sign][j][lane];
      any &= kept, negative = P == 3 ? (negative ^ negated) & any : Vector{};
      for (std::size_t bit = 0; bit < bits; ++bit, any >>= 1, negative >>= 1) {
        const Shorts narrow = __builtin_convertvector((any & 1) + (negative & 1), Shorts);
        std::memcpy(out + bit * words + group, &narrow, sizeof narrow);
      }
    }
  }

  /// Decides a step from the constant terms, and takes δ through it. It stays in vectors, since the way
  /// through the other registers would take longer than the step.
  POLYMUL_INLINE void decide(Decision& decision, Vector& delta) const {
    spread_sign(decision.eliminates, (Vector{} + planes_[1][nonzero][0][0]) << 31);
    spread_sign(decision.adds, (Vector{} + (planes_[0][sign][0] ^ planes_[1][sign][0])[0]) << 31);
    spread_sign(decision.exchanges, -delta);
    decision.exchanges &= decision.eliminates;
    delta = (delta ^ decision.exchanges) - decision.exchanges + 1;
  }

  POLYMUL_INLINE Bits top_is_negative() const { return sign_mask(planes_[0][sign][0][0] << 31); }

  /// Adds 0 or ±top to bottom, and moves one of the new polynomials down one place.
  template <std::size_t Moved>
  POLYMUL_INLINE void step(const Decision& decision) {
    Vector first[sign + 1];
    step_at<Moved>(0, decision, first[nonzero], first[sign]);
#pragma GCC unroll 8
    for (std::size_t j = 1; j < Count; ++j)
      step_at<Moved>(j, decision, planes_[Moved][nonzero][j - 1], planes_[Moved][sign][j - 1]);
    [&]<std::size_t... K>(std::index_sequence<K...> /*lanes*/) POLYMUL_INLINE_LAMBDA {
      const auto turn = [&](std::size_t plane) POLYMUL_INLINE_LAMBDA {
        planes_[Moved][plane][Count - 1] =
            Vector{first[plane][(K + 1) % Lanes]...} >> Vector{Bits{K + 1 == Lanes}...};
      };
      turn(nonzero), turn(sign);
    }(std::make_index_sequence<Lanes>());
  }

 private:
  using Shorts = typename LanesOf<std::uint16_t, Lanes>::Type;

  static POLYMUL_INLINE void next_word(std::size_t& j, std::size_t& lane) {
    if (++j == Count) j = 0, ++lane;
  }

  static POLYMUL_INLINE void spread_sign(Vector& out, const Vector& x) {
    if constexpr (Lanes == 1) {
      out[0] = sign_mask(x[0]);
    } else {
      out = Vector(typename LanesOf<std::int32_t, Lanes>::Type(x) >> 31);
    }
  }

  /// The new vectors of the polynomial that moves go to the last two arguments.
  template <std::size_t Moved>
  POLYMUL_INLINE void step_at(std::size_t j, const Decision& decision, Vector& moved_nonzero,
                              Vector& moved_sign) {
    Vector any[2] = {planes_[0][nonzero][j], planes_[1][nonzero][j]};
    const Vector term = any[0] & decision.eliminates, old = any[1];
    any[1] ^= term;
    any[0] ^= (any[0] ^ old) & decision.exchanges;
    if constexpr (P == 3) {
      // The sign flips where a term meets its equal, or a zero of the other sign.
      Vector negative[2] = {planes_[0][sign][j], planes_[1][sign][j]};
      const Vector differ = negative[0] ^ negative[1], flips = term & ~(differ ^ decision.adds ^ old);
      negative[0] ^= differ & decision.exchanges;
      negative[1] ^= flips, any[1] |= flips;
      planes_[1 - Moved][sign][j] = negative[1 - Moved], moved_sign = negative[Moved];
    }
    planes_[1 - Moved][nonzero][j] = any[1 - Moved], moved_nonzero = any[Moved];
  }

  Vector planes_[2][sign + 1][Count];
};

}  // namespace polymul::detail::inline POLYMUL_ISA
