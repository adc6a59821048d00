// Turns the caller's random bytes into polynomials. Bits are read as in packing.hpp.
#pragma once

#include <polymul/operations/sorting.hpp>
#include <polymul/simd/kernels/dispatched.hpp>
#include <polymul/sweep/samples.hpp>
#include <polymul/values/small.hpp>

namespace polymul {
namespace detail::inline POLYMUL_ISA {

template <Int Numerator, Int Denominator>
inline constexpr GaussianTable gaussian_table = [] {
  constexpr bool fits = deviation_refusal(Numerator, Denominator).empty();
  static_assert(require<deviation_refusal(Numerator, Denominator)>());
  return fits ? gaussian_tails(static_cast<std::uint32_t>(Numerator), static_cast<std::uint32_t>(Denominator))
              : gaussian_tails(1, 1);
}();

}  // namespace detail::inline POLYMUL_ISA

/// The number of bytes that `sample_binomial<Eta>` takes.
template <RingType R, int Eta>
inline constexpr std::size_t binomial_bytes = detail::field_bytes<R::degree, 2 * Eta>;

/// The number of bytes that `sample_fixed_weight` takes.
template <RingType R>
inline constexpr std::size_t fixed_weight_bytes = 4 * R::degree;

/// The number of bytes that `sample_gaussian` takes.
template <RingType R>
inline constexpr std::size_t gaussian_bytes = 8 * R::degree;

/// The greatest magnitude that it gives, about 9 times the deviation.
template <std::int64_t Numerator, std::int64_t Denominator = 1>
inline constexpr std::int64_t gaussian_bound = detail::gaussian_table<Numerator, Denominator>.size;

/// The discrete Gaussian distribution, in which x has a chance in proportion to exp(-x²/(2σ²)), for σ =
/// Numerator/Denominator. A coefficient takes 64 bits. `out` is a Small with a bound of at least
/// `gaussian_bound`, or a Poly.
template <std::int64_t Numerator, std::int64_t Denominator = 1, detail::Polynomial T>
POLYMUL_TAGGED void sample_gaussian(T& out, std::span<const std::uint8_t> bytes) {
  using R = typename T::ring;
  constexpr std::int64_t bound = gaussian_bound<Numerator, Denominator>;
  if (bytes.size() != gaussian_bytes<R>) detail::fail("sample_gaussian takes exactly gaussian_bytes bytes");
  const auto sample = [](const auto& word) {
    return detail::gaussian_sample(word, detail::gaussian_table<Numerator, Denominator>);
  };
  detail::sweep<R::degree>(detail::fitting_into<-bound, bound>(out), sample,
                           detail::fields_at<64>(bytes.data()));
}

/// The centered binomial distribution: each coefficient is the sum of Eta bits minus the sum of the next Eta.
/// `out` is a Small with a bound of at least Eta, or a Poly.
template <int Eta, detail::Polynomial T>
POLYMUL_TAGGED void sample_binomial(T& out, std::span<const std::uint8_t> bytes) {
  using R = typename T::ring;
  static_assert(detail::require<detail::unless(Eta >= 1 && Eta <= detail::max_eta, "Eta must be from 1 to ",
                                               detail::max_eta)>());
  if (bytes.size() != binomial_bytes<R, Eta>)
    detail::fail("sample_binomial takes exactly binomial_bytes bytes");
  constexpr int eta = detail::larger(detail::smaller(Eta, detail::max_eta), 1);
  detail::sweep<R::degree>(
      detail::fitting_into<-eta, eta>(out),
      [](auto field) { return detail::binomial_sample<eta>(field, eta); },
      detail::fields_at<2 * eta>(bytes.data()));
}

/// Exactly Weight coefficients are ±1, and the others 0.
template <RingType R, std::size_t Weight>
POLYMUL_TAGGED void sample_fixed_weight(Small<R, 1, Weight>& out, std::span<const std::uint8_t> bytes) {
  static_assert(
      detail::require<detail::unless(Weight <= R::degree, "the weight must be at most the degree")>());
  if (bytes.size() != fixed_weight_bytes<R>)
    detail::fail("sample_fixed_weight takes exactly fixed_weight_bytes bytes");
  detail::with_array<std::uint32_t, R::degree>([&](std::uint32_t* words) {
    const auto marked = [](auto word, auto place) { return detail::marked_for_weight(word, place, Weight); };
    detail::sweep<R::degree>(detail::ArrayPort(words), marked, detail::fields_at<32>(bytes.data()),
                             detail::Places());
    sort(std::span(words, R::degree));
    detail::sweep<R::degree>(detail::integers_into<-1, 1>(out), detail::MarkedCoefficient(),
                             detail::ArrayPort<const std::uint32_t>(words));
  });
}

/// The uniform distribution, by rejection. Its time shows which candidates were rejected, and nothing of
/// the others. So the bytes may be secret, if that says nothing about them.
///
/// A candidate is the low Bits of each Stride bits, and is kept if it is below q. The first `filled`
/// coefficients stay as they are. Returns how many are filled now; the rest are zero. If that is less than
/// the degree, call again with it and more bytes. The bytes must hold a whole number of candidates.
template <int Bits, int Stride = Bits, RingType R>
[[nodiscard]] POLYMUL_TAGGED std::size_t sample_uniform(Poly<R>& out, std::span<const std::uint8_t> bytes,
                                                        std::size_t filled = 0) {
  constexpr int stride = detail::larger(detail::smaller(Stride, detail::max_field_bits), 1),
                bits = detail::larger(detail::smaller(Bits, stride), 1);
  static_assert(detail::require<bits != Bits || stride != Stride
                                    ? detail::say("sample_uniform needs 1 <= Bits <= Stride <= ",
                                                  detail::max_field_bits, detail::limit_note)
                                    : detail::unless(detail::wide::two_to(bits) >= detail::modulus_of<R>,
                                                     "a candidate has too few bits to reach q - 1")>());
  if (filled > R::degree) detail::fail("more coefficients are said to be filled than the ring's degree");
  if constexpr (constexpr detail::Int unit = stride / detail::gcd(stride, 8); unit > 1) {
    if (detail::Secret<unit>::reduce(bytes.size()) != 0)
      detail::fail("sample_uniform's bytes must hold a whole number of candidates");
  }
  detail::with_coefficients(out, [&](typename R::Coefficient* c) {
    detail::Rejection<typename R::Coefficient, R::degree, detail::modulus_of<R>, bits, stride> rejection{
        c, filled, bytes.data(), bytes.size()};
    detail::run_rejection(rejection);
    filled = rejection.filled;
    for (std::size_t i = filled; i < R::degree; ++i) c[i] = 0;
  });
  return filled;
}

}  // namespace polymul
