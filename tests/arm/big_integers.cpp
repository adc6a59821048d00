// The example of big integers gives GMP's results on a board that has no heap, and faults if it overflows the
// stack below. big_integers_test.py scans the same object code.
#include "../examples/big_integer_digests.hpp"

namespace {

using big_integers::Natural;

[[gnu::used, gnu::section(".stack")]] std::byte stack[80 * 1024];

struct Example {
  template <std::size_t Bits>
  static Natural<2 * Bits> multiply(const Natural<Bits>& a, const Natural<Bits>& b) {
    return big_integers::multiply(a, b);
  }

  template <std::size_t Bits>
  static Natural<Bits> montgomery_multiply(const Natural<Bits>& a, const Natural<Bits>& b,
                                           const Natural<Bits>& m) {
    const auto modulus = big_integers::Modulus<Bits>::from(m);
    return modulus ? modulus->montgomery_multiply(a, b) : Natural<Bits>{};
  }

  template <std::size_t Bits>
  static Natural<Bits> power(const Natural<Bits>& a, std::span<const std::uint32_t> exponent,
                             const Natural<Bits>& m) {
    const auto modulus = big_integers::Modulus<Bits>::from(m);
    return modulus ? modulus->power(a, exponent) : Natural<Bits>{};
  }
};

}  // namespace

int main() {
  using namespace big_integer_digests;
  if (compute<2048, 2048, Example>() != expected_2048) return 1;
#ifdef POLYMUL_TEST_BOTH_SIZES
  if (compute<4096, 128, Example>() != expected_4096) return 2;
#endif
  return 0;
}
