// Makes a `DomainKernel` of a recorded splitting.
#pragma once

#include <polymul/recorded/compiled.hpp>
#include <polymul/recorded/domain_programs.hpp>
#include <polymul/simd/sealed_scratch.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// `Source` has the constants `ring` and `splitting`.
template <class Backend, class Source>
struct DomainPlanned {
  static constexpr Plan plan = domain_plan(Source::ring, Source::splitting, target_of<Backend>);
  template <int Which>
  static constexpr Layout layout = domain_layout(plan, Which);
};

/// The back end's lanes must divide the degree.
template <class Backend, class Source>
class RecordedDomain {
  using Planned = DomainPlanned<Backend, Source>;
  static constexpr const Layout& layout = Planned::template layout<of_transforms>;
  static constexpr const Machine& machine = Planned::plan.machine;

 public:
  using Size = std::size_t;

  static constexpr Needs needs{.only_routines = true, .cost = domain_cost(layout)};
  static constexpr bool takes_views =
      machine.takes_any_address() && machine.lane_bytes() == coefficient_bytes(Source::ring.q);

  template <Passing P, bool Wipes, Size Room>
  static void forward(void* out, const void* in, Lent<Room> workspace) {
    transform<Wipes, Code<&DomainPrograms::forward, declared(P, Wipes)>>(out, in, workspace);
  }

  template <Passing P, bool Wipes, Size Room>
  static void inverse(void* out, const void* in, Lent<Room> workspace) {
    transform<Wipes, Code<&DomainPrograms::inverse, declared(P, Wipes)>>(out, in, workspace);
  }

  template <Counted What, Passing P>
  static constexpr Size transform_bytes() {
    return larger(bytes_of_code<What, Code<&DomainPrograms::forward, P>>(),
                  bytes_of_code<What, Code<&DomainPrograms::inverse, P>>());
  }

  template <Counted What, Size Count, Passing P>
  static constexpr Size sum_bytes() {
    Size most = larger(bytes_of_code<What, Code<&DomainPrograms::sum, int{Count}, false, P>>(),
                       bytes_of_code<What, Code<&DomainPrograms::sum, 1, true, P>>());
    if constexpr (Count > 1 && multiplies_rows(Order::stored, Count))
      most = larger(most, bytes_of_code<What, Code<&DomainPrograms::row, Order::stored, int{Count}, P>>());
    if constexpr (Count > 1 && multiplies_rows(Order::lazy, Count))
      most = larger(most, bytes_of_code<What, Code<&DomainPrograms::row, Order::lazy, int{Count}, P>>());
    return may_spoil<P> ? holding(What, stored_bytes, most) : most;
  }

  template <Counted What, Passing P>
  static constexpr Size inversion_bytes() {
    return bytes_of_code<What, Code<&DomainPrograms::quotients, P>>();
  }

  static constexpr bool sums_at_once(Size count) {
    return count >= 1 && count <= static_cast<Size>(PieceProducts(layout).largest_sum());
  }

  template <Size Count, Passing P, bool Wipes, class GetA, class GetB, class Addend>
  static POLYMUL_INLINE void sum(void* out, Size /*count*/, const GetA& a, const GetB& b, Addend addend) {
    const void *left[Count], *right[Count];
    for (Size i = 0; i < Count; ++i) left[i] = a(i), right[i] = b(i);
    sum_terms<Count, !std::is_null_pointer_v<Addend>, P, Wipes>(out, left, right, addend);
  }

  static constexpr bool multiplies_rows(Order order, Size column_count) {
    return column_count <= max_group && programs.has_rows(order, static_cast<int>(column_count));
  }

  /// For each row, writes Σ entry(j)·vector(j) to `out`, where `each_row(task)` calls `task(out, entry)`. The
  /// entries are pieces. The vector is read first.
  template <Order O, Size Count, Passing P, bool Wipes, class EachRow, class Vector>
  static void multiply_rows(const EachRow& each_row, const Vector& vector) {
    using Row = Code<&DomainPrograms::row, O, int{Count}, declared(P, Wipes)>;
    run<Wipes, Row>(Lent<0>{}, [&](Byte* scratch, Depth& depth) {
      const void* terms[Count];
      for (Size j = 0; j < Count; ++j) terms[j] = vector(j);
      Code<&DomainPrograms::shared_vector, O, int{Count}, declared(P, Wipes)>::run(
          depth, {.right = terms, .scratch = scratch});
      each_row([&](void* out, const auto& entry) {
        bool spoils = false;
        for (Size j = 0; j < Count; ++j)
          terms[j] = entry(j), spoils = spoils || would_spoil<P>(out, terms[j]);
        apart<O == Order::stored && may_spoil<P>, Wipes>(
            spoils, out, [&](void* to) { Row::run(depth, {.out = to, .left = terms, .scratch = scratch}); });
      });
    });
  }

