// BFV: multiplies two encrypted polynomials mod t, as in Halevi, Polyakov and Shoup, "An improved RNS variant
// of the BFV homomorphic encryption scheme".
#include <fmt/format.h>

#include "rlwe.hpp"

namespace {

using namespace rlwe;
using Plaintext = std::vector<std::int64_t>;

constexpr std::size_t n = 8192;
constexpr std::int64_t t = 65537;

// Ciphertexts live mod Q, and keys mod Q·P. A tensor product fits Q·R. The last prime is t.
constexpr pm::Basis q = pm::Basis::first(3), p = pm::Basis::only(3), r = pm::Basis::range(3, 4),
                    mod_t = pm::Basis::only(7);

/// Returns round(a·to/from), for an a mod `from`.
pm::RnsPoly switch_modulus(const pm::RnsRing& ring, const pm::RnsPoly& a, pm::Basis to) {
  pm::RnsPoly result;
  must(ring.raise(result, a, a.basis() | to));
  must(ring.rescale(result, result, to));
  return result;
}

Ciphertext encrypt(const pm::RnsRing& ring, Keys& keys, const Plaintext& plain) {
  pm::RnsPoly m;
  must(ring.from_integers(m, mod_t, plain));
  must(ring.to_ntt(m, m));
  return keys.encrypt(switch_modulus(ring, m, q));
}

Plaintext decrypt(const pm::RnsRing& ring, const Keys& keys, const Ciphertext& c) {
  Plaintext plain(n);
  must(ring.to_integers(plain, switch_modulus(ring, keys.decrypt(c), mod_t)));
  return plain;
}

/// Takes the tensor product over the integers, scales it by t/Q, and relinearizes.
Ciphertext multiply(const pm::RnsRing& ring, const Keys& keys, const Ciphertext& a, const Ciphertext& b) {
  Ciphertext x, y, product;
  for (std::size_t k = 0; k < 2; ++k) {
    must(ring.convert(x[k], a[k], q | r));
    must(ring.convert(y[k], b[k], q | r));
  }
  Tensor d;
  tensor(ring, d, x, y);
  for (pm::RnsPoly& part : d) {
    must(ring.scale(part, part, t));
    must(ring.rescale(part, part, r));
    must(ring.convert(part, part, q));
  }
  keys.relinearize(product, d);
  return product;
}

/// Returns a·b mod t and x^n + 1, centered.
Plaintext schoolbook(const Plaintext& a, const Plaintext& b) {
  Plaintext c(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) c[(i + j) % n] += (i + j < n ? 1 : -1) * a[i] * b[j];
  }
  for (std::int64_t& x : c) x = (x % t + t + t / 2) % t - t / 2;
  return c;
}

bool report(const char* what, bool right) {
  fmt::print("{}: {}\n", what, right ? "right" : "WRONG");
  return right;
}

bool multiplies_rightly() {
  const auto found = pm::NttPrimes::find(n, std::vector(7, 50));
  must(found);
  std::vector<std::uint64_t> primes(found->begin(), found->end());
  primes.push_back(t);
  const auto ring = pm::RnsRing::make(primes, n);
  must(ring);
  Keys keys(*ring, q, p, 1, 1);

  std::mt19937_64 random(2);
  Plaintext a(n), b(n);
  for (Plaintext* plain : {&a, &b}) {
    for (std::int64_t& x : *plain) x = std::uniform_int_distribution(-t / 2, t / 2)(random);
  }
  const Ciphertext x = encrypt(*ring, keys, a), y = encrypt(*ring, keys, b);
  const Ciphertext product = multiply(*ring, keys, x, y), again = multiply(*ring, keys, product, x);
  bool right = report("Dec(Enc(a)) = a", decrypt(*ring, keys, x) == a);
  right &= report("Dec(Enc(a) * Enc(b) * Enc(a)) = a * b * a",
                  decrypt(*ring, keys, again) == schoolbook(schoolbook(a, b), a));
  right &= report("Another key does not decrypt", decrypt(*ring, Keys(*ring, q, p, 1, 3), x) != a);
  return right;
}

}  // namespace

int main() {
  try {
    return multiplies_rightly() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "polymul_bfv: %s\n", error.what());
    return 2;
  }
}
