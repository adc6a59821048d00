// How an operation uses a plan: which operands come as coefficients and which as images, and how many
// products it sums.
#pragma once

#include <polymul/codelet/routine.hpp>
#include <polymul/fft/shape.hpp>
#include <polymul/plan/job.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The most products that one pass sums.
inline constexpr int max_group = (max_arguments - 2) / 2;

/// Returns roughly how many products of vectors a base product takes, where `together` coefficients share
/// one.
constexpr int base_products(int degree, int together, bool windows) {
  const int length = degree / together;
  return length * (windows ? degree / 2 : together > 2 ? degree : length);
}

/// Returns how many such base products one pass may sum without its codelet growing too long.
constexpr int largest_group(Zq z, int base_products) {
  const int most_products = z.wraps() ? 800 : 400;
  return larger(1, smaller(max_group, most_products / base_products));
}

/// How often an operand's image is used, which decides how far it pays to reduce it.
enum class Use : std::uint8_t { once, reused, prepared };

/// How a transform has its pieces. Those in order are its last argument, and the image is only scratch.
enum class Order : std::uint8_t {
  own,     ///< In the image, as the exchanges leave them.
  stored,  ///< In order and canonical.
  lazy,    ///< In order, as lanes that are not reduced. The inverse takes them with a product's stray factor.
};

/// An operand as one side of a product.
struct Input {
  Side side;
  Operand operand;
  Use use;
  bool weighted;        ///< True if the image should keep a weighted copy, where the plan has a use for one.
  bool packed = false;  ///< True if it is a string of bits, for a kernel that takes those.
  bool is_public = false;  ///< True if the operation has no secrets.
};

/// How a sum of products is stored. The default is as a Poly.
struct Output {
  Word64 factor = 1;      ///< It is multiplied by this first.
  bool centered = false;  ///< In [-q/2, q/2).
  bool packed = false;    ///< As a string of bits.

  friend constexpr bool operator==(const Output&, const Output&) = default;
};

/// A kernel takes a factor that is a unit. Any other would let it drop work that the rest of it counts on.
constexpr bool is_fused_factor(Word64 factor, Huge q) {
  for (auto r = static_cast<Huge>(factor); r != 0;) {
    const Huge next = q % r;
    q = r;
    r = next;
  }
  return q == 1;
}

/// What a kernel can read and write, besides Polys and Smalls.
struct Abilities {
  bool raw = false;        ///< Operands that are `raw`. Any other kernel gets their residues in [0, q).
  bool unaligned = false;  ///< Those, and its result, at any address.
  bool centered = false;   ///< A result that is `centered`.
  bool bits = false;       ///< Operands and a result that are `packed`, at any address and with no padding.

  /// Returns an operand as the kernel gets it.
  constexpr Operand taken(const Operand& a) const {
    return {a.bound, a.weight, raw ? a.centered : a.is_centered(), raw && a.raw};
  }
};

/// How an operation on a transformed domain reads all its operands, and writes its result.
struct Passing {
  bool has_sign = false;  ///< True for a Small's coefficients, or for `raw` integers with a sign.
  bool raw = false;       ///< True for any integers of the stored width.
  bool centers = false;   ///< True if the result is in [-q/2, q/2).
  bool is_public = false;
};

struct Usage {
  Input left;
  Input right;
  int count;           ///< Of the products in a sum, or 0 for any number, one at a time.
  bool whole = false;  ///< True if a plan that would divide by f gives the whole product instead.
  Output output{};

  /// The job's own. If it reuses images, the left operand is taken to be prepared.
  template <class Modulus>
  static Usage of(const JobOf<Modulus>& job, bool running = false) {
    return {{Side::left, job.left, job.reuses ? Use::prepared : Use::once, job.reuses},
            {Side::right, job.right, job.reuses ? Use::reused : Use::once, false},
            running ? 0 : job.count};
  }

  /// That of a division by f. On the left is f or its reciprocal.
  static constexpr Usage of_division(const Job& job) {
    return {{Side::left, job.left, Use::reused, false}, {Side::right, job.right, Use::once, false}, 1, true};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
