// The steps of one channel of a looped plan, as a table of functions: into an image, a product, and back.
#pragma once

#include <cstring>

#include <polymul/looped/base_product.hpp>
#include <polymul/looped/finish.hpp>
#include <polymul/support/scratch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct ChannelView {
  const LoopedPlan& plan;
  const LoopedChannel& channel;
  const void* table;
};

template <class Coefficient>
struct LoopedSteps {
  /// Writes a channel's table.
  void (*fill)(const Tree& tree, void* table);
  void (*forward)(const ChannelView& view, Byte* image, const void* coefficients, const Operand& operand);
  /// Writes a·b to `total`, or adds it. `total` may be a.
  void (*multiply)(const ChannelView& view, Byte* total, const Byte* a, const Byte* b, bool adds);
  /// Overwrites `total`, and gives `count` coefficients: to `out`, or under a switched modulus to its own
  /// lanes.
  void (*inverse)(const ChannelView& view, Coefficient* out, Byte* total, std::size_t count);
  /// Gives the coefficients from those lanes of all channels. Only a switched plan needs it.
  void (*combine)(const LoopedPlan& plan, Coefficient* out, const Byte* sums, std::size_t count);
};

template <class P>
struct TransformSteps {
  using L = typename P::Lanes;
  using V = typename P::V;
  using Lane = typename P::Lane;
  static constexpr std::size_t lanes = L::count;

  static void fill(const Tree& tree, void* table) { fill_table<P>(tree, static_cast<Lane*>(table)); }

  template <class Coefficient>
  static void forward(const ChannelView& view, Byte* image, const void* coefficients,
                      const Operand& operand) {
    Lane* const x = reinterpret_cast<Lane*>(image);
    const auto* const table = static_cast<const Lane*>(view.table);
    if (view.plan.reads_as_image(operand))
      return LoopedTransform<P, false>::run(view.channel.tree, table, x,
                                            static_cast<const Lane*>(coefficients));
    const std::size_t count = smaller(view.plan.stored, view.plan.length);
    // A Small is stored centered, and so is canonical mod the lane's radix.
    if (operand.centered) {
      read(view, x, static_cast<const std::make_signed_t<Coefficient>*>(coefficients), count, operand, 0);
    } else {
      read(view, x, static_cast<const Coefficient*>(coefficients), count, operand,
           static_cast<Lane>(view.plan.modulus.q));
    }
    std::memset(x + count, 0, (view.plan.length - count) * sizeof(Lane));
    LoopedTransform<P, false>::run(view.channel.tree, table, x, x);
  }

  template <int Degree>
  static void multiply(const ChannelView& view, Byte* total, const Byte* a, const Byte* b, bool adds) {
    LoopedBase<P, Degree>::run(view.channel.tree, static_cast<const Lane*>(view.table),
                               reinterpret_cast<Lane*>(total), reinterpret_cast<const Lane*>(a),
                               reinterpret_cast<const Lane*>(b), adds);
  }

  template <class Coefficient>
  static void inverse(const ChannelView& view, Coefficient* out, Byte* total, std::size_t count) {
    Lane* const x = reinterpret_cast<Lane*>(total);
    LoopedTransform<P, true>::run(view.channel.tree, static_cast<const Lane*>(view.table), x, x);
    view.plan.switched ? write(view.channel, x, x, count) : write(view.channel, out, x, count);
  }

 private:
  /// Takes the centered value of each coefficient, which is canonical mod q. That can reach the channel's
  /// modulus only if q is switched and its coefficients are as wide as a lane.
  template <class Stored>
  static void read(const ChannelView& view, Lane* to, const Stored* from, std::size_t count,
                   const Operand& operand, Lane q) {
    const OddModulus& m = view.channel.tree.modulus;
    if (static_cast<Word64>(operand.bound) < m.wide.q) {
      convert<false>(m, to, from, count, q);
    } else if constexpr (!P::growth.closed && sizeof(Stored) == sizeof(Lane)) {
      convert<true>(m, to, from, count, q);
    }
  }

  template <bool Large, class Stored>
  static void convert(const OddModulus& m, Lane* to, const Stored* from, std::size_t count, Lane q) {
    Lane one[2] = {};
    if (Large) P::precompute(m, 1, one);
    const auto offset = static_cast<Lane>(Large ? m.wide.q - m.scaled(1, 8 * sizeof(Lane) - 1).remainder : 0);
    L::run([&] {
      const P p(m);
      const V modulus = L::splat(q), half = L::splat(static_cast<Lane>(static_cast<Lane>(q - 1) >> 1));
      const Stored* in = from;
      for (Lane *x = to, *const end = x + count; x != end; x += lanes, in += lanes) {
        const V c = L::load(in);
        const V centered =
            std::is_signed_v<Stored> ? c : L::sub(c, L::bit_and(modulus, L::negative(L::sub(half, c))));
        if constexpr (!Large) {
          L::store(x, p.from_integers(centered));
        } else if constexpr (requires { p.from_any_integers(centered); }) {
          L::store(x, p.from_any_integers(centered));
        } else {
          // Moves up by R/2 to lose the sign, reduces by a product with 1, and moves back.
          const V raised = L::add(centered, L::splat(Lane{1} << (8 * sizeof(Lane) - 1)));
          const V sum =
              p.add(p.template times<true>(raised, L::splat(one[0]), L::splat(one[1])), L::splat(offset));
          L::store(x, within_bound<P::growth.product + one_q, steady<P::growth, false>>(p, sum));
        }
      }
    });
  }

  template <class Stored>
  static void write(const LoopedChannel& channel, Stored* to, const Lane* from, std::size_t count) {
    Lane scale[2];
    P::precompute(channel.tree.modulus, channel.scale, scale);
    L::run([&] {
      const P p(channel.tree.modulus);
      const V first = L::splat(scale[0]), second = L::splat(scale[1]);
      const Lane* x = from;
      for (Stored *out = to, *const end = out + count; out != end; out += lanes, x += lanes)
        L::store(out, scaled_integers<steady<P::growth, true>>(p, L::load(x), first, second));
    });
  }
};

/// The steps of a plan with this method, whose pieces have this degree.
template <class Backend, class Coefficient, LoopedMethod M, int Degree, bool MaySwitch = true>
inline constexpr LoopedSteps<Coefficient> looped_steps = [] {
  using P = PolicyOn<LanesFor<Backend, M>, M.arithmetic>;
  using Parts = TransformSteps<P>;
  static_assert(P::modulus_bits == M.modulus_bits() && P::Lanes::count == M.lanes);
  LoopedSteps<Coefficient> steps{.fill = Parts::fill,
                                 .forward = Parts::template forward<Coefficient>,
                                 .multiply = Parts::template multiply<Degree>,
                                 .inverse = Parts::template inverse<Coefficient>,
                                 .combine = nullptr};
  if constexpr (MaySwitch) steps.combine = combine_channels<typename P::Lane, Coefficient>;
  return steps;
}();

}  // namespace polymul::detail::inline POLYMUL_ISA
