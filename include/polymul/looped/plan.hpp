// A looped plan, as wide and long rings have. Its length and moduli are data for one small set of loops, so
// the time to compile it does not grow with the ring.
#pragma once

#include <polymul/looped/tree.hpp>
#include <polymul/plan/plan.hpp>
#include <polymul/simd/looped_method.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The work under one modulus p, of those whose product is P.
struct LoopedChannel {
  Tree tree;
  Word64 scale;     ///< Turns the inverse transform's result into the product over P/p.
  Word64 cofactor;  ///< P/p mod q.
  Word64 weight;    ///< 1/p, with the plan's `fraction_bits`. It is 1 in all but 16-bit lanes.
};

/// Three primes in 32-bit lanes hold a product of 32-bit coefficients, and three wider ones any product.
inline constexpr int max_looped_channels = 3;

/// True if the Chinese remainder of lanes of so many bits needs no wider ones than 32.
constexpr bool combines_in_32_bits(int bits, Huge q) {
  return bits <= 32 && (q <= two_to(31) || wide::is_power_of_two(q));
}

struct LoopedPlan {
  using Size = std::size_t;

  Message refusal;
  WideJob job;
  const char* back_end;
  LoopedMethod method;
  bool switched;
  List<LoopedChannel, max_looped_channels> channels;
  Ending ending;
  int capacity;
  Int cost;

  WideModulus modulus;
  Word64 minus_product;  ///< -P mod q.
  Size length;           ///< Of the polynomial that a channel holds.
  Size stored;           ///< Coefficients of a stored polynomial, with its padding.
  Size image_bytes;      ///< For one channel.
  Size poly_bytes;

  constexpr Size degree() const { return static_cast<Size>(job.ring.degree); }
  constexpr Size images_bytes() const { return image_bytes * static_cast<Size>(channels.size); }
  constexpr Size table_bytes() const {
    return channels[0].tree.table_lanes() * static_cast<Size>(method.bits >> 3);
  }

  /// The precision of the Chinese remainder's quotient.
  constexpr int fraction_bits() const { return larger(method.modulus_bits(), 30); }

  /// True if an operand's coefficients are lanes that its transform can take as they are.
  constexpr bool reads_as_image(const Operand& operand) const {
    return !switched && !operand.centered && ending == Ending::none && method.takes_residues(job.ring.q) &&
           channels[0].tree.vector_layers() > 0;
  }

  /// True if an image is the size of a stored polynomial, and each lane of it that of a coefficient.
  constexpr bool works_in_place() const {
    return channels.size == 1 && ending == Ending::none && image_bytes == poly_bytes && length == stored;
  }

  /// Returns the plan whose results come out multiplied by a constant.
  constexpr LoopedPlan times(Word64 factor) const {
    LoopedPlan plan = *this;
    plan.minus_product = wide::multiply_mod(minus_product, factor, job.ring.q);
    for (LoopedChannel& channel : plan.channels) {
      Word64& last = switched ? channel.cofactor : channel.scale;
      last = wide::multiply_mod(last, factor, job.ring.q);
    }
    return plan;
  }

  /// Makes an embedded plan take operands of so few `terms`, on the same tables. Its products may then wrap
  /// round, at x^terms or above.
  void shorten(Size terms) {
    stored = static_cast<Size>(padded(static_cast<int>(terms)));
    while (length >= 2 * terms && channels[0].tree.layers > method.least_layers()) {
      length /= 2;
      for (LoopedChannel& channel : channels) {
        --channel.tree.layers;
        ++channel.tree.dropped_layers;
        channel.scale = channel.tree.modulus.wide.add(channel.scale, channel.scale);
      }
    }
  }

  /// The scratch for a sum of products, given that for a division by f, or 0.
  constexpr Size sum_bytes(Size count, Size division) const {
    const Size ending_bytes = ending == Ending::none ? 0 : 2 * poly_bytes + division;
    return images_bytes() + larger((count > 1 ? 2 : 1) * image_bytes, ending_bytes);
  }

  /// The scratch for a division by f, if this is the plan of its whole products.
  constexpr Size division_bytes() const { return 3 * poly_bytes + images_bytes() + image_bytes; }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
