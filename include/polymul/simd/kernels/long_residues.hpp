// The residues of 64-bit integers mod a q above 2^32, on lanes that multiply their lower halves.
#pragma once

#include <polymul/simd/dispatch.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <class Backend>
using LongLanes = typename Backend::template Lanes<Backend::machine(32).vector_bytes() / 8, 64>;

/// True if `reduce_long` applies.
template <class Backend, Huge Q>
concept ReducesLong = Q > two_to(32) && Q < two_to(62) && !wide::is_power_of_two(Q) &&
                      requires { &LongLanes<Backend>::mul_halves; };

/// Writes `count` residues, a multiple of the lanes. A signed x is first raised by a multiple of q, just past
/// 2^63. The quotient is estimated from the upper half. With 2^s ≤ q, it is short by less than 1 + 3·2^(32 -
/// s).
template <class Backend, Huge Q, class T>
void reduce_long(Word64* out, const T* in, std::size_t count) {
  using L = LongLanes<Backend>;
  constexpr int s = wide::floor_log2(Q);
  constexpr auto q = static_cast<Word64>(Q), reciprocal = static_cast<Word64>(wide::two_to(31 + s) / Q);
  constexpr Word64 top = Word64{1} << 63, past_top = wide::residue(-wide::two_to(63), Q);
  constexpr auto scaled_past_top = static_cast<Word64>((Huge{past_top} << (s - 1)) / Q);
  L::run([out, in, count] {
    const typename L::V modulus = L::splat(q);
    for (std::size_t i = 0; i != count; i += L::count) {
      typename L::V x = L::load(in + i);
      if constexpr (has_sign<T>) x = L::add(x, L::splat(top));
      typename L::V scaled = L::mul_halves(L::template shift_down<32>(x), L::splat(reciprocal));
      if constexpr (has_sign<T>) {
        x = L::add(x, L::splat(past_top));
        scaled = L::add(scaled, L::splat(scaled_past_top));
      }
      const typename L::V quotient = L::template shift_down<s - 1>(scaled);
      typename L::V r = L::sub(L::sub(x, L::mul_halves(quotient, modulus)),
                               L::template shift_up<32>(L::mul_halves(quotient, L::splat(q >> 32))));
      if constexpr (s < 34) r = L::subtract_if_fits(r, L::splat(2 * q));
      L::store(out + i, L::subtract_if_fits(r, modulus));
    }
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA
