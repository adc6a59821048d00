// How a Poly or a Small holds its coefficients, and the ports through which a sweep reaches them.
#pragma once

#include <polymul/arith/constant_division.hpp>
#include <polymul/support/text.hpp>
#include <polymul/sweep/bit_strings.hpp>
#include <polymul/values/operand.hpp>
#include <polymul/values/temporary.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns a mask of all ones or all zeros in another width.
template <class Word>
POLYMUL_INLINE Word resized_mask(std::uint32_t mask) {
  return static_cast<Word>(static_cast<std::int32_t>(mask));
}

/// The value of a template argument that is an integer of any type, or `pow2(k)`.
template <auto X>
inline constexpr Huge integer_argument = [] {
  if constexpr (std::same_as<std::remove_cv_t<decltype(X)>, ModulusArgument>) {
    return X.value;
  } else {
    return Huge{X};
  }
}();

/// The storage of a Poly or a Small.
template <Polynomial T>
struct Storage {
  using R = typename T::ring;
  static constexpr Huge q = modulus_of<R>;
  static constexpr Operand limits = Traits<T>::operand;
  /// A bit stands for both 1 and -1.
  static constexpr bool holds_centered = limits.centered && !stores_bits<R>;

  /// The range of a centered coefficient.
  static constexpr Int lowest = static_cast<Int>(limits.bound == int_max ? -(q / 2) : -limits.bound),
                       highest = static_cast<Int>(smaller<Huge>(limits.bound, (q - 1) / 2));

  /// Returns the port of what is held for each coefficient. `Object` is T, or a const one.
  template <class Object>
  static POLYMUL_INLINE auto port(Object& a) {
    if constexpr (stores_bits<R>) {
      using Memory = std::remove_pointer_t<decltype(bits_of(a))>;
      return FieldPort<1, Memory, sizeof(T)>{bits_of(a)};
    } else {
      return ArrayPort<std::remove_pointer_t<decltype(Access::data(a))>, stored_length<R>>(Access::data(a));
    }
  }

  /// Returns coefficient i in [0, q).
  static POLYMUL_INLINE WordOf<R> residue(const T& a, std::size_t i) {
    if constexpr (stores_bits<R>) {
      return bit_at(bits_of(a), i);
    } else if constexpr (holds_centered) {
      return Secret<q>::lift(static_cast<WordOf<R>>(Access::data(a)[i]));
    } else {
      return Access::data(a)[i];
    }
  }

  /// Sets it, given the same.
  static POLYMUL_INLINE void set(T& a, std::size_t i, WordOf<R> c) {
    if constexpr (stores_bits<R>) {
      bits_of(a)[i >> 3] ^= static_cast<Byte>((bit_at(bits_of(a), i) ^ c) << (i & 7));
    } else if constexpr (holds_centered) {
      Access::data(a)[i] = static_cast<typename R::Centered>(Secret<q>::center(c));
    } else {
      Access::data(a)[i] = static_cast<typename R::Coefficient>(c);
    }
  }

  template <bool Centered>
  struct Reading {
    template <class W>
    POLYMUL_INLINE W operator()(const W& x) const {
      return Centered == holds_centered ? x : Centered ? centered_residue<q>(x) : lifted<q>(x);
    }
  };

  template <Huge Lowest, Huge Highest>
  struct Writing {
    template <class W>
    POLYMUL_INLINE W operator()(const W& x) const {
      if constexpr (!holds_centered) {
        return bounded_residue<q, Lowest, Highest>(x);
      } else if constexpr (Lowest >= -(q / 2) && Highest <= (q - 1) / 2) {
        return x;
      } else {
        return centered_residue<q>(bounded_residue<q, Lowest, Highest>(x));
      }
    }
  };
};

// Signed integers pass through a sweep in two's complement.

/// Gives a's coefficients in [0, q).
template <Polynomial A>
POLYMUL_INLINE auto residues_in(const A& a) {
  using S = Storage<A>;
  return converting<signed_lane_bits(S::q), typename S::template Reading<false>>(S::port(a));
}

/// Gives them in [-q/2, q/2).
template <Polynomial A>
POLYMUL_INLINE auto centered_in(const A& a) {
  using S = Storage<A>;
  return converting<signed_lane_bits(S::q), typename S::template Reading<true>>(S::port(a));
}

/// Takes integers from Lowest to Highest, and stores their residues. A Small must be known to keep its
/// limits.
template <Huge Lowest, Huge Highest, Polynomial T>
POLYMUL_INLINE auto integers_into(T& out) {
  using S = Storage<T>;
  return converting<residue_lane_bits(S::q, Lowest, Highest), typename S::template Writing<Lowest, Highest>>(
      S::port(out));
}

template <Polynomial T>
POLYMUL_INLINE auto residues_into(T& out) {
  return integers_into<0, Storage<T>::q - 1>(out);
}

