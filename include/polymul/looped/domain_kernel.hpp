// The transformed domain of a wide or long ring: the looped transform, between residues in [0, q) whose
// pieces lie one after another.
#pragma once

#include <polymul/looped/residue_products.hpp>
#include <polymul/looped/residue_transforms.hpp>
#include <polymul/looped/steps.hpp>
#include <polymul/looped/tables.hpp>
#include <polymul/plan/usage.hpp>
#include <polymul/simd/sealed_scratch.hpp>
#include <polymul/support/arrays.hpp>
#include <polymul/support/budget.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A `DomainKernel`. `Domain` has the constants `ring`, `root` and `layers`.
template <class Backend, class Domain>
class LoopedDomain {
  using Size = std::size_t;
  static constexpr Huge q = Domain::ring.q;
  static constexpr LoopedSplitting splitting =
      LoopedSplitting(Domain::ring, Domain::root).keep(Domain::layers);
  static constexpr LoopedMethod method = splitting.method(target_of<Backend>);
  static constexpr Tree tree = splitting.tree(method.lanes);
  using L = LanesFor<Backend, method>;
  using P = PolicyOn<L, method.arithmetic>;
  using Transforms = ResidueTransforms<P>;
  using Lane = typename P::Lane;
  static constexpr Size n = tree.length(), stored = static_cast<Size>(padded(Domain::ring.degree)),
                        lanes = L::count, degree = static_cast<Size>(tree.degree),
                        recursion = looped_frames(Domain::ring.degree, tile_bytes(method.lanes, method.bits));
  using Coefficient = UnsignedOf<coefficient_bytes(q)>;

 public:
  static constexpr Needs needs{.extensions = method.extensions(), .cost = Int{n / lanes} * method.butterfly};

  static constexpr bool takes_views = false;

  static constexpr bool sums_at_once(Size /*count*/) { return true; }
  static constexpr bool multiplies_rows(Order /*order*/, Size /*column_count*/) { return false; }

  template <Counted What, Passing = Passing{}>
  static constexpr Size transform_bytes() {
    return counted(What, in_place ? 0 : n * sizeof(Lane), looped_stack(recursion));
  }
  template <Counted What, Size Count = 1, Passing = Passing{}>
  static constexpr Size sum_bytes() {
    return counted(What, Count == 1 && degree == 1 ? 0 : 3 * part.length() * sizeof(Lane),
                   looped_stack(recursion));
  }

  template <Passing In, bool Wipes, Size Room>
  static void forward(void* pieces, const void* coefficients, Lent<Room> workspace) {
    auto* const out = static_cast<Coefficient*>(pieces);
    const auto* const a =
        static_cast<const std::conditional_t<In.has_sign, std::make_signed_t<Coefficient>, Coefficient>*>(
            coefficients);
    with_image<Wipes>(out, workspace, [&](Lane* x) { Transforms::forward(tree, table(), out, x, a); });
  }

  template <Passing, bool Wipes, Size Room>
  static void inverse(void* coefficients, const void* pieces, Lent<Room> workspace) {
    constexpr Word64 over_pieces = wide::inverse_mod(two_to(tree.layers), q);
    auto* const out = static_cast<Coefficient*>(coefficients);
    with_image<Wipes>(out, workspace, [&](Lane* x) {
      Transforms::inverse(tree, table(), out, x, residues(pieces), over_pieces);
    });
  }

  /// Needs pieces of at most `max_looped_piece`.
  template <Size Count, Passing, bool Wipes, class GetA, class GetB, class Addend, Size Room = 0>
  static void sum(void* pieces, [[maybe_unused]] Size count, const GetA& a, const GetB& b, Addend addend,
                  [[maybe_unused]] Lent<Room> workspace = {}) {
    if constexpr (has_budget) require_stack<sum_bytes<stack_with<Room>, Count>()>();
    auto* const out = static_cast<Coefficient*>(pieces);
    if constexpr (Count == 1 && degree == 1) {
      with_scratch<0, Wipes>(Lent<0>{}, [&](Byte* /*scratch*/, Depth& depth) {
        ResidueProducts<Backend, q, method>::multiply(out, residues(a(0)), residues(b(0)), addend, n);
        depth.reach(Depth::here(looped_frames(1, 0)));
      });
    } else {
      sum_in_parts<Wipes>(out, count, a, b, addend, workspace);
    }
    pad(out);
  }

