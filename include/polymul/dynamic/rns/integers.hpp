// Between limbs and big integers. An integer is `width` words in two's complement, the lowest first.
#pragma once

#include <polymul/dynamic/rns/limbs.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Writes the residues of `count` integers.
inline void residues_of(const WideModulus& modulus, Word64* out, const Word64* integers, std::size_t count,
                        std::size_t width) {
  if (width == 1) return reduce_integers(modulus, out, integers, count);
  const Word64 radix = power_of(modulus, modulus.divide(joined(1, 0)).remainder, width);
  sealed([=, m = modulus] {
    for (std::size_t i = 0; i < count; ++i) {
      const Word64* const x = integers + i * width;
      Word64 residue = 0;
      for (std::size_t k = width; k-- > 0;) residue = m.divide(joined(residue, x[k])).remainder;
      out[i] = m.subtract(residue, radix & sign_mask(x[width - 1]));
    }
  });
}

/// Garner's algorithm. `limb(j)` gives the j-th of `size` limbs, whose residues lie at `digits` + j·`stored`.
/// They become the digits of x + (Q - 1)/2 in the mixed radix of those primes.
template <class GetLimb>
void to_mixed_radix(const GetLimb& limb, std::size_t size, Word64* digits, std::size_t stored) {
  for (std::size_t i = 0; i < size; ++i) {
    const Limb& own = limb(i);
    const WideModulus& m = own.wide();
    Word64* const digit = digits + i * stored;
    const auto raised = [q = m.q]<class W>(const W& x) {
      return x + (q >> 1) - (borrow_of(W(q >> 1), x) & q);
    };
    sweep_count(stored, ArrayPort(digit), raised, ArrayPort<const Word64>(digit));

    // Digit i is (x - Σ digit j · M_j)/M_i, where M_j is the product of the primes before j.
    Word64 place = 1;
    for (std::size_t j = 0; j < i; ++j) place = m.multiply(place, own.residue(limb(j).prime()));
    Word64 weight = reciprocal_of(m, place);
    ScaledWords terms[max_word_terms] = {{digit, weight, m.q}};
    for (std::size_t j = 0, taken = 1; j < i; ++j) {
      terms[taken++] = {digits + j * stored, m.subtract(0, weight), limb(j).prime()};
      weight = m.multiply(weight, own.residue(limb(j).prime()));
      if (taken < max_word_terms && j + 1 < i) continue;
      own.modulus.combine({digit, {terms, taken}, nullptr, stored});
      terms[0].weight = 1;
      taken = 1;
    }
  }
}

/// Writes the low `width` words of `count` integers in (-Q/2, Q/2), and overwrites their residues.
template <class GetLimb>
void integers_of(const GetLimb& limb, std::size_t size, Word64* digits, std::size_t stored, Word64* out,
                 std::size_t count, std::size_t width) {
  to_mixed_radix(limb, size, digits, stored);
  clear_elements(out, count * width);
  for (std::size_t j = size; j-- > 0;) {
    // One step of Horner's rule. Each digit of (Q - 1)/2 is half its prime.
    sealed([=, p = limb(j).prime(), digit = digits + j * stored] {
      for (std::size_t i = 0; i < count; ++i) {
        const Word64 centered = digit[i] - (p >> 1), sign = sign_mask(centered);
        Word64* const x = out + i * width;
        UnsignedHuge sum = UnsignedHuge{x[0]} * p + centered;
        x[0] = low_word(sum);
        for (std::size_t k = 1; k < width; ++k) {
          sum = UnsignedHuge{x[k]} * p + high_word(sum) + sign;
          x[k] = low_word(sum);
        }
      }
    });
  }
}

}  // namespace polymul::detail::inline POLYMUL_ISA
