// Brings views to a kernel, and its result to their memory. What the kernel cannot take where it lies is
// staged in scratch, in the room of one stored polynomial.
#pragma once

#include <polymul/products/kernel_choice.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Coefficients or images that lie in scratch, or behind a view.
struct Borrowed {
  const void* data_;  // NOLINT(readability-identifier-naming): the name that `Access::data` reads
};

/// A view's integers are laid out as a stored polynomial's are, but for the padding.
template <class T>
concept LikeStored = AnyView<T> && Traits<T>::stored.raw;

/// True if kernel K can read a T where it lies.
template <class K, class T>
constexpr bool reaches() {
  if constexpr (!AnyView<T>) {
    return true;
  } else if constexpr (Traits<T>::form == ViewForm::bits) {
    return K::abilities.bits;
  } else {
    return K::abilities.raw && K::abilities.unaligned && lies_as_stored<T>;
  }
}

/// Returns what kernel K takes for an operand. Only a view that it does not reach takes `room`.
template <class K, class T>
POLYMUL_INLINE decltype(auto) staged(const T& a, [[maybe_unused]] Byte* room) {
  if constexpr (!AnyView<T>) {
    return a;
  } else if constexpr (reaches<K, T>()) {
    return Borrowed{Access::data(a)};
  } else if constexpr (LikeStored<T> && K::abilities.raw) {
    constexpr std::size_t bytes = T::length * sizeof(typename T::ring::Coefficient);
    copy_padded(room, reinterpret_cast<const Byte*>(Access::data(a)), opaque(bytes), K::poly_bytes);
    return Borrowed{room};
  } else {
    read_view(*Access::unfilled_at<Poly<typename T::ring>>(room), a);
    return Borrowed{room};
  }
}

/// The way from a sum of products to an Out, which is a Poly, a view, or a Small with no limits. There may be
/// a factor on the way. Unless the kernel is `Fusing`, it gives the plain sum.
template <class K, class Out, Word64 Factor, bool Fusing>
class Delivery {
  using R = typename Out::ring;
  static constexpr ViewForm form = [] {
    if constexpr (AnyView<Out>) return is_destination<Out> ? Traits<Out>::form : ViewForm::residues;
    return std::same_as<Out, Poly<R>> ? ViewForm::residues : ViewForm::centered;
  }();
  static constexpr bool scales = Fusing && is_fused_factor(Factor, modulus_of<R>);
  /// True if the kernel's result needs no more arithmetic.
  static constexpr bool finishes =
      (Factor == 1 || scales) &&
      (form == ViewForm::bits       ? Fusing && K::abilities.bits
       : form == ViewForm::centered ? Fusing && K::abilities.centered && (LikeStored<Out> || !AnyView<Out>)
                                    : LikeStored<Out> || !AnyView<Out>);

 public:
  static constexpr Output output{.factor = scales ? Factor : 1,
                                 .centered = finishes && form == ViewForm::centered,
                                 .packed = finishes && form == ViewForm::bits};
  static constexpr bool takes_room =
      AnyView<Out> ? !(finishes && (output.packed || (K::abilities.unaligned && lies_as_stored<Out>)))
                   : !finishes && form == ViewForm::centered;

  /// Calls `write(address)`, which runs the kernel.
  template <class Given, class Write>
  static POLYMUL_INLINE void run(Given& out, [[maybe_unused]] Byte* room, const Write& write) {
    if constexpr (takes_room) {
      write(room);
      finish(out, *std::launder(reinterpret_cast<Poly<R>*>(room)));
    } else if constexpr (AnyView<Out>) {
      write(const_cast<void*>(static_cast<const void*>(Access::data(out))));
    } else {
      write(Access::data(out));
      if constexpr (!finishes) scale_by(out, out, Factor);
    }
  }

  /// Takes what the kernel has written.
  template <class Given>
  static POLYMUL_INLINE void finish(Given& out, Poly<R>& sum) {
    if constexpr (output.factor != Factor) scale_by(sum, sum, Factor);
    if constexpr (finishes && LikeStored<Out> && is_destination<Out>) {
      std::memcpy(Access::data(out), Access::data(sum), opaque(R::degree * sizeof(typename R::Coefficient)));
    } else if constexpr (!AnyView<Out> && form == ViewForm::centered) {
      copy(out, sum);
    } else {
      store_value(out, sum);
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
