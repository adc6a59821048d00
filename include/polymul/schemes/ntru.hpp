// The rings of "NTRU: Algorithm Specifications and Supporting Documentation" (round 3), and its encodings,
// samplers and lifts.
//
// Rq is taken mod x^n - 1, and Sq and S3 mod Φn = (x^n - 1)/(x - 1). Multiply in Rq, whose f is sparse, and
// `lift` the result. Every span of bytes must have exactly the stated length; any other aborts.
#pragma once

#include <span>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/sorting.hpp>
#include <polymul/products/lift.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// Z_Q[x]/(Φn), for a ring R of NTRU's form.
template <class R, Int Q = R::modulus>
struct NtruQuotient {
  static_assert(
      require<unless(std::same_as<R, Ring<R::modulus, cyclic(R::degree)>>&& R::degree > 3 &&
                         is_prime(R::degree) && is_power_of_two(R::modulus) && R::modulus >= 8 &&
                         R::modulus <= two_to(16),
                     "NTRU needs x^n - 1 for a prime n > 3, and a power of 2 from 8 to 2^16 as q")>());
  using Type = Ring<Q, cyclotomic(R::degree)>;
};

/// Returns x mod 3 as -1, 0 or 1, in two's complement, for x ≤ Highest.
template <Int Highest, class W>
POLYMUL_INLINE W centered_mod3(const W& x) {
  return bounded_residue<3, 1, Highest + 1>(x + 1) - 1;
}

}  // namespace detail::inline POLYMUL_ISA

namespace ntru {

/// A parameter set of NTRU-HRSS, and what NTRU-HPS shares with it.
template <std::size_t N, std::int64_t Q>
struct Parameters {
  static constexpr std::size_t n = N;
  static constexpr std::int64_t q = Q;

  using Rq = Ring<Q, cyclic(N)>;
  using Sq = typename detail::NtruQuotient<Rq>::Type;
  using S3 = typename detail::NtruQuotient<Rq, 3>::Type;
  using Ternary = Small<Rq, 1>;
};

/// A parameter set of NTRU-HPS.
template <std::size_t N, std::int64_t Q>
struct HpsParameters : Parameters<N, Q> {
  static constexpr std::size_t weight = Q / 8 - 2;
  using FixedType = Small<typename Parameters<N, Q>::Rq, 1, weight>;
};

using Hps2048509 = HpsParameters<509, 2048>;
using Hps2048677 = HpsParameters<677, 2048>;
using Hps4096821 = HpsParameters<821, 4096>;
using Hrss701 = Parameters<701, 8192>;

template <RingType S3>
inline constexpr std::size_t ternary_bytes = (S3::degree + 4) / 5;
template <RingType Rq>
inline constexpr std::size_t sum_zero_bytes = ((Rq::degree - 1) * detail::twos_in(Rq::modulus) + 7) / 8;
template <RingType Rq>
inline constexpr std::size_t sample_ternary_bytes = Rq::degree - 1;
template <RingType Rq>
inline constexpr std::size_t sample_fixed_type_bytes = (30 * (Rq::degree - 1) + 7) / 8;

/// NTRU-HRSS's Lift: (x - 1)·S3(m/(x - 1)), which is m mod (3, Φn) and zero mod x - 1. NTRU-HPS's Lift is
/// `polymul::lift`.
template <RingType Rq, RingType S3>
POLYMUL_TAGGED void lift_hrss(Poly<Rq>& out, const Poly<S3>& m) {
  static_assert(detail::require<detail::unless(std::same_as<S3, typename detail::NtruQuotient<Rq, 3>::Type>,
                                               "lift_hrss needs a message mod 3 and the n-th cyclotomic")>());
  // A running sum grows by up to 4 for each coefficient, and is kept in 16 bits.
  static_assert(detail::require<detail::unless(Rq::degree <= 16384, "lift_hrss needs n of at most 16384")>());
  detail::with_array<std::uint16_t, Rq::degree + 1>([&](std::uint16_t* running) {
    const std::uint16_t* const digits = detail::Access::data(m);
    std::uint16_t sum = 0;
    for (std::size_t i = 0; i < detail::stored_length<S3>; ++i)
      sum = static_cast<std::uint16_t>(sum + digits[i]);
    // Mod 3, m + t·Φn vanishes at 1, and its quotient by 1 - x is its running sum. n is its own inverse.
    const std::uint32_t t = detail::Secret<3>::reduce(sum * static_cast<std::uint32_t>(3 - Rq::degree % 3));
    running[0] = running[Rq::degree] = 0;
    std::uint32_t so_far = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < S3::degree; ++i)
      running[i + 1] = static_cast<std::uint16_t>(so_far += digits[i] + t);
    constexpr detail::Int highest = 4 * S3::degree;
    using Sums = detail::ArrayPort<const std::uint16_t>;
    detail::sweep<Rq::degree, detail::unsigned_lane_bits(highest + 1)>(
        detail::integers_into<-2, 2>(out),
        [](auto sum_above, auto sum_below) {
          return detail::centered_mod3<highest>(sum_above) - detail::centered_mod3<highest>(sum_below);
        },
        Sums(running + 1), Sums(running));
  });
}

