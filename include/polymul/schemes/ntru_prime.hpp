// The rings of "NTRU Prime: round 3", and its encodings and samplers.
//
// Its short polynomials are what `sample_fixed_weight` gives for a parameter set's `Short`. Every span of
// bytes must have exactly the stated length; any other aborts.
#pragma once

#include <array>
#include <span>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/products/lift.hpp>
#include <polymul/schemes/mixed_radix.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// x^p - x - 1.
template <std::size_t P>
consteval std::array<int, P + 1> selmer_polynomial() {
  std::array<int, P + 1> f{-1, -1};
  f[P] = 1;
  return f;
}

/// The encoding of the multiples of Step in [-(q-1)/2, (q-1)/2], as digits that count from the lowest.
template <class R, std::uint32_t Step>
struct SteppedEncoding {
  static_assert(require<unless(R::modulus % (2 * Step) == 1 && R::modulus < radix_limit,
                               "NTRU Prime's encodings need an odd q below 2^14, and 1 mod 6 to round")>());

  static constexpr auto q = static_cast<std::uint32_t>(R::modulus);
  static constexpr std::uint32_t half = (q - 1) / 2;
  using Code = MixedRadix<R::degree, (q - 1) / Step + 1>;

  static void encode(std::span<std::uint8_t> out, const Poly<R>& a) {
    if (out.size() != Code::bytes) fail("the bytes must have the length of NTRU Prime's encoding");
    with_array<std::uint16_t, Code::room>([&](std::uint16_t* digits) {
      using Division = ConstantDivision<q - 1, 1, Step / 2, Step>;
      sweep<stored_length<R>>(
          ArrayPort<std::uint16_t, Code::room>(digits),
          [](auto x) { return Division::of(lifted<q>(x + half - q)).quotient; }, residues_in(a));
      Code::encode(out.data(), digits);
    });
  }

  static Mask decode(Poly<R>& out, std::span<const std::uint8_t> in) {
    if (in.size() != Code::bytes) fail("the bytes must have the length of NTRU Prime's encoding");
    return with_array<std::uint16_t, Code::decoding_room>([&](std::uint16_t* digits) {
      const std::uint32_t good = Code::decode(digits, in.data());
      sweep<R::degree>(
          integers_into<-Int{half}, half>(out), [](auto digit) { return digit * Step - half; },
          ArrayPort<const std::uint16_t, Code::room>(digits));
      return Access::mask(good);
    });
  }
};

}  // namespace detail::inline POLYMUL_ISA

namespace ntru_prime {

/// A parameter set of Streamlined NTRU Prime.
template <std::size_t P, std::int64_t Q, std::size_t W>
struct Parameters {
  static constexpr std::size_t p = P, w = W;
  static constexpr std::int64_t q = Q;

