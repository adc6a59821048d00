// The one loop over coefficients. A sweep loads integers from some ports, takes a step on them, and stores
// the result in another, all in the back end's own vectors.
//
//   const auto sum = [](auto x, auto y) { return sum_mod<q>(x, y); };
//   sweep<n>(residues_into(out), sum, residues_in(a), residues_in(b));
//
// The step gets `Words`, in the narrowest lanes that suit every port. It must be right in wider ones too.
// One that says that it `multiplies` gets lanes whose product is one instruction.
#pragma once

#include <polymul/simd/sealed.hpp>
#include <polymul/support/arrays.hpp>
#include <polymul/sweep/field_ports.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class On, int Bits, class Count, class... Ports>
struct SweepPace {
  using Backend = On;
  using W = Words<typename Backend::Unit, largest({Bits, Ports::bits...})>;
  static constexpr Demands demands = (Ports::template demands<Backend> | ...);
  /// Rounds may be longer than the padding is, if they are known to come out even.
  static constexpr bool is_even = requires { requires Count::value % (2 * storage_multiple) == 0; };
  static constexpr std::size_t longest =
      is_even && demands.overhang == 0 && W::count > 2 ? 2 * storage_multiple : storage_multiple;
  /// The integers of one round, which has a few vectors.
  static constexpr std::size_t block =
      smaller(longest, larger(demands.group, W::count* Backend::Unit::round));
  /// So many vectors are loaded and worked on before the first of them is stored. A load after a store would
  /// have to wait until it is known to be from elsewhere.
  static constexpr std::size_t together = smaller(Backend::Unit::together, block / W::count);
  /// So many must remain for a round to stay within the memory.
  static constexpr std::size_t margin = block + demands.overhang;
};

/// Returns a step's result, with zeros where `live` has them.
template <class W>
POLYMUL_INLINE W only_where(const W& live, const W& x) {
  return x & live;
}
template <class W, class A, class B>
POLYMUL_INLINE Two<A, B> only_where(const W& live, const Two<A, B>& x) {
  return {only_where(live, x.first), only_where(live, x.second)};
}

/// Takes one block. If it is `Partial`, only `left` of its integers may count.
template <class Pace, bool Partial, class Step, class Out, class... In>
POLYMUL_INLINE __attribute__((flatten)) void sweep_block([[maybe_unused]] std::size_t left, const Step& step,
                                                         Out& out, In&... in) {
  using W = typename Pace::W;
  (in.fetch(), ...);
#pragma GCC unroll 16
  for (std::size_t first = 0; first < Pace::block; first += Pace::together * W::count) {
    decltype(step(in.get(0)...)) results[Pace::together];
#pragma GCC unroll 8
    for (std::size_t j = 0, k = first; j < Pace::together; ++j, k += W::count) {
      results[j] = step(in.get(k)...);
      if constexpr (Partial) results[j] = only_where(sign_of(lane_numbers<W>() + k - left), results[j]);
    }
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Pace::together; ++j) out.put(first + j * W::count, results[j]);
  }
  (in.advance(), ...), out.advance();
}

template <class Pace, class Step, class Out, class... In>
POLYMUL_INLINE void sweep_rest(std::size_t left, const Step& step, Out& out, typename Out::Rest&& out_rest,
                               In&... in, typename In::Rest&&... in_rests) {
  out.divert(out_rest, left), (in.divert(in_rests, left), ...);
  for (std::size_t done = 0; done < left; done += Pace::block)
    sweep_block<Pace, true>(left - done, step, out, in...);
  out.restore(out_rest, left);
}

/// A count that is a multiple of `storage_multiple`.
struct WholeBlocks {
  std::size_t count;

  constexpr operator std::size_t() const { return count; }  // NOLINT(google-explicit-constructor)
};

/// `Count` is std::size_t, a constant of it, or `WholeBlocks`.
template <class Pace, class Count, class Step, class Out, class... In>
POLYMUL_INLINE void sweep_cursors(Count count, Step step, Out out, In... in) {
  constexpr std::size_t block = Pace::block;
  const std::size_t whole = count < Pace::margin ? 0 : (count - Pace::margin + block) & ~(block - 1);
  for (std::size_t done = 0; done != whole; done += block) sweep_block<Pace, false>(block, step, out, in...);
  constexpr bool may_remain = [] {
    if constexpr (requires { Count::value; }) return Count::value % block != 0 || Pace::margin != block;
    return !std::is_same_v<Count, WholeBlocks> || Pace::margin != block;
  }();
  if constexpr (may_remain) {
    if (whole != count)
      sweep_rest<Pace, Step, Out, In...>(count - whole, step, out, {}, in..., typename In::Rest{}...);
  }
  out.close((count + block - 1) & ~(block - 1));
}

/// Sweeps `count` integers, within work that is `vectorized` for this back end. The lanes have at least
/// `Bits`. The step may see other values past the end, and its results there are dropped. It goes upwards,
/// and reads a block of at most twice `storage_multiple` integers before it writes one.
template <class Backend, int Bits = 16, class Count, class Out, class Step, class... In>
POLYMUL_INLINE void sweep_on(Count count, const Out& out, const Step& step, const In&... in) {
  constexpr bool multiplies = requires { requires Step::multiplies; };
  using Pace =
      SweepPace<Backend, larger(Bits, multiplies ? Backend::Unit::product_bits : 16), Count, Out, In...>;
  sweep_cursors<Pace>(count, step, typename Out::template Cursor<Pace>(out),
                      typename In::template Cursor<Pace>(in)...);
}

/// The same on the best back end, sealed.
template <int Bits = 16, class Count, class Out, class Step, class... In>
void sweep_count(Count count, const Out& out, const Step& step, const In&... in) {
  vectorized([&]<class Backend>(Backend)
                 POLYMUL_INLINE_LAMBDA { sweep_on<Backend, Bits>(count, out, step, in...); });
}

template <std::size_t N>
inline constexpr std::integral_constant<std::size_t, N> exactly{};

/// The same for N integers.
template <std::size_t N, int Bits = 16, class Out, class Step, class... In>
POLYMUL_INLINE void sweep(const Out& out, const Step& step, const In&... in) {
  sweep_count<Bits>(exactly<N>, out, step, in...);
}

// The commonest steps.

struct Unaltered {
  template <class W>
  POLYMUL_INLINE W operator()(const W& x) const {
    return x;
  }
};

template <Huge Q, bool Subtracts = false>
struct SumMod {
  template <class W>
  POLYMUL_INLINE W operator()(const W& a, const W& b) const {
    return Subtracts ? difference_mod<Q>(a, b) : sum_mod<Q>(a, b);
  }
};

/// out = a ± b, on residues mod Q.
template <Huge Q, bool Subtracts = false, class Count, class T>
POLYMUL_INLINE void add_residues(Count count, T* out, const std::type_identity_t<T>* a,
                                 const std::type_identity_t<T>* b) {
  sweep_count(count, ArrayPort(out), SumMod<Q, Subtracts>(), ArrayPort(a), ArrayPort(b));
}

}  // namespace polymul::detail::inline POLYMUL_ISA
