// Multiplies on doubles under every rounding mode, and compares with integer arithmetic. The test builds it
// with -ffast-math.
#include <cfenv>
#include <cstdio>

#include <polymul/polymul.hpp>

#include "../support/wide_oracle.hpp"

namespace {

namespace pm = polymul;
using Best = std::conditional_t<pm::detail::Neon::exists, pm::simd::Neon, pm::simd::Avx2>;

template <class R>
bool is_exact() {
  constexpr auto q = static_cast<wide_oracle::Wide>(R::modulus);
  const wide_oracle::Ring ring = wide_oracle::ring(q, {{R::degree, 1}, {0, 1}});
  std::mt19937_64 random(1);
  for (const oracle::Pattern pattern : oracle::patterns) {
    const wide_oracle::Words a = wide_oracle::sample(random, pattern, q, R::degree, q, R::degree),
                             b = wide_oracle::sample(random, pattern, q, R::degree, q, R::degree);
    pm::Poly<R> c;
    pm::multiply<Best, pm::policy::FloatingPoint>(c, pm::Poly<R>::from(a), pm::Poly<R>::from(b));
    if (wide_oracle::values(c) != ring.multiply(a, b)) return false;
  }
  return true;
}

}  // namespace

// The argument chooses the first mode, under which the tables are filled.
int main(int argc, char** argv) {
  constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  constexpr int skipped = 77;
  if (!Best::available()) return skipped;
  for (int i = 0; i < 4; ++i) {
    const int mode = modes[(i + (argc > 1 ? argv[1][0] : 0)) % 4];
    if (std::fesetround(mode) != 0 || !is_exact<pm::Ring<1125899906826241, "x^1024 + 1">>() ||
        !is_exact<pm::Ring<pm::pow2(64), "x^256 + 1">>() || !is_exact<pm::Ring<3329, "x^256 + 1">>() ||
        std::fegetround() != mode) {
      std::printf("wrong under the rounding mode %d\n", mode);
      return 1;
    }
  }
}