  using Rq = Ring<Q, detail::selmer_polynomial<P>()>;
  using R3 = Ring<3, detail::selmer_polynomial<P>()>;
  using Ternary = Small<Rq, 1>;   ///< The specification's "small".
  using Short = Small<Rq, 1, W>;  ///< The type allows a lower weight; the specification does not.
};

/// A parameter set of NTRU LPRime. The four constants define its functions Top and Right.
template <std::size_t P, std::int64_t Q, std::size_t W, int Tau0, int Tau1, int Tau2, int Tau3>
struct LprParameters : Parameters<P, Q, W> {
  static constexpr std::int32_t tau0 = Tau0, tau1 = Tau1, tau2 = Tau2, tau3 = Tau3;
};

using Sntrup653 = Parameters<653, 4621, 288>;
using Sntrup761 = Parameters<761, 4591, 286>;
using Sntrup857 = Parameters<857, 5167, 322>;
using Sntrup953 = Parameters<953, 6343, 396>;
using Sntrup1013 = Parameters<1013, 7177, 448>;
using Sntrup1277 = Parameters<1277, 7879, 492>;

using Ntrulpr653 = LprParameters<653, 4621, 252, 2175, 113, 2031, 290>;
using Ntrulpr761 = LprParameters<761, 4591, 250, 2156, 114, 2007, 287>;
using Ntrulpr857 = LprParameters<857, 5167, 281, 2433, 101, 2265, 324>;
using Ntrulpr953 = LprParameters<953, 6343, 345, 2997, 82, 2798, 400>;
using Ntrulpr1013 = LprParameters<1013, 7177, 392, 3367, 73, 3143, 449>;
using Ntrulpr1277 = LprParameters<1277, 7879, 429, 3724, 66, 3469, 496>;

template <RingType R>
inline constexpr std::size_t encoded_bytes = detail::SteppedEncoding<R, 1>::Code::bytes;
template <RingType R>
inline constexpr std::size_t rounded_bytes = detail::SteppedEncoding<R, 3>::Code::bytes;
template <RingType R>
inline constexpr std::size_t small_bytes = packed_bytes<R, 2>;
template <RingType R>
inline constexpr std::size_t sample_bytes = fixed_weight_bytes<R>;

/// Writes any element in mixed radix, in `encoded_bytes<R>` bytes.
template <RingType R>
POLYMUL_TAGGED void encode(std::span<std::uint8_t> out, const Poly<R>& a) {
  detail::SteppedEncoding<R, 1>::encode(out, a);
}

/// Any bytes decode to an element, as in the specification. Returns false if `encode` never writes them.
template <RingType R>
POLYMUL_TAGGED Mask decode(Poly<R>& out, std::span<const std::uint8_t> in) {
  return detail::SteppedEncoding<R, 1>::decode(out, in);
}

/// Rounds each centered coefficient to the nearest multiple of 3, and writes those in `rounded_bytes<R>`
/// bytes.
template <RingType R>
POLYMUL_TAGGED void encode_rounded(std::span<std::uint8_t> out, const Poly<R>& a) {
  detail::SteppedEncoding<R, 3>::encode(out, a);
}

/// Any bytes decode to a rounded element. Returns false if `encode_rounded` never writes them.
template <RingType R>
POLYMUL_TAGGED Mask decode_rounded(Poly<R>& out, std::span<const std::uint8_t> in) {
  return detail::SteppedEncoding<R, 3>::decode(out, in);
}

/// Writes each coefficient plus 1 in two bits, in `small_bytes<R>` bytes.
template <RingType R, std::size_t W>
POLYMUL_TAGGED void encode_small(std::span<std::uint8_t> out, const Small<R, 1, W>& a) {
  static_cast<void>(
      detail::pack_values<R, 2, 0, 2>(out, [](auto c) { return c + 1; }, detail::centered_in(a)));
}

/// Returns false, and leaves zero, if `encode_small` never writes these bytes for a value of `out`'s type.
template <RingType R, std::size_t W>
POLYMUL_TAGGED Mask decode_small(Small<R, 1, W>& out, std::span<const std::uint8_t> in) {
  const Mask good = unpack_centered<2, 1>(out, in);
  detail::sweep<R::degree>(
      detail::integers_into<-1, 1>(out), [](auto x) { return -x; }, detail::centered_in(out));
  return good;
}

/// Makes each coefficient -1, 0 or 1, nearly uniformly, from `sample_bytes<R>` random bytes.
template <RingType R>
POLYMUL_TAGGED void sample_small(Small<R, 1>& out, std::span<const std::uint8_t> random) {
  if (random.size() != sample_bytes<R>) detail::fail("sample_small needs 4 bytes for each coefficient");
  detail::sweep<R::degree>(
      detail::fitting_into<-1, 1>(out), [](auto word) { return ((word & 0x3FFFFFFFU) * 3 >> 30) - 1; },
      detail::fields_at<32>(random.data()));
}

}  // namespace ntru_prime
}  // namespace polymul
