// The example of big integers, against GMP.
#include <gmpxx.h>
#include <gtest/gtest.h>
#include <valgrind/memcheck.h>

#include <string>
#include <vector>

#include "big_integer_digests.hpp"

namespace {

using big_integer_digests::draw;
using big_integer_digests::repeating;
using big_integers::Modulus;
using big_integers::Natural;
using Words = std::span<const std::uint32_t>;

mpz_class integer_of(Words words) {
  mpz_class z;
  mpz_import(z.get_mpz_t(), words.size(), -1, sizeof words[0], 0, 0, words.data());
  return z;
}

template <std::size_t Bits>
mpz_class integer_of(const Natural<Bits>& a) {
  return integer_of(a.words);
}

template <std::size_t Bits>
std::string hex(const Natural<Bits>& a) {
  return integer_of(a).get_str(16);
}

template <std::size_t Bits>
Natural<Bits> natural_of(const mpz_class& z) {
  Natural<Bits> a;
  mpz_export(a.words.data(), nullptr, -1, sizeof a.words[0], 0, 0, z.get_mpz_t());
  return a;
}

struct Gmp {
  template <std::size_t Bits>
  static Natural<2 * Bits> multiply(const Natural<Bits>& a, const Natural<Bits>& b) {
    return natural_of<2 * Bits>(integer_of(a) * integer_of(b));
  }

  template <std::size_t Bits>
  static Natural<Bits> montgomery_multiply(const Natural<Bits>& a, const Natural<Bits>& b,
                                           const Natural<Bits>& m) {
    mpz_class inverse = mpz_class(1) << Bits;
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), integer_of(m).get_mpz_t());
    return natural_of<Bits>(integer_of(a) * integer_of(b) * inverse % integer_of(m));
  }

  template <std::size_t Bits>
  static Natural<Bits> power(const Natural<Bits>& a, Words exponent, const Natural<Bits>& m) {
    mpz_class z = integer_of(a);
    mpz_powm(z.get_mpz_t(), z.get_mpz_t(), integer_of(exponent).get_mpz_t(), integer_of(m).get_mpz_t());
    return natural_of<Bits>(z);
  }
};

template <class Size>
class BigIntegers : public testing::Test {
 protected:
  static constexpr std::size_t bits = Size::value;
  using Number = Natural<bits>;

  static Number number(const mpz_class& z) { return natural_of<bits>(z); }
  Number any() { return draw<bits>(random_); }

  std::vector<Number> operands() {
    // The digits of r - 1 make the largest coefficients.
    const mpz_class striped = integer_of(repeating<bits>(1023));
    return {number(0), number(1), number(r - 1), number(r / 2), any(), any(), number(striped), number(r - 2)};
  }

  std::vector<Number> moduli() {
    std::vector<Number> odd = operands();
    odd.front() = number(3);
    odd.push_back(number(integer_of(any()) >> (bits / 2)));
    for (Number& m : odd) m.words[0] |= 1;
    return odd;
  }

  const mpz_class r = mpz_class(1) << bits;

 private:
  std::mt19937 random_{bits};
};

#ifdef POLYMUL_TEST_BOTH_SIZES
using Sizes =
    testing::Types<std::integral_constant<std::size_t, 2048>, std::integral_constant<std::size_t, 4096>>;
#else
using Sizes = testing::Types<std::integral_constant<std::size_t, 2048>>;
#endif
TYPED_TEST_SUITE(BigIntegers, Sizes);

TYPED_TEST(BigIntegers, ProductsAgreeWithGmp) {
  auto operands = this->operands();
  while (operands.size() < 24) operands.push_back(this->any());
  for (const auto& a : operands) {
    ASSERT_EQ(hex(square(a)), hex(Gmp::multiply(a, a)));
    for (const auto& b : operands) ASSERT_EQ(hex(multiply(a, b)), hex(Gmp::multiply(a, b)));
  }
}

TYPED_TEST(BigIntegers, MontgomeryProductsAgreeWithGmp) {
  for (const auto& m : this->moduli()) {
    const auto modulus = Modulus<TestFixture::bits>::from(m);
    if (!modulus) FAIL() << "an odd modulus was refused";
    const mpz_class z = integer_of(m);
    auto operands = this->operands();
    operands.insert(operands.end(), {this->number(z - 1), m, this->number(integer_of(this->any()) % z)});
    for (const auto& a : operands) {
      ASSERT_EQ(hex(modulus->to_montgomery(a)), hex(this->number(integer_of(a) * this->r % z)));
      ASSERT_EQ(hex(modulus->from_montgomery(a)), hex(Gmp::montgomery_multiply(a, this->number(1), m)));
      ASSERT_EQ(hex(modulus->montgomery_square(a)), hex(modulus->montgomery_multiply(a, a)));
      for (const auto& b : operands) {
        mpz_class c = integer_of(modulus->montgomery_multiply(a, b));
        if (integer_of(a) >= z && integer_of(b) >= z) c %= z;
        ASSERT_EQ(c.get_str(16), hex(Gmp::montgomery_multiply(a, b, m)));
      }
    }
  }
}

TYPED_TEST(BigIntegers, PowersAgreeWithGmp) {
  const std::vector<std::vector<std::uint32_t>> exponents{{},      {0},        {1},
                                                          {65537}, {~0U, ~0U}, {0x76543210, 0xFEDCBA98, 0}};
  for (const auto& m : this->moduli()) {
    const auto modulus = Modulus<TestFixture::bits>::from(m);
    if (!modulus) FAIL() << "an odd modulus was refused";
    for (const mpz_class& z :
         std::vector<mpz_class>{0, 1, this->r - 1, integer_of(m) - 1, integer_of(this->any())}) {
      const auto a = this->number(z);
      for (const auto& e : exponents) ASSERT_EQ(hex(modulus->power(a, e)), hex(Gmp::power(a, e, m)));
      ASSERT_EQ(hex(modulus->template power<1>(a, exponents.back())),
                hex(Gmp::power(a, exponents.back(), m)));
      for (const std::uint32_t e : {0U, 1U, 3U, 65537U, ~0U})
        ASSERT_EQ(hex(modulus->public_power(a, e)), hex(Gmp::power(a, std::array{e}, m)));
    }
  }
}

TYPED_TEST(BigIntegers, PowersWithFullExponentsAgreeWithGmp) {
  auto m = this->any();
  m.words[0] |= 1;
  const auto modulus = Modulus<TestFixture::bits>::from(m);
  if (!modulus) FAIL() << "an odd modulus was refused";
  for (const auto& e : {this->any(), this->number(this->r - 1), this->number(integer_of(m) - 1)}) {
    const auto a = this->any();
    ASSERT_EQ(hex(modulus->power(a, e.words)), hex(Gmp::power(a, e.words, m)));
  }
}

TYPED_TEST(BigIntegers, AnEvenModulusIsRefused) {
  EXPECT_FALSE(Modulus<TestFixture::bits>::from(this->number(0)));
  EXPECT_FALSE(Modulus<TestFixture::bits>::from(this->number(this->r - 2)));
}

// Under memcheck, this reports any branch or address that depends on the inputs.
TYPED_TEST(BigIntegers, WorkOnUndefinedInputs) {
  const auto secret = [](auto value) {
    VALGRIND_MAKE_MEM_UNDEFINED(&value, sizeof value);
    return value;
  };
  const auto revealed = [](auto value) {
    if (std::uint32_t undefined_bits = 0;
        VALGRIND_GET_VBITS(&value, &undefined_bits, sizeof undefined_bits) == 1) {
      EXPECT_NE(undefined_bits, 0U) << "memcheck lost track of the secrets";
    }
    VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return hex(value);
  };
  const auto a = this->any(), b = this->number(integer_of(this->any()) >> 8);
  const std::array<std::uint32_t, 1> e{0x9E3779B1};
  auto m = this->number(integer_of(this->any()) | (this->r / 2 + 1));
  auto secret_m = secret(m);
  secret_m.words[0] |= 1;  // which makes that bit alone defined

  const auto modulus = Modulus<TestFixture::bits>::from(secret_m);
  if (!modulus) FAIL() << "an odd modulus was refused";
  EXPECT_EQ(revealed(multiply(secret(a), secret(b))), hex(Gmp::multiply(a, b)));
  EXPECT_EQ(revealed(modulus->montgomery_multiply(secret(a), secret(b))),
            hex(Gmp::montgomery_multiply(a, b, m)));
  EXPECT_EQ(revealed(modulus->power(secret(a), secret(e))), hex(Gmp::power(a, e, m)));
}

TEST(BigIntegersOfAnOddSize, AgreeWithGmp) {
  Natural<96> ones;
  ones.words.fill(~0U);
  EXPECT_EQ(hex(multiply(ones, ones)), hex(Gmp::multiply(ones, ones)));
}

TEST(BigIntegerDigests, AreThoseOfGmp) {
  EXPECT_EQ((big_integer_digests::compute<2048, 2048, Gmp>()), big_integer_digests::expected_2048);
  EXPECT_EQ((big_integer_digests::compute<4096, 128, Gmp>()), big_integer_digests::expected_4096);
}

}  // namespace