template <Polynomial T>
POLYMUL_INLINE auto centered_into(T& out) {
  return integers_into<Storage<T>::lowest, Storage<T>::highest>(out);
}

/// `integers_into`, which refuses a Small that some such integers would not fit.
template <Huge Lowest, Huge Highest, Polynomial T>
POLYMUL_INLINE auto fitting_into(T& out) {
  using R = typename T::ring;
  constexpr Huge needed = smaller<Huge>(larger(-Lowest, Highest), Traits<Poly<R>>::operand.bound);
  static_assert(require<unless(Storage<T>::limits.bound >= needed,
                               "the result needs a Small with a bound of at least ", needed)>());
  static_assert(require<unless(Storage<T>::limits.weight == RingFacts<R>::degree,
                               "the result needs a Small with no limit on its weight")>());
  return integers_into<Lowest, Highest>(out);
}

/// Takes a 0 or a 1 for each coefficient of R, and sums them if that is `Wanted`.
template <class R, bool Wanted = true>
POLYMUL_INLINE auto counting([[maybe_unused]] Word64& count) {
  if constexpr (Wanted) {
    return Folding<Total, unsigned_lane_bits(R::degree)>(count);
  } else {
    return Nowhere();
  }
}

/// Returns a secret that a sweep has folded, and zeroes its place.
POLYMUL_INLINE Word64 taken(Word64& folded) {
  const Word64 value = folded;
  forget(folded);
  return value;
}

// The same, but they return all ones or zero.

POLYMUL_INLINE std::uint32_t was_zero(Word64& folded) {
  return static_cast<std::uint32_t>(zero_mask(taken(folded)));
}
POLYMUL_INLINE std::uint32_t was_at_most(Word64& count, Word64 limit) {
  return static_cast<std::uint32_t>(~sign_mask(limit - taken(count)));
}

// Work on the bits alone, such as a copy or a comparison, needs no coefficient by itself. It sweeps
// `held_length` integers.

/// The port of those, where they lie.
template <class Object>
POLYMUL_INLINE auto held_by(Object& a) {
  if constexpr (stores_bits<typename Object::ring>) {
    using Part = std::conditional_t<std::is_const_v<Object>, const std::uint16_t, std::uint16_t>;
    return ArrayPort(reinterpret_cast<Part*>(Access::data(a)));
  } else {
    return ArrayPort(Access::data(a));
  }
}

/// Gives a's coefficients as a To would hold them.
template <Polynomial To, Polynomial A>
POLYMUL_INLINE auto held_as(const A& a) {
  if constexpr (Storage<To>::holds_centered == Storage<A>::holds_centered) {
    return held_by(a);
  } else if constexpr (Storage<To>::holds_centered) {
    return centered_in(a);
  } else {
    return residues_in(a);
  }
}

/// A step that keeps its integers if the mask is all ones, and gives zeros if it is zero.
POLYMUL_INLINE auto keeping(std::uint32_t mask) {
  return [keep = opaque(static_cast<std::int32_t>(mask))](auto x) { return x & keep; };
}

/// out = a, where a is known to keep out's limits.
template <Polynomial T, Polynomial A>
void copy(T& out, const A& a) {
  if constexpr (Storage<T>::holds_centered == Storage<A>::holds_centered) {
    std::memmove(static_cast<void*>(&out), &a, sizeof out);
  } else {
    sweep<held_length<typename T::ring>>(held_by(out), Unaltered(), held_as<T>(a));
  }
}

/// Counts `with_coefficients`, whose task takes up to `beneath`.
template <class R>
constexpr std::size_t with_coefficients_bytes(Counted what, std::size_t beneath = 0) {
  return holding(what, stores_bits<R> ? 2 * stored_length<R> : 0, beneath);
}

/// Calls `task(array)` with an array of out's residues, padded as a stored polynomial is, and keeps what it
/// leaves there. Unless it `Reads` them, the array is unfilled.
template <bool Reads = true, class R, class Task, std::size_t Size = 0>
void with_coefficients(Poly<R>& out, const Task& task, [[maybe_unused]] Lent<Size> workspace = {}) {
  if constexpr (stores_bits<R>) {
    with_array<std::uint16_t, stored_length<R>, max_stack_above_product>(
        [&](std::uint16_t* array) {
          if constexpr (Reads) unpack_bits(exactly<stored_length<R>>, array, bits_of(out));
          task(array);
          sweep<stored_length<R>>(residues_into(out), Unaltered(), ArrayPort<const std::uint16_t>(array));
        },
        workspace);
  } else {
    task(Access::data(out));
  }
}

constexpr Message mismatch_refusal(Int m, Int n) {
  return unless(m == n, "the two rings must have the same degree, not ", m, " and ", n);
}

template <class A, class B>
inline constexpr bool same_degree = require<mismatch_refusal(A::ring::degree, B::ring::degree)>();

}  // namespace polymul::detail::inline POLYMUL_ISA
