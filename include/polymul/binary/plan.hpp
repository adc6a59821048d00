// A plan for a ring mod 2, on a back end that multiplies strings of bits without carries.
#pragma once

#include <polymul/arith/secret64.hpp>
#include <polymul/binary/karatsuba.hpp>
#include <polymul/plan/plan.hpp>
#include <polymul/plan/primes.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// An image is a string of bits, with room for a whole product.
struct BinaryPlan {
  using Size = std::size_t;

  /// Needs q = 2, and a target with carry-less products.
  constexpr BinaryPlan(const WideJob& wanted, const Target& target)
      : job(wanted), back_end(target.name()), method(target.carryless) {}

  static constexpr int block_bits = 8 * sizeof(BitBlock);
  static constexpr int capacity = max_capacity;
  static constexpr WideModulus modulus = WideModulus::of(2);

  WideJob job;
  const char* back_end;
  CarrylessMethod method;
  Ending ending = job.ring.dense ? Ending::divide : Ending::fold;
  Size stored =
      static_cast<Size>(padded(job.ring.degree));  ///< Coefficients of a polynomial, with its padding.
  Size poly_bytes = stored * sizeof(std::uint16_t);
  Size blocks = divide_up<Size>(stored, block_bits);  ///< Of an operand.

  constexpr Size degree() const { return static_cast<Size>(job.ring.degree); }
  constexpr Size images_bytes() const {
    return (2 * blocks * sizeof(BitBlock) + sizeof(FourBlocks) - 1) & ~(sizeof(FourBlocks) - 1);
  }
  static constexpr bool works_in_place() { return false; }
  /// What a product of two images takes besides.
  constexpr Size spare_bytes() const { return binary_product_bytes(blocks, method.sides); }

  /// The scratch for a sum of products, given that for a division by f, or 0.
  constexpr Size sum_bytes(Size count, Size division) const {
    const Size ending_bytes = ending == Ending::divide ? 2 * poly_bytes + division : 0;
    return images_bytes() + larger((count > 1 ? 2 : 1) * images_bytes() + spare_bytes(), ending_bytes);
  }

  /// The scratch for a division by f, if this is the plan of its whole products.
  constexpr Size division_bytes() const { return 3 * poly_bytes + 2 * images_bytes() + spare_bytes(); }

  /// The planner's estimates, in the units of `Machine::cost` and in bytes.
  constexpr Int cost() const {
    // Karatsuba's method is taken to halve down to so many blocks. Packing and unpacking cost so much a bit.
    constexpr Int base_blocks = 4, per_coefficient = 8;
    Int products = 1, size = static_cast<Int>(blocks);
    for (; size > base_blocks; size = divide_up<Int>(size, 2)) products *= 3;
    return job.count * products * size * size * method.cost + per_coefficient * job.ring.degree;
  }
  constexpr Int bytes() const { return static_cast<Int>(blocks) * block_bits; }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
