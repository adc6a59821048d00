// What each toolchain builds and runs: products against the schoolbook's, an inverse, and stored bytes.
#include <array>
#include <cstdio>

#include <polymul/polymul.hpp>
#ifdef __SIZEOF_INT128__
#ifndef _MSC_VER
#include <polymul/rns.hpp>
#define SAMPLE_HAS_LIMBS
#endif
#endif

namespace {

namespace pm = polymul;

bool report(const char* what, bool right) {
  std::printf("%s: %s\n", what, right ? "right" : "WRONG");
  return right;
}

template <class R>
pm::Poly<R> element(std::uint64_t state) {
  pm::Poly<R> a;
  for (std::size_t i = 0; i < R::degree; ++i)
    a.set(i, state = state * 6364136223846793005U + 1442695040888963407U);
  return a;
}

template <class R>
bool multiplies() {
  const pm::Poly<R> a = element<R>(1), b = element<R>(2);
  pm::Poly<R> expected;
  for (std::size_t i = R::degree; i-- > 0;) expected = pm::shift(expected, 1) + a * b[i];
  return a * b == expected;
}

bool inverts() {
  using R = pm::Ring<4591, "x^61 - x - 1">;
  const auto inverse = pm::inverse(element<R>(3));
  return inverse.has_value() && *inverse * element<R>(3) == pm::Poly<R>::from({1});
}

bool packs() {
  using R = pm::Ring<3329, "x^256 + 1">;
  std::array<std::uint8_t, pm::packed_bytes<R, 12>> bytes{};
  pm::pack<12>(bytes, pm::Ntt<R, 17, 7>::from(pm::Poly<R>::from({0x123, 0x456})).residues());
  return bytes[381] == 0x23 && bytes[382] == 0x61 && bytes[383] == 0x45;
}

#ifdef SAMPLE_HAS_LIMBS
bool multiplies_integers() {
  std::array<std::int64_t, 64> a{};
  std::array<std::uint64_t, 192> product{};
  a[32] = INT64_MIN;
  const auto exact =
      pm::IntegerProduct::make({.length = 64, .left_bits = 64, .right_bits = 64, .negacyclic = true});
  return exact->multiply(product, a, a) && product[0] == 0 && product[1] == std::uint64_t{3} << 62 &&
         product[2] == UINT64_MAX;
}
#endif

}  // namespace

int main() {
  bool right = report("narrow product", multiplies<pm::Ring<4591, "x^61 - x - 1">>());
  right &= report("inverse", inverts());
  right &= report("packed transform", packs());
#ifdef __SIZEOF_INT128__
  right &= report("wide product", multiplies<pm::Ring<0xffffee001, "x^64 + 1">>());
#endif
#ifdef SAMPLE_HAS_LIMBS
  right &= report("exact product", multiplies_integers());
#endif
  return right ? 0 : 1;
}
