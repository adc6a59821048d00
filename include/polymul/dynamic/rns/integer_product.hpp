// Exact products of polynomials over the integers, through as many primes as their sizes need.
#pragma once

#include <polymul/dynamic/rns/integers.hpp>
#include <polymul/dynamic/spans.hpp>
#include <polymul/values/mask.hpp>

namespace polymul::inline POLYMUL_ISA {

struct IntegerShape {
  std::int64_t length;     ///< Of each operand.
  std::int64_t left_bits;  ///< Of a coefficient, with its sign.
  std::int64_t right_bits;
  bool negacyclic = false;  ///< True for products mod x^length + 1, and false for whole ones.
};

}  // namespace polymul::inline POLYMUL_ISA

namespace polymul::detail::inline POLYMUL_ISA {

/// A coefficient of a product is below 2^(left_bits + right_bits - 2) times twice the greatest power of two
/// in the length. So many bits hold that, with its sign.
constexpr Int product_bits(const IntegerShape& shape) {
  return shape.left_bits + shape.right_bits + floor_log2(shape.length);
}

namespace set_up {

__attribute__((noinline, cold)) inline Message make_integer_limbs(Shared<Limbs>& limbs,
                                                                  const IntegerShape& shape) {
  // Doubles and IFMA have the cheapest products for their bits. The memory is that of the largest RnsRing.
  constexpr int prime_bits = floating_modulus_bits, most_bits = 32768, most_residues = 64 * max_degree;
  if (shape.length < 1 || shape.length > max_degree) return say("the length must be from 1 to ", max_degree);
  if (smaller(shape.left_bits, shape.right_bits) < 1 || larger(shape.left_bits, shape.right_bits) > most_bits)
    return say("a coefficient has from 1 to ", most_bits, " bits");
  const bool wraps = shape.negacyclic && is_power_of_two(shape.length);
  const Int n = wraps ? shape.length : two_to(floor_log2(2 * shape.length - 1) + 1);
  // The primes lie so close below a power of two that together they lose less than a bit.
  const Int count = divide_up<Int>(product_bits(shape) + 1, prime_bits);
  if (n > max_degree)
    return say("only a negacyclic product whose length is a power of two may be longer than ",
               max_degree / 2);
  if (count * n > most_residues)
    return say("the product needs ", count, " primes at length ", n, ", which is past the limit of ",
               most_residues, " residues");

  const Buffer<Word64> primes(count, std::nothrow);
  if (primes.data == nullptr) return say(no_memory);
  for (Int i = 0; i < count; ++i)
    primes.data[i] = ntt_prime_below(i == 0 ? wide::two_to(prime_bits) : primes.data[i - 1], prime_bits, n);
  limbs = Shared<Limbs>::make();
  return unless(limbs && make_limbs(*limbs, {primes.data, static_cast<std::size_t>(count)},
                                    static_cast<std::size_t>(n)),
                no_memory);
}

}  // namespace set_up
}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::inline POLYMUL_ISA {

/// A coefficient is an integer in two's complement, of as few words as hold its bits, the lowest first.
class IntegerProduct {
  using Size = std::size_t;
  using Word = std::uint64_t;

 public:
  static Result<IntegerProduct> make(const IntegerShape& shape) {
    IntegerProduct product(shape);
    if (const auto cause = detail::set_up::make_integer_limbs(product.insides_, shape); !cause.empty())
      return cause;
    return product;
  }

  Size left_words() const { return words_for(shape_.left_bits); }
  Size right_words() const { return words_for(shape_.right_bits); }
  Size product_words() const { return words_for(detail::product_bits(shape_)); }
  Size product_length() const { return shape_.negacyclic ? length() : 2 * length() - 1; }
  Size primes() const { return insides_->count; }

  /// `out` may overlap the operands. A coefficient that needs more than its bits is refused, which makes that
  /// fact public.
  Result<> multiply(detail::IntegerWords<Word> out, detail::IntegerWords<const Word> a,
                    detail::IntegerWords<const Word> b) const {
    detail::Checks checks;
    checks.length("out", out.size(), product_length() * product_words());
    checks.length("a", a.size(), length() * left_words()).length("b", b.size(), length() * right_words());
    checks.need(
        checks.failed() || declassify(fits(a.data(), shape_.left_bits) & fits(b.data(), shape_.right_bits)),
        "a coefficient has more bits than the product was made for");
    return checks.then([&] {
      const detail::Limbs& limbs = *insides_;
      const detail::HeapBlock block = limbs.room(limbs.count + 1);
      if (!block) return false;
      for (Size i = 0; i < limbs.count; ++i)
        multiply_mod(limbs[i], block.words() + i * limbs.stored, a.data(), b.data());
      detail::integers_of([&](Size i) -> auto& { return limbs[i]; }, limbs.count, block.words(), limbs.stored,
                          out.data(), product_length(), product_words());
      return true;
    });
  }

 private:
  explicit IntegerProduct(const IntegerShape& shape) : shape_(shape) {}

  static Size words_for(std::int64_t bits) { return static_cast<Size>(bits + 63) >> 6; }
  Size length() const { return static_cast<Size>(shape_.length); }

  Mask fits(const Word* integers, std::int64_t bits) const {
    return ~Mask::from(
        detail::sealed([this, integers, width = words_for(bits), top = static_cast<int>((bits - 1) & 63)] {
          Word excess = 0;
          for (Size i = 1; i <= length(); ++i)
            excess |= (integers[i * width - 1] ^ detail::sign_mask(integers[i * width - 1])) >> top;
          return excess;
        }));
  }

  /// Writes the product's limb to x, and overwrites the next.
  void multiply_mod(const detail::Limb& limb, Word* x, const Word* a, const Word* b) const {
    const Size n = insides_->n, stored = insides_->stored;
    const auto transform = [&](Word* to, const Word* integers, Size width) {
      residues_of(limb.wide(), to, integers, length(), width);
      detail::clear_elements(to + length(), n - length());
      limb.transform.forward(to, to, to);
    };
    transform(x, a, left_words());
    transform(x + stored, b, right_words());
    const detail::WordFactors factors{x, x + stored};
    limb.modulus.dot({x, {&factors, 1}, nullptr, stored});
    limb.transform.inverse(x, x, x);
    if (shape_.negacyclic && n != length())
      add_words(limb.prime(), detail::SumKind::a_minus_b, x, x, x + length(), length());
  }

  IntegerShape shape_;
  detail::Shared<detail::Limbs> insides_;
};

}  // namespace polymul::inline POLYMUL_ISA
