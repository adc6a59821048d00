// CKKS: encrypts 8,192 real numbers, and squares them three times.
#include "ckks.hpp"

#include <complex>
#include <numbers>

#include <fmt/format.h>

namespace {

using namespace rlwe;
using Slots = std::vector<std::complex<double>>;

constexpr std::size_t n = 16384, limbs = 12;

/// Returns a polynomial's values at ζ, ζ³, ζ⁵ and so on, where ζ has this angle and its length's power is -1.
Slots evaluate(const Slots& a, double angle) {
  if (a.size() == 1) return a;
  Slots halves[2], values(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) halves[i % 2].push_back(a[i]);
  const Slots even = evaluate(halves[0], 2 * angle), odd = evaluate(halves[1], 2 * angle);
  for (std::size_t j = 0; j < a.size(); ++j)
    values[j] =
        even[j % even.size()] + std::polar(1.0, angle * static_cast<double>(2 * j + 1)) * odd[j % odd.size()];
  return values;
}

/// Real slots are the values of a polynomial that is its own conjugate: a cosine transform.
pm::RnsPoly encode(const pm::RnsRing& ring, pm::Basis basis, const std::vector<double>& slots, double scale) {
  Slots spread(2 * n);
  for (std::size_t j = 0; j < n / 2; ++j)
    spread[2 * j + 1] =
        slots[j] * std::polar(1.0, -std::numbers::pi * static_cast<double>(2 * j + 1) / (2 * n));
  const Slots sums = evaluate(spread, std::numbers::pi / (2 * n));
  std::vector<std::int64_t> integers(n);
  for (std::size_t i = 0; i < n; ++i) integers[i] = std::llround(sums[i].real() * 2 / n * scale);
  pm::RnsPoly m;
  must(ring.from_integers(m, basis, integers));
  must(ring.to_ntt(m, m));
  return m;
}

/// The first prime alone holds the message.
Slots decode(const pm::RnsRing& ring, const pm::RnsPoly& m, double scale) {
  std::vector<std::int64_t> integers(n);
  must(ring.to_integers(integers, m.at(pm::Basis::first(1))));
  Slots coefficients;
  for (const std::int64_t x : integers) coefficients.emplace_back(static_cast<double>(x) / scale);
  return evaluate(coefficients, std::numbers::pi / n);
}

bool squares_rightly() {
  std::vector<int> bits(limbs + 1, 33);
  bits.front() = bits.back() = 36;
  const auto primes = pm::NttPrimes::find(n, bits);
  must(primes);
  const auto ring = pm::RnsRing::make(*primes, n);
  must(ring);
  Ckks ckks(*ring, limbs, 1);

  std::vector<double> slots(n / 2);
  for (std::size_t j = 0; j < slots.size(); ++j) slots[j] = std::sin(static_cast<double>(j));
  double scale = 0x1p33, error = 0;
  Ciphertext c = ckks.keys.encrypt(encode(*ring, pm::Basis::first(limbs), slots, scale));
  for (std::size_t level = limbs - 1; level + 3 >= limbs; --level) {
    ckks.multiply(c, c, c);
    scale *= scale / static_cast<double>(ring->prime(level));
    for (double& x : slots) x *= x;
  }
  const Slots decoded = decode(*ring, ckks.keys.decrypt(c), scale);
  for (std::size_t j = 0; j < slots.size(); ++j) error = std::max(error, std::abs(decoded[j] - slots[j]));
  fmt::print("x^8 in {} slots, from {} limbs to {}: the greatest error is {:.1e}\n", slots.size(), limbs,
             c[0].basis().size(), error);
  return error < 1e-2;
}

}  // namespace

int main() {
  try {
    return squares_rightly() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "polymul_ckks: %s\n", error.what());
    return 2;
  }
}
