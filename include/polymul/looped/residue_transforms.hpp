// The looped transform between residues in [0, q) whose pieces lie one after another.
#pragma once

#include <type_traits>

#include <polymul/looped/transform.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// In an image, each group of as many pieces as there are lanes is transposed.
enum class Way : std::uint8_t { same, to_lanes, from_lanes };

/// Signed integers are read as centered residues. An image may lie on its residues if those are as wide as a
/// lane, and the pieces are constants or there is one lane.
template <class P>
class ResidueTransforms {
  using Size = std::size_t;
  using L = typename P::Lanes;
  using V = typename P::V;
  using Lane = typename P::Lane;
  static constexpr Size lanes = L::count;

 public:
  template <class To, class From>
  static void forward(const Tree& tree, const Lane* table, To* out, Lane* image, const From* a) {
    to_image(tree, table, image, a);
    leave(tree, out, image);
  }

  template <class From>
  static void to_image(const Tree& tree, const Lane* table, Lane* image, const From* a) {
    if constexpr (std::is_same_v<From, Lane> && P::stray_bits != 0) {
      if (tree.vector_layers() > 0) return LoopedTransform<P, false>::run(tree, table, image, a);
    }
    enter<Way::same>(tree, image, a);
    LoopedTransform<P, false>::run(tree, table, image, image);
  }

  template <class To>
  static void leave(const Tree& tree, To* out, const Lane* image) {
    move<Way::from_lanes>(tree, Leave(), out, image);
  }

  /// Multiplies by `scale`, which must also undo the number of pieces.
  template <class To, class From>
  static void inverse(const Tree& tree, const Lane* table, To* out, Lane* image, const From* a,
                      Word64 scale) {
    enter<Way::to_lanes>(tree, image, a);
    LoopedTransform<P, true>::run(tree, table, image, image);
    leave_scaled<Way::same>(tree, out, image, scale);
  }

  template <Way O, class From>
  static void enter(const Tree& tree, Lane* image, const From* a) {
    move<O>(tree, Enter<std::is_signed_v<From>>(), image, a);
  }

  /// Takes values within the inverse's steady bound.
  template <Way O, class To>
  static void leave_scaled(const Tree& tree, To* out, const Lane* image, Word64 scale) {
    Scale step{};
    P::precompute(tree.modulus, scale, step.parts);
    move<O>(tree, step, out, image);
  }

 private:
  template <bool Centered>
  struct Enter {
    POLYMUL_INLINE V operator()(const P& p, const V& x) const {
      return Centered ? p.from_integers(x) : from_residues(p, x);
    }
  };

  struct Leave {
    POLYMUL_INLINE V operator()(const P& p, const V& x) const {
      return p.to_integers(within_bound<steady<P::growth, false>, P::exit_bound>(p, x));
    }
  };

  struct Scale {
    POLYMUL_INLINE V operator()(const P& p, const V& x) const {
      return scaled_integers<steady<P::growth, true>>(p, x, L::splat(parts[0]), L::splat(parts[1]));
    }

    Lane parts[2];
  };

  template <Way O, class Step, class To, class From>
  static void move(const Tree& tree, const Step& given, To* to, const From* from) {
    L::run([&] {
      const P p(tree.modulus);
      const Step step = given;
      const From* in = from;
      To* const end = to + tree.length();
      if constexpr (O == Way::same || lanes == 1) {
        for (To* out = to; out != end; out += lanes, in += lanes) L::store(out, step(p, L::load(in)));
      } else {
        const Size gap = static_cast<Size>(tree.degree) * lanes;
        for (To* out = to; out != end; out += gap * lanes, in += gap * lanes) {
          Size j = 0;
          do {
            constexpr auto rows = std::make_index_sequence<lanes>();
            if constexpr (O == Way::to_lanes) transpose(p, step, out + j * lanes, lanes, in + j, gap, rows);
            if constexpr (O == Way::from_lanes) transpose(p, step, out + j, gap, in + j * lanes, lanes, rows);
          } while ((j += lanes) != gap);
        }
      }
    });
  }

  template <class Step, class To, class From, Size... Row>
  static POLYMUL_INLINE void transpose(const P& p, const Step& step, To* to, Size to_gap, const From* from,
                                       Size from_gap, std::index_sequence<Row...> /*rows*/) {
    V rows[] = {step(p, L::load(from + Row * from_gap))...};
    L::transpose(rows);
    (L::store(to + Row * to_gap, rows[Row]), ...);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
