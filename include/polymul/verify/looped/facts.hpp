// All that the checker assumes about the ranges of a looped policy, for one modulus p.
// docs/internals/looped-proofs.md proves each fact. R is the lane's radix.
#pragma once

#include <polymul/simd/looped_method.hpp>
#include <polymul/verify/bounds.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Each member bounds a result, given operands that fit a lane. If a condition of its fact does not hold, it
/// sets `broken`.
class LoopedFacts {
 public:
  LoopedFacts(const LoopedMethod& method, Word64 p)
      : p_(p),
        radix_(Huge{1} << method.radix_bits),
        doubles_(method.arithmetic == Arithmetic::floating_point),
        closed_(method.arithmetic == Arithmetic::full_montgomery),
        shortfall_(method.arithmetic == Arithmetic::barrett ? method.shortfall : 0) {
    need(p % 2 == 1 && p > 1, "the modulus is even or 1");
    need(p_ < (doubles_ ? Huge{1} << 50 : radix_), "the modulus is too large for the lanes");
  }

  const char* broken = nullptr;  ///< The first cause.
  Huge peak = 1;                 ///< The largest magnitude of any result.

  /// What a lane holds exactly.
  Bounds lane() const { return doubles_ ? around(Huge{1} << 53) : Bounds{0, radix_ - 1}; }

  void need(bool condition, const char* cause) {
    if (!condition && broken == nullptr) broken = cause;
  }

  Bounds from_integers(const Bounds& x) {
    need((doubles_ ? around((Huge{1} << 51) - 1) : Bounds{-p_, p_ - 1}).holds(x),
         "a coefficient is too large to be taken unreduced");
    return result(doubles_ ? x : residues());
  }

  /// Integer lanes take these as they are.
  Bounds from_residues(const Bounds& x) {
    need(!doubles_ && residues().holds(x), "a coefficient is taken for a lane that it is not");
    return result(residues());
  }

  Bounds from_any_integers() {
    if (doubles_) return result(around(p_ / 2 + (1 << 12) + (Huge{1} << 32)));
    const Huge power = radix_ / 4, largest_quotient = (Huge{1} << 63) / power;
    need(p_ <= power && (largest_quotient + 1) * (power - p_) <= p_,
         "the modulus is too far from a power of two for its lift");
    return result(residues());
  }

  Bounds from_words() {
    need(doubles_, "integer lanes have no conversion of words");
    return result(around(p_ / 2 + (1 << 13) + (Huge{1} << 32)));
  }

  Bounds to_integers(const Bounds& x) {
    need((doubles_ ? around(p_ - 1) : residues()).holds(x), "a result is not fully reduced");
    return residues();
  }

  Bounds add(const Bounds& a, const Bounds& b) {
    return closed_ ? reduced(a, b) : result(a.plus(b), "a sum can leave its lane");
  }

  /// `bound` is the template argument, in sixteenths of p.
  Bounds subtract(const Bounds& a, const Bounds& b, int bound) {
    if (closed_) return reduced(a, b);
    const Huge raise = doubles_ ? 0 : bound / 16 * p_;
    return result({a.low + raise - b.high, a.high + raise - b.low}, "a difference can leave its lane");
  }

  Bounds reduce(const Bounds& a, int bound) {
    if (doubles_) return result(around(((p_ << 50) + a.magnitude()) >> 51));
    const Huge m = (bound + 31) / 32 * p_;
    need(!closed_ && 2 * m <= radix_, "a reduction subtracts more than half a lane");
    need(a.high < 2 * m, "a value can be too large for its reduction");
    return result({0, m - 1});
  }

  /// By any constant in [0, p).
  Bounds times(const Bounds& a) {
    if (closed_) return result(residues());
    if (doubles_) return result(around(((p_ << 53) + 3 * a.magnitude() * p_) >> 54));
    return result({0, (2 + shortfall_) * p_ - 1}, "a product by a constant can leave its lane");
  }

  /// Bounds a sum of products: its magnitude, or with lazy integers its double-width value.
  UnsignedHuge add_product(UnsignedHuge sum, const Bounds& a, const Bounds& b) {
    if (closed_) return static_cast<UnsignedHuge>(reduced(a, b).high);
    const UnsignedHuge ab =
        static_cast<UnsignedHuge>(a.magnitude()) * static_cast<UnsignedHuge>(b.magnitude());
    if (doubles_) {
      need(ab <= UnsignedHuge{1} << 102, "the factors of a product can be too large for doubles");
      return sum + (((static_cast<UnsignedHuge>(p_) << 51) + 3 * ab + (ab >> 51) + 1) >> 52);
    }
    need(a.high < radix_ / 2 && b.high < radix_ / 4,
         "the factors of a product can be too large for the lanes");
    const auto top = static_cast<UnsignedHuge>(radix_ - 1);
    need(ab <= top * (top + 2) - sum, "a sum of products can leave its double lane");
    return sum + ab;
  }

  Bounds finish(UnsignedHuge sum) {
    if (closed_) return result(residues());
    return result(doubles_ ? around(static_cast<Huge>(sum))
                           : Bounds{0, static_cast<Huge>(sum / static_cast<UnsignedHuge>(radix_)) + p_},
                  "a sum of products can leave its lane");
  }

 private:
  static Bounds around(Huge magnitude) { return {-magnitude, magnitude}; }
  Bounds residues() const { return {0, p_ - 1}; }

  Bounds reduced(const Bounds& a, const Bounds& b) {
    need(residues().holds(a.join(b)), "an operand is not fully reduced");
    return result(residues());
  }

  Bounds result(const Bounds& x, const char* cause = "a value can leave its lane") {
    need(lane().holds(x), cause);
    if (broken != nullptr) return {0, 0};
    peak = larger(peak, x.magnitude());
    return x;
  }

  Huge p_, radix_;
  bool doubles_, closed_;
  int shortfall_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
