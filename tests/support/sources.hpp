// Seeded rings and plans of every kind.
#pragma once

#include <fmt/format.h>

#include "interpreted.hpp"

namespace interpreted {

using oracle::Int;

class RingSource {
 public:
  explicit RingSource(std::uint64_t seed) : random_(seed) {}

  Int between(Int low, Int high) {
    return low + static_cast<Int>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }

  oracle::Ring ring() {
    const Int n = degree(), q = modulus(n);
    oracle::Coefficients f(static_cast<std::size_t>(n + 1));
    const auto set = [&](Int exponent, Int value) { f[static_cast<std::size_t>(exponent)] = value; };
    switch (between(0, 9)) {
      case 0: set(0, -1); break;
      case 1:
      case 2: set(0, 1); break;
      case 3: set(0, between(0, q - 1)); break;
      case 4: set(0, -1), set(1, -1); break;
      case 5: set(0, 1), set(n / 2, between(0, 1) == 0 ? -1 : 1); break;
      case 6:
        for (Int terms = between(0, 18); terms > 0; --terms) set(between(0, n * 2 / 3), between(0, q - 1));
        break;
      case 7: set(0, between(-3, 3)), set(between(0, n - 1), between(-3, 3)); break;
      case 8:
        for (Int k = 0, gap = n % 16 == 0 ? n / 16 : n % 4 == 0 ? n / 4 : 1; k < n; k += gap) set(k, 1);
        break;
      default:
        for (Int k = 0; k < n; ++k) set(k, between(0, q - 1));
    }
    f.back() = 1;
    return {q, f};
  }

  /// A ring, with the limits of the right operand and the length of a sum.
  struct Problem {
    oracle::Ring ring;
    engine::Job job;
    bool running;
  };

  Problem problem() {
    const oracle::Ring r = ring();
    const Int bound = between(0, 1) == 0 ? 0 : Int{1} << between(0, 6);
    const auto weight = static_cast<int>(between(0, 3) == 0 ? between(1, std::ssize(r.f) - 1) : 0);
    const auto count = static_cast<int>(between(0, 3) == 0 ? between(2, 5) : 1);
    return {r, job_for(r, bound, weight, count), between(0, 1) == 0};
  }

 private:
  Int degree() {
    if (between(0, 99) == 0) return between(0, 1) == 0 ? 4096 : between(1024, 4096);
    switch (between(0, 3)) {
      case 0: return between(1, 40);
      case 1: return between(1, 800);
      case 2: return Int{1} << between(0, 9);
      default: return between(1, 15) << between(1, 6);
    }
  }

  Int modulus(Int n) {
    const Int size = Int{1} << between(1, 31), order = std::max<Int>(2, 2 * n >> between(0, 3));
    Int q = 0;
    switch (between(0, 6)) {
      case 0: q = size; break;
      case 1: q = between(size / 2 + 1, size); break;
      case 2:
        q = (Int{1} << (between(0, 1) == 0 ? between(13, 16) : between(29, 31))) + between(-20, 20);
        break;
      case 3:
        q = oracle::prime_above(between(1, 2000), order) * oracle::prime_above(between(1, 2000), order);
        break;
      case 4: q = oracle::prime_above(between(1, 32000), order); break;
      default: q = oracle::prime_above(between(size / 2, size), order);
    }
    return q <= Int{1} << 31 ? q : modulus(n);
  }

  std::mt19937_64 random_;
};

/// Strings steps together at random.
class PlanSource {
 public:
  explicit PlanSource(std::uint64_t seed) : random_(seed) {}

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[random_() % items.size()];
  }

  oracle::Ring ring() {
    const auto n = pick<std::size_t>({1, 2, 6, 8, 12, 16, 20, 23, 24, 30, 32, 48, 60, 64, 96, 120, 128});
    Coefficients f(n + 1);
    f[pick<std::size_t>({0, 0, 0, 1, n / 2, n - 1})] = pick({-1, 1, 3});
    f[0] = pick({-1, -1, 1, 1, 0, 4});
    f[n] = 1;
    return {pick<Int>({2, 3, 257, 1000, 4096, 4591, 7681, 20161, 30241, 65536, 65537, 1 << 24, 94391809,
                       2013265921}),
            f};
  }

  std::string plan() {
    std::string text =
        pick<std::string>({"", "", "", "", fmt::format("Embed<{}, {}>, ", length(), pick({1, 1, -1, 0, 2})),
                           fmt::format("Pad<{}>, ", length())});
    text += pick({"", "", "", "", "Switch<20161, 30241>, ", "Switch<2013265921, 469762049, 7681>, "});
    text += pick({"", "", "", "", "", "", "Plantard, ", "KRed, ", "KRed2x, ", "ApproximateBarrett, ",
                  "HalfApproximateBarrett, ", "RefinedBarrett, ", "SpecialForm, ", "Barrett, "});
    for (int steps = pick({0, 1, 1, 2, 2, 2, 3, 3}); steps > 0; --steps) text += step() + ", ";
    return text + "Speed";
  }

 private:
  int length() { return pick({16, 24, 48, 60, 64, 90, 96, 128, 192, 240, 256}); }

  std::string step() {
    const int a = pick({0, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 16}), b = pick({0, 1, 1, 2, 2, 3, 4});
    const char* const form =
        pick({"CooleyTukey<{0}, {1}>", "CooleyTukey<2, {1}>", "Rader<{0}>", "DenseDft<{0}>",
              "VectorRadix<{0}, {1}>", "TruncatedRader<{0}>", "Truncated<{0}, {1}>", "TrinomialSplit",
              "Twist", "Bruun<{1}>", "Schonhage<{0}>", "TruncatedSchonhage<{0}>", "Nussbaumer<{0}>",
              "Toom<{0}>", "Karatsuba<{1}>", "Toeplitz", "Stride<{0}>", "Stride<{0}>, Toom<{0}>",
              "GoodThomas<CooleyTukey<{0}>, CooleyTukey<2, {1}>>"});
    return fmt::format(fmt::runtime(form), a, b);
  }

  std::mt19937_64 random_;
};

}  // namespace interpreted