 private:
  /// Undoes a product's stray factor.
  static constexpr Word64 radix = wide::residue(wide::two_to(method.stray_bits()), q);

  static const Coefficient* residues(const void* at) { return static_cast<const Coefficient*>(at); }

  /// A sum takes a few pieces at a time, so that their images stay in the first-level cache. It needs
  /// enough to transpose a square of vectors.
  static constexpr int part_layers = smaller(tree.layers, larger(degree > 2 ? 6 : 8, method.least_layers()));
  static_assert(degree > max_looped_piece || (Size{1} << part_layers) >= lanes * lanes);
  static constexpr Tree part{.modulus = tree.modulus,
                             .root = tree.root,
                             .top = tree.top,
                             .layers = part_layers,
                             .degree = tree.degree,
                             .lanes = tree.lanes,
                             .lane_layers = tree.lane_layers};
  /// True if every move can be made in place.
  static constexpr bool in_place = std::is_same_v<Lane, Coefficient> && (degree == 1 || lanes == 1);

  template <bool Wipes, class GetA, class GetB, class Addend, Size Room>
  static void sum_in_parts(Coefficient* out, Size count, const GetA& a, const GetB& b, Addend addend,
                           Lent<Room> workspace) {
    constexpr bool adds = !std::is_null_pointer_v<Addend>;
    constexpr Size length = part.length();
    // Constants multiply alike in any order.
    constexpr Way in = degree > 1 ? Way::to_lanes : Way::same,
                  back = degree > 1 ? Way::from_lanes : Way::same;
    with_scratch<3 * length * sizeof(Lane), Wipes>(workspace, [&](Byte* scratch, Depth& depth) {
      Lane *const x = reinterpret_cast<Lane*>(scratch), *const y = x + length, *const total = y + length;
      // Moved so that a part finds its own weights.
      const Lane* weights = table() + (tree.weights_at() - part.weights_at());
      if (count == 0) std::memset(total, 0, length * sizeof(Lane));
      for (Size at = 0; at != n; at += opaque(length), weights += degree > 1 ? 2 * part.pieces() : 0) {
        for (Size i = 0; i < count; ++i) {
          Transforms::template enter<in>(part, x, residues(a(i)) + at);
          Transforms::template enter<in>(part, y, residues(b(i)) + at);
          LoopedBase<P, tree.degree>::run(part, weights, total, x, y, i > 0);
        }
        Coefficient* const to = adds ? reinterpret_cast<Coefficient*>(x) : out + at;
        Transforms::template leave_scaled<back>(part, to, total, radix);
        if constexpr (adds)
          ResidueProducts<Backend, q, method>::add(out + at, to, residues(addend) + at, length);
      }
      depth.reach(Depth::here(recursion));
    });
  }

  static const Lane* table() {
    return static_cast<const Lane*>(
        looped_table<tree, tree.table_lanes() * sizeof(Lane), TransformSteps<P>::fill>());
  }

  static void pad(Coefficient* out) { clear_elements(out + n, stored - n); }

  /// Calls `task` with room for an image, which may be `out` itself.
  template <bool Wipes, Size Room, class Task>
  static void with_image(Coefficient* out, Lent<Room> workspace, const Task& task) {
    if constexpr (has_budget) require_stack<transform_bytes<stack_with<Room>>()>();
    with_scratch<in_place ? 0 : n * sizeof(Lane), Wipes>(workspace, [&](Byte* scratch, Depth& depth) {
      task(static_cast<Lane*>(in_place ? static_cast<void*>(out) : scratch));
      depth.reach(Depth::here(recursion));
    });
    pad(out);
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
