// The planner for looped plans: chooses the lanes, the length and depth of the transform, and q or other
// primes.
#pragma once

#include <polymul/arith/binary_root.hpp>
#include <polymul/looped/plan.hpp>
#include <polymul/looped/transform.hpp>
#include <polymul/plan/primes.hpp>
#include <polymul/plan/shortlist.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// True if the request fixes a part that only a recorded plan has.
constexpr bool names_recorded_parts(const Request& request) {
  return request.has_steps || request.embedding != 0 || request.padding != 0 || request.primes.size != 0;
}

struct LoopedCandidate {
  LoopedMethod method;
  bool embedded;
  int layers;
  int degree;      ///< Of a piece.
  int primes = 0;  ///< 0 for q itself.
  Int cost = 0;
  Int bytes = 0;  ///< Of scratch and tables.
};

class LoopedSearch {
 public:
  constexpr LoopedSearch(const WideJob& job, BinaryRoot root, const Target& target, const Request& request)
      : job_(job), ring_(job.ring), root_(root), target_(target), request_(request) {
    for (const LoopedMethod& method : *target.looped_methods) {
      if (allows(method)) try_transforms(method);
    }
  }

  List<LoopedCandidate, max_rank + 1> candidates{};  ///< The best first.

  /// Returns the best plan, or a runner-up. One that is refused is otherwise the planner's own.
  constexpr LoopedPlan plan(int rank) const {
    const Message cause = refusal(rank);
    if (cause.empty()) return complete(candidates[rank]);
    LoopedPlan plan = LoopedSearch(job_, root_, target_, {}).plan(0);
    plan.refusal = cause;
    return plan;
  }

  /// Returns the plan that works mod q and f themselves, on a tree from this search's root.
  constexpr LoopedPlan plan(const LoopedMethod& method, const Tree& tree) const {
    return complete({.method = method, .embedded = false, .layers = tree.layers, .degree = tree.degree});
  }

 private:
  constexpr bool allows(const LoopedMethod& method) const {
    if (request_.floating_point) return method.arithmetic == Arithmetic::floating_point;
    return !request_.has_policy ||
           (request_.policy.built_in && is_same_text(request_.policy.name, method.policy()));
  }

  constexpr Message refusal(int rank) const {
    if (!request_.refusal.empty()) return request_.refusal;
    if (names_recorded_parts(request_))
      return say("steps can be named only for q up to 2^31 and degree up to ", max_recorded_degree,
                 ", and not with FloatingPoint");
    if (candidates.size == 0 && request_.floating_point)
      return say("FloatingPoint needs the AVX2 or Neon back end, not ", target_.name());
    if (candidates.size == 0)
      return say("a wide or long ring takes Barrett, Montgomery or FloatingPoint, not ",
                 request_.policy.name);
    return unless(rank < candidates.size, "there is no runner-up ", request_.rank, ": the planner found ",
                  candidates.size, " in all");
  }

  static constexpr int bits_for(Int bound) { return bound <= 1 ? 0 : floor_log2(bound - 1) + 1; }

  /// A coefficient of one product over the integers is within 2 to this power.
  constexpr int product_bits() const {
    return bits_for(job_.left.bound) + bits_for(job_.right.bound) +
           bits_for(smaller(job_.left.weight, job_.right.weight));
  }

  /// The primes lie so close below a power of two that they determine what is within a quarter of the powers'
  /// product.
  constexpr int spare_bits(const LoopedMethod& method, int primes) const {
    return primes * method.modulus_bits() - 2 - product_bits();
  }

  /// The primes have roots of unity of 2 to this order. In 16-bit lanes, three primes have no higher one.
  static constexpr int prime_twos(const LoopedMethod& method) { return method.bits == 16 ? 10 : max_twos; }

  /// Returns the tree's first node: 0 for x^n - 1, and 1 for x^n + 1.
  constexpr int top(bool embedded) const {
    return embedded || binomial_sign(ring_) == 1 || ring_.q == 2 ? 0 : 1;
  }

  /// Tries each degree of piece, mod f itself if that is x^n ± 1, and in an embedding.
  constexpr void try_transforms(const LoopedMethod& method) {
    if (8 * coefficient_bytes(ring_.q) > method.bits) return;
    const int n = ring_.degree, least_layers = method.least_layers();
    for (int degree = 1; degree <= max_looped_piece; ++degree) {
      if (!method.takes_pieces(degree)) continue;
      const int pieces = n / degree;
      if (binomial_sign(ring_) != 0 && n % degree == 0 && is_power_of_two(pieces) &&
          floor_log2(pieces) >= least_layers)
        try_moduli({.method = method, .embedded = false, .layers = floor_log2(pieces), .degree = degree});
      const int layers = larger(bits_for(divide_up(2 * n - 1, degree)), least_layers);
      try_moduli({.method = method, .embedded = true, .layers = layers, .degree = degree});
    }
  }

  /// Works mod q if that has the roots and fits the lanes, and otherwise under the fewest primes.
  constexpr void try_moduli(LoopedCandidate c) {
    const int twos = c.layers + top(c.embedded);
    if (root_.twos >= twos && ring_.q >> c.method.modulus_bits() == 0) return offer(priced(c));
    if (c.method.arithmetic == Arithmetic::full_montgomery || twos > prime_twos(c.method)) return;
    while (spare_bits(c.method, c.primes) < bits_for(job_.count)) ++c.primes;
    if (c.primes <= max_looped_channels) offer(priced(c));
  }

