// Gives any kernel for a ring mod 2 the strings of bits that such a ring's elements are stored as.
#pragma once

#include <polymul/plan/usage.hpp>
#include <polymul/support/arrays.hpp>
#include <polymul/support/scratch.hpp>
#include <polymul/sweep/bit_strings.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A `ProductKernel`. It reads N bits at any address. It writes a stored string, or if the result is
/// `packed`, only the bytes that those take. Unless K has that ability itself, each passes through a room at
/// the start of the scratch.
template <class K, int N>
class OnBits : public K {
  using Size = std::size_t;
  static constexpr bool native = K::abilities.bits;
  static constexpr Size n = N, bytes = (n + 7) / 8, length = static_cast<Size>(padded(N)),
                        room = native ? 0 : round_up(2 * length, scratch_alignment),
                        conversion = native ? 0 : 1024;

  template <Input In>
  static constexpr Input inner{.side = In.side,
                               .operand = {In.operand.bound, In.operand.weight, In.operand.centered},
                               .use = In.use,
                               .weighted = In.weighted,
                               .packed = native};
  template <Output Out>
  static constexpr Output inner_output{.factor = Out.factor, .packed = native};

  static constexpr Size rooms(Use left, Use right, Size count) {
    return larger<Size>((left == Use::once ? count : 0) + (right == Use::once ? count : 0), 1);
  }

 public:
  static constexpr Abilities abilities{.bits = true};
  static constexpr Size poly_bytes = round_up(bit_string_bytes(n), scratch_alignment),
                        spare_bytes = room + K::spare_bytes;

  static constexpr Size sum_bytes(Use left, Use right, Size count) {
    return rooms(left, right, count) * room + K::sum_bytes(left, right, count);
  }

  template <Input L, Input R, int Count, Output Out>
  static constexpr Clean clean() {
    return {};
  }

  template <Input In>
  static void transform(Depth& depth, Byte* images, const void* coefficients, Byte* scratch) {
    Byte* next = scratch;
    K::template transform<inner<In>>(depth, images, given<In, true>(coefficients, next), scratch + room);
  }

  template <Input L, Input R, int Count, Output Out, bool Erases>
  static void sum(Depth& depth, void* out, const void* const* left, const void* const* right, Byte* scratch) {
    const void *x[static_cast<unsigned>(Count)], *y[static_cast<unsigned>(Count)];
    Byte* next = scratch;
    for (int i = 0; i < Count; ++i) x[i] = given<L>(left[i], next), y[i] = given<R>(right[i], next);
    K::template sum<inner<L>, inner<R>, Count, inner_output<Out>, false>(
        depth, native ? out : scratch, x, y, scratch + rooms(L.use, R.use, Count) * room);
    deliver<Out.packed>(out, scratch);
  }

  template <Input L, Input R>
  static void accumulate(Depth& depth, Byte* sums, const void* left, const void* right, Byte* scratch) {
    Byte* next = scratch;
    const void *const x = given<L>(left, next), *const y = given<R>(right, next);
    K::template accumulate<inner<L>, inner<R>>(depth, sums, x, y, next);
  }

  static void settle(Depth& depth, void* out, Byte* sums, Byte* scratch) {
    if constexpr (native) {
      K::template settle<inner_output<Output{}>>(depth, out, sums, scratch);
    } else {
      K::settle(depth, scratch, sums, scratch + room);
    }
    deliver<false>(out, scratch);
  }

  template <Input In>
  static constexpr Size transform_frames() {
    return larger(K::template transform_frames<inner<In>>(), conversion);
  }
  template <Input L, Input R, int Count, Output Out>
  static constexpr Size sum_frames() {
    return larger(K::template sum_frames<inner<L>, inner<R>, Count, inner_output<Out>>(), conversion);
  }

 private:
  /// Returns what K takes for an operand, which may use up the `next` room. Images need none.
  template <Input In, bool IsString = In.use == Use::once>
  static POLYMUL_INLINE const void* given(const void* operand, [[maybe_unused]] Byte*& next) {
    if constexpr (native || !IsString) {
      return operand;
    } else {
      auto* const coefficients = new (next) std::uint16_t[length];
      unpack_bits<In.operand.centered, length>(exactly<n>, coefficients, static_cast<const Byte*>(operand));
      next += room;
      return coefficients;
    }
  }

  template <bool Exact>
  static POLYMUL_INLINE void deliver(void* out, [[maybe_unused]] const Byte* result) {
    auto* const string = static_cast<Byte*>(out);
    if constexpr (!native) pack_bits(exactly<n>, string, reinterpret_cast<const std::uint16_t*>(result));
    if constexpr (!Exact) clear_elements(string + bytes, bit_string_bytes(n) - bytes);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
