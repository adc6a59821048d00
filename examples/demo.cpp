// Multiplies in three rings, checks each product against schoolbook, and prints each plan and time.
#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <vector>

#include <polymul/format.hpp>

namespace {

namespace pm = polymul;
using Integers = std::vector<std::int64_t>;

/// The terms of f below its leading one, by exponent.
using LowerTerms = std::map<std::size_t, std::int64_t>;

Integers schoolbook(const Integers& a, const Integers& b, std::int64_t q, const LowerTerms& f) {
  const std::size_t n = a.size();
  Integers c(2 * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) c[i + j] = (c[i + j] + a[i] * b[j]) % q;
  }
  for (std::size_t i = 2 * n - 1; i >= n; --i) {
    for (const auto& [k, coefficient] : f) c[i - n + k] = (c[i - n + k] + (q - coefficient) * c[i]) % q;
  }
  c.resize(n);
  return c;
}

template <class Operation>
double nanoseconds(const Operation& operation) {
  constexpr int repeats = 20;
  double least = 1e18;
  for (int round = 0; round < 20; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) operation();
    least = std::min(
        least, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
  }
  return least / repeats;
}

template <pm::RingType R>
bool demonstrate(const char* name, const LowerTerms& f) {
  std::mt19937_64 random(R::modulus);
  std::uniform_int_distribution<std::int64_t> coefficient(0, R::modulus - 1);
  Integers x(R::degree), y(R::degree), product(R::degree);
  for (std::size_t i = 0; i < R::degree; ++i) x[i] = coefficient(random), y[i] = coefficient(random);

  const auto a = pm::Poly<R>::from(x), b = pm::Poly<R>::from(y);
  pm::Poly<R> c;
  const double time = nanoseconds([&] { c = a * b; });
  c.copy_to(product);

  const bool right = product == schoolbook(x, y, R::modulus, f);
  fmt::print("{}\n{}  {:.0f} ns per product; {}\n\n", name, pm::explain<R>(), time,
             right ? "agrees with schoolbook" : "WRONG");
  return right;
}

}  // namespace

int main() {
  bool right = demonstrate<pm::Ring<3329, "x^256 + 1">>("ML-KEM", {{0, 1}});
  right &= demonstrate<pm::Ring<4591, "x^761 - x - 1">>("sntrup761", {{1, -1}, {0, -1}});
  right &= demonstrate<pm::Ring<1000003, "x^300 + 7x^41 - 2">>("A ring of your own", {{41, 7}, {0, -2}});
  return right ? 0 : 1;
}