  constexpr LoopedCandidate priced(LoopedCandidate c) const {
    // Reading the coefficients and writing them each cost about a layer.
    constexpr int outer_layers = 2;
    // For each coefficient, the Chinese remainder theorem costs so much for each prime, and so much to reduce
    // the sum: by a mask, or by a division. On vectors of 32 bits it is so many times cheaper.
    constexpr Int per_prime = 32, masking = 32, dividing = 130, on_vectors = 6;

    const LoopedMethod& m = c.method;
    const Int pieces = two_to(c.layers), length = c.degree * pieces, channels = larger(c.primes, 1);
    const Int transform = (c.layers + outer_layers) * m.butterfly / 2;
    const Int base_product = c.degree * m.term + m.butterfly * (2 * c.degree - 1) / c.degree;
    c.cost = channels * length / m.lanes * ((job_.forwards + 1) * transform + job_.count * base_product);
    if (c.primes != 0) {
      const Int coefficients = smaller<Int>(length, 2 * ring_.degree);
      const Int each = per_prime * channels + (wide::is_power_of_two(ring_.q) ? masking : dividing);
      c.cost += coefficients * each / (combines_in_32_bits(m.bits, ring_.q) ? on_vectors : 1);
    }
    // A twiddle takes two lanes. Each piece has one for each direction, and a weight unless it is a constant.
    const Int table_lanes = 2 * (c.degree > 1 ? 3 : 2) * pieces;
    c.bytes = ((channels + 1) * length + channels * table_lanes) * m.bits / 8;
    return c;
  }

  constexpr void offer(const LoopedCandidate& c) {
    int place = 0;
    while (place < candidates.size && !request_.prefers(c.cost, c.bytes, candidates[place])) ++place;
    if (place > max_rank) return;
    candidates.size = smaller(candidates.size, max_rank);
    candidates.insert(place, c);
  }

  constexpr LoopedPlan complete(const LoopedCandidate& c) const {
    using Size = LoopedPlan::Size;
    const Ending ending = !c.embedded ? Ending::none : ring_.dense ? Ending::divide : Ending::fold;
    LoopedPlan plan{.refusal = {},
                    .job = job_,
                    .back_end = target_.name(),
                    .method = c.method,
                    .switched = c.primes != 0,
                    .channels = {},
                    .ending = ending,
                    .capacity = max_capacity,
                    .cost = c.cost,
                    .modulus = WideModulus::of(ring_.q),
                    .minus_product = 0,
                    .length = static_cast<Size>(c.degree) << c.layers,
                    .stored = static_cast<Size>(padded(ring_.degree)),
                    .image_bytes = 0,
                    .poly_bytes = 0};
    plan.poly_bytes = plan.stored * static_cast<Size>(coefficient_bytes(ring_.q));
    plan.image_bytes = round_up<Size>(plan.length * static_cast<Size>(c.method.bits / 8), 64);
    add_channels(plan, c);
    if (plan.switched) plan.capacity = 1 << smaller(spare_bits(c.method, c.primes), floor_log2(max_capacity));
    return plan;
  }

  /// The primes are the largest that the lanes take, of those with the roots of `prime_twos`.
  constexpr void add_channels(LoopedPlan& plan, const LoopedCandidate& c) const {
    const auto add = [&](Huge p, BinaryRoot root) {
      const Tree tree{.modulus = OddModulus::of(static_cast<Word64>(p)),
                      .root = root,
                      .top = top(c.embedded),
                      .layers = c.layers,
                      .degree = c.degree,
                      .lanes = c.method.lanes,
                      .lane_layers = c.method.lane_layers()};
      const Word64 stray = wide::residue(wide::two_to(c.method.stray_bits()), p);
      const Word64 over_pieces = wide::inverse_mod(two_to(c.layers), p);
      const auto weight = static_cast<Word64>(wide::two_to(plan.fraction_bits()) / p);
      plan.channels.push({.tree = tree,
                          .scale = wide::multiply_mod(stray, over_pieces, p),
                          .cofactor = 1,
                          .weight = weight});
    };
    if (c.primes == 0) return add(ring_.q, root_);
    for (Huge p = wide::two_to(c.method.modulus_bits()) + 1; plan.channels.size < c.primes;) {
      p -= two_to(prime_twos(c.method));
      if (wide::is_prime(p)) add(p, binary_root(p, {{{static_cast<Word64>(p), 1}}, 1}));
    }
    plan.minus_product = static_cast<Word64>(ring_.q - 1);
    for (const LoopedChannel& other : plan.channels) {
      const Word64 factor = other.tree.modulus.wide.q;
      plan.minus_product = wide::multiply_mod(plan.minus_product, factor, ring_.q);
      for (LoopedChannel& channel : plan.channels) {
        if (&channel == &other) continue;
        const auto p = static_cast<Huge>(channel.tree.modulus.wide.q);
        channel.scale = wide::multiply_mod(channel.scale, wide::inverse_mod(static_cast<Huge>(factor), p), p);
        channel.cofactor = wide::multiply_mod(channel.cofactor, factor, ring_.q);
      }
    }
  }

  const WideJob& job_;
  const WideQuotient& ring_;
  BinaryRoot root_;
  const Target& target_;
  const Request& request_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