  /// Writes the pieces' inverses, or zeros. Returns all ones in the first case.
  template <Passing P, Size Room>
  static std::uint32_t invert(void* out, const void* in, Lent<Room> workspace) {
    using Quotients = Code<&DomainPrograms::quotients, P>;
    using Lane = std::make_unsigned_t<LaneOf<machine.bits>>;
    // These are plain numbers, so that no part of the planner is left in the program.
    constexpr auto proof_at = PieceInverses(layout).proof_at(),
                   inverses_at = PieceInverses(layout).inverses_at();
    constexpr int inverse_lanes = PieceInverses(layout).inverse_lanes();
    std::uint32_t good = 0;
    run<true, Quotients>(workspace, [&](Byte* scratch, Depth& depth) {
      Code<&DomainPrograms::norms, P>::run(depth, {.left = &in, .scratch = scratch});
      const auto* const proof = reinterpret_cast<const Lane*>(scratch + proof_at);
      auto* const inverses = reinterpret_cast<Lane*>(scratch + inverses_at);
      Lane difference = 0;
      for (int i = 0; i < fixed<machine.lanes>; ++i)
        difference |= static_cast<Lane>(load_element(proof + i) ^ 1U);
      good = zero_mask(std::uint32_t{difference});
      for (int i = 0; i < inverse_lanes; ++i)
        store_element(inverses + i, static_cast<Lane>(load_element(inverses + i) & good));
      Quotients::run(depth, {.out = out, .scratch = scratch});
    });
    return good;
  }

 private:
  static constexpr DomainPrograms programs{layout, Planned::template layout<of_moves>};
  static constexpr Size length = static_cast<Size>(Source::ring.degree * coefficient_bytes(Source::ring.q)),
                        stored_bytes = static_cast<Size>(padded(Source::ring.degree) *
                                                         coefficient_bytes(Source::ring.q));

  static constexpr Passing declared(Passing p, bool has_secrets) {
    return {p.has_sign, p.raw, p.centers, !has_secrets && machine.leaky_product != 0};
  }

  template <auto Make, auto... Arguments>
  struct Made {
    static constexpr Program program = (programs.*Make)(Arguments...);
  };
  template <auto Make, auto... Arguments>
  using Code = Compiled<Backend, Planned, Made<Make, Arguments...>>;

  /// The frames are costly to find.
  template <Counted What, class Calls>
  static constexpr Size bytes_of_code() {
    if constexpr (What != Counted::scratch) return counted(What, Calls::scratch_bytes, Calls::frames());
    return counted(What, Calls::scratch_bytes, 0);
  }

  template <bool Wipes, class Calls, Size Room, class Work, class Spared = AlwaysClean<>>
  static POLYMUL_INLINE void run(Lent<Room> workspace, const Work& work, Spared clean = {}) {
    if constexpr (has_budget) require_stack<bytes_of_code<stack_with<Room>, Calls>()>();
    with_scratch<Calls::scratch_bytes, Wipes>(workspace, work, clean);
  }

  /// A transform of one pass cannot work in place, but has no other use for its image, so a copy goes there.
  template <bool Wipes, class Calls, Size Room>
  static POLYMUL_INLINE void transform(void* out, const void* in, Lent<Room> workspace) {
    constexpr bool single_pass = orders_in_passing(layout) && group_stages(layout, Side::left).size == 1;
    constexpr auto used = static_cast<Size>(Calls::recorded.overwritten_from(0));
    const bool copies = single_pass && overlap(out, length, in, length);
    run<Wipes, Calls>(
        workspace,
        [&](Byte* scratch, Depth& depth) {
          const void* const from = copies ? std::memcpy(scratch, in, length) : in;
          Calls::run(depth, {.out = out, .left = &from, .scratch = scratch});
        },
        Clean{copies ? larger(used, length) : used, wiped_size(Calls::scratch_bytes)});
  }

  static constexpr bool works_in_place = PieceProducts(layout).works_in_place();
  /// Only views can overlap in part.
  template <Passing P>
  static constexpr bool may_spoil = P.raw || !works_in_place;

  /// True if a product's result could overwrite this operand before it is read.
  template <Passing P>
  static POLYMUL_INLINE bool would_spoil(const void* out, const void* in) {
    return may_spoil<P> && (out == in ? !works_in_place : overlap(out, length, in, length));
  }

  /// Calls `write(out)`, or if that `spoils` an operand, has it write elsewhere first.
  template <bool MaySpoil, bool Wipes, class Write>
  static POLYMUL_INLINE void apart([[maybe_unused]] bool spoils, void* out, const Write& write) {
    if constexpr (MaySpoil) {
      if (spoils)
        return with_scratch<stored_bytes, Wipes>(
            Lent<0>{}, [&](Byte* result) { write(result), std::memcpy(out, result, stored_bytes); });
    }
    write(out);
  }

  template <Size Count, bool Adds, Passing P, bool Wipes>
  static void sum_terms(void* out, const void* const* left, const void* const* right, const void* addend) {
    using Sum = Code<&DomainPrograms::sum, int{Count}, Adds, declared(P, Wipes)>;
    if constexpr (has_budget) require_stack<Sum::frames() + (may_spoil<P> ? stored_bytes : 0)>();
    bool spoils = Adds && would_spoil<P>(out, addend);
    for (Size i = 0; i < Count; ++i)
      spoils = spoils || would_spoil<P>(out, left[i]) || would_spoil<P>(out, right[i]);
    apart<may_spoil<P>, Wipes>(spoils, out, [&](void* to) {
      run<Wipes, Sum>(Lent<0>{}, [&](Byte* /*scratch*/, Depth& depth) {
        Sum::run(
            depth,
            {.out = to, .left = left, .right = right, .sums = static_cast<Byte*>(const_cast<void*>(addend))});
      });
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
