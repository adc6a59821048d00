// Inversion mod 2 and mod 3, by division steps on planes of bits.
//
// A first pass takes the steps on f and g, and notes each decision. A second repeats those on the cofactors.
// So only one pair of polynomials is in the registers at a time. Each pass has phases, since f and g lose a
// coefficient that matters with every step of the second half, and the cofactors gain one in the first.
#pragma once

#include <polymul/invert/bit_planes.hpp>
#include <polymul/invert/steps.hpp>
#include <polymul/simd/sealed.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// For a modulus of 2 or 3.
template <class Backend, class R>
class Bitsliced {
 public:
  template <Counted What>
  static constexpr std::size_t bytes() {
    return holding(What, sizeof(Bitsliced), counted(What, 0, sweep_frames + 2 * most_local));
  }

  /// out = 1/a, or zero. Returns all ones if there is an inverse.
  template <std::size_t Size>
  static std::uint32_t invert(Poly<R>& out, const Poly<R>& a, Lent<Size> workspace) {
    return with_scratch<sizeof(Bitsliced)>(
        workspace, [&](Byte* scratch) { return (new (scratch) Bitsliced)->run(out, a); });
  }

 private:
  static constexpr std::size_t n = R::degree, steps = 2 * n - 1;
  /// Longer vectors would mostly hold padding.
  static constexpr std::size_t lanes = smaller<std::size_t>(Words<typename Backend::Unit, 32>::count, 8),
                               vectors = divide_up(n + 1, 32 * lanes);
  /// Slicing again for a phase costs as much as some tens of steps.
  static constexpr std::size_t phases =
      larger<std::size_t>(smaller<std::size_t>(smaller(vectors, n / 200), 3), 1);

  /// Phase 1 has the shortest polynomials.
  template <std::size_t Phase>
  using Planes = BitPlanes<R::modulus, lanes, divide_up(Phase* vectors, phases)>;
  using Vector = typename Planes<1>::Vector;
  static constexpr std::size_t places = Planes<phases>::places, most_local = 512;

  std::uint32_t run(Poly<R>& out, const Poly<R>& a) {
    clear_elements(terms_, 2);
    for_each_reversed_term<R>(
        [&](std::size_t i, std::uint32_t c) { terms_[0][i] = static_cast<std::uint16_t>(c); });
    for (std::size_t i = 0; i < n; ++i)
      terms_[1][i] = static_cast<std::uint16_t>(Storage<Poly<R>>::residue(a, n - 1 - i));
    delta_ = 1;
    decide<phases>(0);
    good_ = zero_mask(delta_);

    // The cofactors are stored from x^n down, which is the order of the result.
    clear_elements(terms_, 2);
    terms_[1][places - 1] = 1;
    repeat<1>(0);
    sweep<n>(Storage<Poly<R>>::port(out), Unaltered(),
             ArrayPort<const std::uint16_t>(terms_[0] + (places - 1 - n)));
    return good_;
  }

  /// Calls `task(planes)` with the polynomials that start at a place of `terms_`. Short ones are local, so
  /// that they can stay in registers.
  template <std::size_t Phase, class Task>
  POLYMUL_INLINE void with_planes(std::size_t start, const Task& task) {
    sealed<typename Backend::Frame>([&]() POLYMUL_INLINE_LAMBDA {
      Planes<Phase>& kept = *new (room_) Planes<Phase>;
      for (std::size_t which = 0; which < 2; ++which) kept.read(which, terms_[which] + start);
      if constexpr (sizeof kept <= most_local && lanes > 1) {
        Planes<Phase> local = kept;
        task(local);
        kept = local;
      } else {
        task(kept);
      }
      for (std::size_t which = 0; which < 2; ++which)
        kept.write(which, terms_[which] + start, negated_, kept_);
    });
  }

  /// A step needs only as many coefficients of f and g as there are steps left.
  template <std::size_t Phase>
  void decide(std::size_t first) {
    std::size_t end = steps;
    if constexpr (Phase > 1) end = steps - Planes<Phase - 1>::places;
    negated_ = 0, kept_ = ~std::uint32_t{0};
    with_planes<Phase>(0, [=, this](Planes<Phase>& fg) POLYMUL_INLINE_LAMBDA {
      Vector delta = Vector{} + delta_;
      for (StepDecision<std::int8_t>*note = notes_ + first, *const stop = notes_ + end; note != stop;
           ++note) {
        StepDecision<Vector> decision;
        fg.decide(decision, delta);
        note->eliminates = static_cast<std::int8_t>(decision.eliminates[0]);
        note->exchanges = static_cast<std::int8_t>(decision.exchanges[0]);
        if constexpr (R::modulus == 3) note->adds = static_cast<std::int8_t>(decision.adds[0]);
        fg.template step<1>(decision);
      }
      delta_ = delta[0], f0_negative_ = fg.top_is_negative();
    });
    if constexpr (Phase > 1) decide<Phase - 1>(end);
  }

  /// After so many steps, the cofactors have one more coefficient.
  template <std::size_t Phase>
  void repeat(std::size_t first) {
    const std::size_t end = Phase == phases ? steps : Planes<Phase>::places - 1;
    if constexpr (Phase == phases) negated_ = f0_negative_, kept_ = good_;
    with_planes<Phase>(places - Planes<Phase>::places, [=, this](Planes<Phase>& vr) POLYMUL_INLINE_LAMBDA {
      const auto spread = [](Vector& mask, std::int8_t note) POLYMUL_INLINE_LAMBDA {
        if constexpr (lanes == 1)
          mask[0] = static_cast<std::uint32_t>(+note);
        else
          mask = Vector(typename LanesOf<std::int8_t, 4 * lanes>::Type{} + note);
      };
      for (const StepDecision<std::int8_t>*note = notes_ + first, *const stop = notes_ + end; note != stop;
           ++note) {
        StepDecision<Vector> decision{};
        spread(decision.eliminates, note->eliminates), spread(decision.exchanges, note->exchanges);
        if constexpr (R::modulus == 3) spread(decision.adds, note->adds);
        vr.template step<0>(decision);
      }
    });
    if constexpr (Phase < phases) repeat<Phase + 1>(end);
  }

  alignas(32) Byte room_[sizeof(Planes<phases>)];
  std::uint16_t terms_[2][places];
  StepDecision<std::int8_t> notes_[steps];
  std::uint32_t delta_, good_, f0_negative_;
  std::uint32_t negated_, kept_;  ///< For the way from the planes back to `terms_`.
};

}  // namespace polymul::detail::inline POLYMUL_ISA
