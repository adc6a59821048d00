// BIKE's ring, from packed bytes to packed bytes, against its code in liboqs.
#include <polymul/invert/inverse.hpp>

#include "peers.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the peer's names, and the
// linker's
extern "C" {
void OQS_KEM_bike_l1_gf2x_mod_mul(void* product, const void* a, const void* b);
void OQS_KEM_bike_l1_gf2x_mod_inv(void* inverse, const void* a);
int __real_OQS_CPU_has_extension(int extension);

/// Where polymul is built without AVX-512, the peer is told that there is none.
int __wrap_OQS_CPU_has_extension(int extension) {
#ifdef POLYMUL_NO_AVX512
  constexpr int avx512 = 5, vpclmulqdq = 9;
  if (extension == avx512 || extension == vpclmulqdq) return 0;
#endif
  return __real_OQS_CPU_has_extension(extension);
}
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace peers {
namespace {

namespace pm = polymul;
using R = pm::Ring<2, "x^12323 - 1">;

template <bool Inverts>
struct State {
  using Padded = Buffer<std::uint8_t, 2048>;

  State() {
    auto unit = operands::random<pm::Poly<R>>();
    while (!pm::inverse(unit)) operands::randomize(unit);
    pm::pack<1>(used(a), unit), pm::pack<1>(used(b), operands::random<pm::Poly<R>>());
  }

  static auto used(Padded& bytes) {
    return std::span<std::uint8_t, pm::packed_bytes<R, 1>>(bytes.data(), pm::packed_bytes<R, 1>);
  }
  static auto view(Padded& bytes) { return pm::bit_view<R>(used(bytes)); }

  void run() {
    if constexpr (Inverts)
      verdict = pm::invert(view(ours), view(a));
    else
      pm::multiply(view(ours), view(a), view(b));
  }

  Padded a{}, b{};
  Buffer<std::uint8_t, 320> gap;
  Padded ours{}, theirs{};
  pm::Mask verdict;
};

}  // namespace

void add_bike_races(race::Races& races) {
  const auto agree = [](const auto& s) { return s.ours == s.theirs; };
  races.push_back(make_race(
      "BIKE product", "liboqs", std::make_shared<State<false>>(),
      [](auto& s) { OQS_KEM_bike_l1_gf2x_mod_mul(&s.theirs, &s.a, &s.b); }, agree));
  races.push_back(make_race(
      "BIKE inverse", "liboqs", std::make_shared<State<true>>(),
      [](auto& s) { OQS_KEM_bike_l1_gf2x_mod_inv(&s.theirs, &s.a); }, agree));
}

}  // namespace peers