template <RingType Rq, RingType S3>
[[nodiscard]] POLYMUL_TAGGED Poly<Rq> lift_hrss(const Poly<S3>& m) {
  auto result = detail::Access::unfilled<Poly<Rq>>();
  lift_hrss(result, m);
  return result;
}

/// pack_S3: five coefficients to a byte, in base 3, in `ternary_bytes<S3>` bytes.
template <RingType S3>
  requires(S3::modulus == 3)
POLYMUL_TAGGED void pack_ternary(std::span<std::uint8_t> out, const Poly<S3>& a) {
  constexpr std::size_t bytes = ternary_bytes<S3>;
  if (out.size() != bytes) detail::fail("pack_ternary needs one byte for every five coefficients");
  detail::vectorized([to = out.data(), digits = detail::Access::data(a)] {
    constexpr std::size_t whole = S3::degree / 5;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < whole; ++i) {
      const std::uint16_t* const d = digits + 5 * i;
      if constexpr (sizeof(void*) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        // One product weighs four digits, and sums them in its top quarter.
        std::uint64_t four = 0;
        std::memcpy(&four, d + 1, sizeof four);
        to[i] = static_cast<std::uint8_t>(d[0] + (four * 0x0003'0009'001B'0051 >> 48));
      } else {
        to[i] = static_cast<std::uint8_t>(d[0] + 3 * d[1] + 9 * (d[2] + 3 * d[3] + 9 * d[4]));
      }
    }
    std::uint32_t last = 0;
    for (std::size_t k = S3::degree; k-- != 5 * whole;) last = 3 * last + digits[k];
    if constexpr (whole != bytes) to[whole] = static_cast<std::uint8_t>(last);
  });
}

/// Reads the low five digits of each byte. Returns false if `pack_ternary` never writes these bytes.
template <RingType S3>
  requires(S3::modulus == 3)
POLYMUL_TAGGED Mask unpack_ternary(Poly<S3>& out, std::span<const std::uint8_t> in) {
  constexpr std::size_t bytes = ternary_bytes<S3>;
  if (in.size() != bytes) detail::fail("unpack_ternary needs one byte for every five coefficients");
  return detail::with_array<std::uint16_t, 5 * bytes>([&](std::uint16_t* fractions) {
    const auto top_digit = [](auto fraction) { return ((fraction >> 2) + (fraction >> 2 << 1)) >> 14; };
    std::uint32_t excess = 0;
    for (std::size_t i = 0; i < bytes; ++i) {
      // The byte as a fraction of 3^5, in 16 bits. Each product by 3 brings its next digit to the top.
      std::uint32_t fraction = in[i] * 270U;
      excess |= fraction;
#pragma GCC unroll 5
      for (std::size_t k = 0; k < 5; ++k, fraction *= 3)
        fractions[5 * i + 4 - k] = static_cast<std::uint16_t>(fraction);
    }
    excess >>= 16;
    for (std::size_t i = S3::degree; i < 5 * bytes; ++i) excess |= top_digit(std::uint32_t{fractions[i]});
    detail::sweep<S3::degree>(detail::residues_into(out), top_digit,
                              detail::ArrayPort<const std::uint16_t>(fractions));
    return ~Mask::from(excess);
  });
}

/// pack_Rq0: all coefficients but the last, in `sum_zero_bytes<Rq>` bytes. It loses nothing if a(1) = 0.
template <RingType Rq>
POLYMUL_TAGGED void pack_sum_zero(std::span<std::uint8_t> out, const Poly<Rq>& a) {
  using Sq = typename detail::NtruQuotient<Rq>::Type;
  constexpr int bits = detail::twos_in(Rq::modulus);
  static_cast<void>(
      detail::pack_values<Sq, bits, 0, Rq::modulus - 1>(out, detail::Unaltered(), detail::residues_in(a)));
}

/// Gives the element with out(1) = 0. Returns false if a spare bit of the last byte is set.
template <RingType Rq>
POLYMUL_TAGGED Mask unpack_sum_zero(Poly<Rq>& out, std::span<const std::uint8_t> in) {
  using Sq = typename detail::NtruQuotient<Rq>::Type;
  return detail::with_temporaries<Poly<Sq>>([&](Poly<Sq>& low) {
    const Mask good = unpack<detail::twos_in(Rq::modulus)>(low, in);
    std::uint16_t last = 0;
    for (std::size_t i = 0; i < detail::stored_length<Sq>; ++i)
      last = static_cast<std::uint16_t>(last - detail::Access::data(low)[i]);
    std::memcpy(detail::Access::data(out), detail::Access::data(low), Sq::degree * sizeof(std::uint16_t));
    detail::Access::data(out)[Sq::degree] = static_cast<std::uint16_t>(last & (Rq::modulus - 1));
    return good;
  });
}

/// Ternary: each of `sample_ternary_bytes<Rq>` random bytes mod 3. In every sample the last coefficient is 0.
template <RingType Rq>
POLYMUL_TAGGED void sample_ternary(Small<Rq, 1>& out, std::span<const std::uint8_t> random) {
  constexpr std::size_t count = detail::NtruQuotient<Rq>::Type::degree;
  if (random.size() != count) detail::fail("sample_ternary needs n - 1 bytes");
  detail::sweep<count>(
      detail::fitting_into<-1, 1>(out), [](auto byte) { return detail::centered_mod3<255>(byte); },
      detail::ArrayPort(random.data()));
}

/// Ternary_Plus: the same, with the even coefficients negated if Σ out[i]·out[i + 1] would be negative.
template <RingType Rq>
POLYMUL_TAGGED void sample_ternary_plus(Small<Rq, 1>& out, std::span<const std::uint8_t> random) {
  sample_ternary(out, random);
  using Terms = detail::ArrayPort<const std::int16_t>;
  std::int16_t* const c = detail::Access::data(out);
  detail::vectorized([c]<class Backend>(Backend) POLYMUL_INLINE_LAMBDA {
    constexpr std::size_t n = Rq::degree;
    // Each product is raised by 1.
    detail::Word64 sum = 0;
    detail::sweep_on<Backend>(
        detail::exactly<n - 1>, detail::Folding<detail::Total, detail::unsigned_lane_bits(2 * n)>(sum),
        [](auto here, auto next) { return here * next + 1; }, Terms(c), Terms(c + 1));
    const auto flip = detail::sign_mask(static_cast<std::uint32_t>(sum - (n - 1)));
    detail::sweep_on<Backend>(
        detail::exactly<n>, detail::ArrayPort(c),
        [flip](auto x, auto place) {
          const auto negated = ((place & 1) - 1) & flip;
          return (x ^ negated) - negated;
        },
        Terms(c), detail::Places());
  });
}

/// Fixed_Type: W/2 coefficients 1 and W/2 of -1, by sorting `sample_fixed_type_bytes<Rq>` random bytes in
/// pieces of 30 bits.
template <RingType Rq, std::size_t W>
POLYMUL_TAGGED void sample_fixed_type(Small<Rq, 1, W>& out, std::span<const std::uint8_t> random) {
  constexpr std::size_t count = detail::NtruQuotient<Rq>::Type::degree;
  static_assert(detail::require<detail::unless(W % 2 == 0 && W <= count,
                                               "a fixed type's weight must be even, and less than n")>());
  if (random.size() != sample_fixed_type_bytes<Rq>)
    detail::fail("sample_fixed_type needs 30 bits for each of n - 1 coefficients");
  // A word's low two bits hold its coefficient mod 3, and the rest decide its place. The published vectors
  // need the words to be compared with their signs.
  detail::with_array<std::uint32_t, count>([&](std::uint32_t* words) {
    const auto marked = [](auto word, auto place) {
      const auto positive = sign_of(place - W / 2), nonzero = sign_of(place - W);
      return word << 2 | ((nonzero & 2) + positive);
    };
    detail::sweep<count>(detail::ArrayPort(words), marked, detail::fields_at<30>(random.data()),
                         detail::Places());
    sort(std::span(reinterpret_cast<std::int32_t*>(words), count));
    detail::sweep<count>(
        detail::integers_into<-1, 1>(out), [](auto word) { return (word & 1) - ((word >> 1) & 1); },
        detail::ArrayPort<const std::uint32_t>(words));
  });
}

}  // namespace ntru
}  // namespace polymul
