// Shows that a looped plan computes its ring's product. Each channel is bilinear under its own modulus and
// the ending is linear mod q, so each has a basis or random points of its own.
#pragma once

#include <polymul/verify/chance.hpp>
#include <polymul/verify/looped/exactness.hpp>
#include <polymul/verify/report.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class LoopedPoints {
 public:
  LoopedPoints(const VerifyOptions& options, std::size_t degree)
      : on_basis(options.exact || degree <= longest_basis),
        n_(degree),
        wanted_bits_(options.error_bits),
        random_(options.seed) {}

  const bool on_basis;
  Int points = 0;           ///< Of all the parts together.
  double error_bits = 1e9;  ///< Of the weakest part.

  /// A channel must give the integer product over P/p, mod p.
  Message check_channel(const LoopedPlan& plan, int c, StepsFor steps) {
    LoopedPlan alone = plan;
    WideJob& job = alone.job;
    if (plan.switched) {
      alone.switched = false;
      alone.channels = {{plan.channels[c]}, 1};
      alone.modulus = plan.channels[c].tree.modulus.wide;
      job.ring.q = alone.modulus.q;
      alone.poly_bytes = alone.stored * static_cast<std::size_t>(coefficient_bytes(job.ring.q));
    }
    job.left = job.right = job.ring.any_element();
    const Huge p = job.ring.q;
    const Word64 others = other_moduli(plan, c).mod(p);
    return check_products(*looped_runner(alone, steps), p, others, wrap_of(plan));
  }

  /// Returns x^n in the ring that a plan's transform works in, or 0 if it embeds.
  static int wrap_of(const LoopedPlan& plan) {
    return plan.ending != Ending::none ? 0 : plan.channels[0].tree.top == 1 ? -1 : 1;
  }

  /// The runner's sums, times `others`, must be the true ones mod p and x^n - `wrap`.
  Message check_products(Runner& runner, Huge p, Word64 others, int wrap) {
    const PlainProducts multiply(p, n_);
    const Int count = on_basis ? static_cast<Int>(2 * n_ * n_) : enough_points(p, true);
    for (std::size_t k = 0; k < static_cast<std::size_t>(count); ++k, ++points) {
      const Residues a = point(p, n_, k / (2 * n_)), both = point(p, 2 * n_, k % (2 * n_));
      const Residues b = part(both, 0, n_), d = part(both, n_, n_);
      Residues got = runner.sum(a, b, d, false);
      for (Word64& x : got) x = x < p ? plain_multiply_add(x, others, 0, p) : x;
      if (const Int i = difference(got, wrapped(multiply(a, added(b, d, p)), p, wrap)); i >= 0)
        return say("product: the channel mod ", p, " gives a wrong coefficient of x^", i);
    }
    return {};
  }

  /// Every polynomial of 2n - 1 coefficients is h·f + r in one way, and the ending must give r.
  Message check_ending(Runner& runner, Huge q, std::span<const Word64> f) {
    const PlainProducts multiply(q, n_);
    const Residues lower(f.begin(), f.end() - 1);
    const Int count = on_basis ? static_cast<Int>(2 * n_ - 1) : enough_points(q, false);
    for (std::size_t k = 0; k < static_cast<std::size_t>(count); ++k, ++points) {
      const Residues both = point(q, 2 * n_ - 1, k);
      const Residues whole = added(both, multiply(part(both, n_, n_ - 1), lower), q);
      if (const Int i = difference(runner.end(whole), part(both, 0, n_)); i >= 0)
        return say("product: the reduction mod f gives a wrong coefficient of x^", i);
    }
    return {};
  }

  /// Runs the parts together, on the plan's own operands: at their lowest, and then at random.
  template <class AnyPlan>
  Message check_together(const AnyPlan& plan, Runner& runner, int wrap, bool settles) {
    const Huge q = plan.job.ring.q;
    const PlainProducts multiply(q, n_);
    for (const bool lowest : {true, false}) {
      const Residues a = operand(plan.job.left, q, lowest), b = operand(plan.job.right, q, lowest);
      const Residues c = plan.capacity > 1 ? operand(plan.job.right, q, lowest) : Residues(n_);
      Residues expected = wrapped(multiply(a, added(b, c, q)), q, wrap);
      if (settles && plan.ending != Ending::none) expected = runner.end(expected);
      if (const Int i = difference(runner.sum(a, b, c, settles), expected); i >= 0)
        return say("product: the channels and the ending together give a wrong coefficient of x^", i);
    }
    return {};
  }

  std::string report() const {
    return (on_basis ? say("product: right on a whole basis, of ", points, " points\n")
                     : say("product: right at ", points,
                           " random points, which miss a fault with a chance of at most 2^-",
                           static_cast<Int>(error_bits), '\n'))
        .chars;
  }

 private:
  static constexpr std::size_t longest_basis = 16;

  Int enough_points(Huge m, bool bilinear) {
    const double bits = bits_per_point(m, bilinear);
    const Int count = larger<Int>(static_cast<Int>(std::ceil(wanted_bits_ / bits)), 1);
    error_bits = smaller(error_bits, static_cast<double>(count) * bits);
    return count;
  }

  /// Returns basis vector k, or a random vector.
  Residues point(Huge m, std::size_t size, std::size_t k) {
    Residues x(size);
    for (std::size_t i = 0; i < size; ++i) x[i] = on_basis ? Word64{i == k} : random_.below(m);
    return x;
  }

  Residues operand(const Operand& limits, Huge q, bool lowest) {
    const Bounds range = centered_range(limits, q);
    const std::size_t start = lowest ? 0 : random_.below(n_);
    Residues x(n_);
    for (std::size_t i = 0; i < smaller(n_, static_cast<std::size_t>(limits.weight)); ++i)
      x[(start + i) % n_] =
          wide::residue(range.low + (lowest ? 0 : random_.below(range.high - range.low + 1)), q);
    return x;
  }

  static Residues part(const Residues& x, std::size_t first, std::size_t size) {
    return {x.data() + first, x.data() + first + size};
  }

  static Residues added(Residues a, const Residues& b, Huge m) {
    for (std::size_t i = 0; i < b.size(); ++i) {
      const Huge sum = Huge{a[i]} + b[i];
      a[i] = static_cast<Word64>(sum >= m ? sum - m : sum);
    }
    return a;
  }

  /// Reduces a whole product mod x^n - `wrap`, unless that is 0.
  Residues wrapped(Residues c, Huge m, int wrap) const {
    if (wrap == 0) return c;
    const Word64 w = wrap == -1 ? static_cast<Word64>(m - 1) : 1;
    for (std::size_t i = 0; i < n_; ++i) c[i] = plain_multiply_add(c[n_ + i], w, c[i], m);
    return part(c, 0, n_);
  }

  /// Returns the first place where they differ, or -1. What is missing of `expected` is zero.
  static Int difference(const Residues& got, const Residues& expected) {
    for (std::size_t i = 0; i < got.size(); ++i) {
      if (got[i] != (i < expected.size() ? expected[i] : 0)) return static_cast<Int>(i);
    }
    return -1;
  }

  std::size_t n_;
  int wanted_bits_;
  RandomWords random_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
