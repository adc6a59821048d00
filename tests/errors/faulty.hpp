// Definitions with mistakes, which the library must catch.
#include <polymul/polymul.hpp>
#include <polymul/schemes/newhope.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/schemes/saber.hpp>

using Tiny = polymul::Ring<97, "x^4 + 1">;

struct NoTransform {
  static constexpr const char* name = "NoTransform";
  static constexpr int size = 2;

  template <class Value>
  static constexpr void transform(const Value* in, Value* out, polymul::fft::Root /*omega*/) {
    out[0] = in[0] + in[1];
    out[1] = in[1] - in[0];
  }
};

struct NoProduct {
  static constexpr const char* name = "NoProduct";
  static constexpr int parts = 2, points = 3;
  static constexpr int evaluation[3][2] = {{1, 0}, {1, 1}, {0, 1}};
  static constexpr int interpolation[3][3] = {{1, 0, 0}, {-1, 1, 1}, {0, 0, 1}};
  static constexpr int denominator[3] = {1, 1, 1};
};

struct NoReduction {
  using Modulus = polymul::policy::Modulus;
  static constexpr const char* name = "NoReduction";

  static constexpr bool applies(Modulus /*m*/) { return true; }
  static constexpr std::array<std::int64_t, 2> precompute(Modulus /*m*/, std::int64_t b) { return {b, 0}; }
  static constexpr polymul::policy::Interval range(Modulus m, std::int64_t /*magnitude*/) {
    return {-m.q, m.q};
  }

  template <class Machine, class Word>
  static constexpr Word multiply(Machine& machine, Modulus /*m*/, Word a, Word b, Word /*unused*/) {
    return machine.mul_low(a, b);
  }
};
