// Arithmetic on the pieces of a transformed element. `Ntt` is its public face.
#pragma once

#include <polymul/looped/domain_kernel.hpp>
#include <polymul/products/entries.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/recorded/domain_kernel.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Names any residue of R's modulus, also by a negative number.
template <class R>
using RootOf = std::conditional_t<(modulus_of<R> > int_max), Huge, Int>;

template <class R>
using SplittingOf = std::conditional_t<is_recorded<R>, Splitting, LoopedSplitting>;

/// The back end that runs a recorded domain of R, where `Backend` is chosen.
template <class R, class Backend>
using DomainBackend =
    std::conditional_t<RingFacts<R>::degree % Backend::machine(domain_bits(modulus_of<R>)).lanes == 0,
                       Backend, typename Backend::Scalar>;

/// How a T's integers are read and written.
template <class T>
inline constexpr Passing passing_of{};
template <class R, std::int64_t Bound, std::size_t Weight>
inline constexpr Passing passing_of<Small<R, Bound, Weight>>{.has_sign = true};
template <class Of, class T, ViewForm F>
inline constexpr Passing passing_of<View<Of, T, F>>{
    .has_sign = has_sign<T>, .raw = true, .centers = F == ViewForm::centered};

/// Coefficients and pieces are each given as a value or as a view. A Poly may hold pieces.
template <class R, RootOf<R> Root, int Layers>
struct Pieces {
  using P = Poly<R>;

  static constexpr const auto& ring = RingFacts<R>::quotient;
  static constexpr RootOf<R> root = Root;
  static constexpr int layers = Layers;
  static constexpr SplittingOf<R> splitting = SplittingOf<R>(ring, Root).keep(Layers);
  static constexpr bool valid = splitting.refusal.empty();
  static constexpr auto degree = static_cast<std::size_t>(valid ? splitting.piece_degree() : 1);
  static constexpr std::size_t count = R::degree / degree;
  /// Such pieces are multiplied faster by the planner's method for the whole ring.
  static constexpr bool long_pieces = degree >
                                      (!is_recorded<R> ? max_looped_piece
                                                       : max_base_length({static_cast<Int>(ring.q), 32}));

  template <class Backend>
  using Recorded = RecordedDomain<DomainBackend<R, Backend>, Pieces>;
  template <class Backend>
  using Kernel = std::conditional_t<decide_domain(ring, Root, Layers, target_of<Backend>) == Engine::recorded,
                                    Recorded<Backend>, LoopedDomain<Backend, Pieces>>;
  using Backends = Dispatcher<Kernel>;

  /// A value is also a view of either sign, so one `Passing` serves all the operands.
  template <class Out, class... In>
  static constexpr Passing passing{.has_sign = (passing_of<In>.has_sign || ...),
                                   .raw = (passing_of<In>.raw || ...),
                                   .centers = passing_of<std::remove_const_t<Out>>.centers};

  /// True if the kernels take these where they lie. Any others go through temporaries.
  template <class Out, class... In>
  static constexpr bool reaches() {
    using Plain = std::remove_const_t<Out>;
    if constexpr (!AnyView<Plain> && (!AnyView<In> && ...)) {
      return true;
    } else if constexpr (!valid || long_pieces || (AnyView<Plain> && !is_destination<Plain>)) {
      return false;
    } else {
      return lies_as_stored<Plain> && (lies_as_stored<In> && ...) &&
             ((!AnyView<In> || passing_of<In>.has_sign == passing<Out, In...>.has_sign) && ...) &&
             !Backends::largest([]<class Backend>(Backend) { return !Kernel<Backend>::takes_views; });
    }
  }

  template <bool Wipes = true, class Out, class A, std::size_t Size = 0>
  static void forward(Out& out, const A& a, [[maybe_unused]] Lent<Size> workspace = {}) {
    if constexpr (reaches<Out, A>()) {
      on_kernel([&]<DomainKernel K>(K) {
        K::template forward<passing<Out, A>, Wipes>(target(out), source(a), workspace);
      });
    } else {
      through_result(out, a, [](auto& result, const auto& x) { forward<Wipes>(result, x); });
    }
  }

  template <bool Wipes = true, class Out, class A, std::size_t Size = 0>
  static void inverse(Out& out, const A& a, [[maybe_unused]] Lent<Size> workspace = {}) {
    if constexpr (reaches<Out, A>()) {
      on_kernel([&]<DomainKernel K>(K) {
        K::template inverse<passing<Out, A>, Wipes>(target(out), source(a), workspace);
      });
    } else {
      through_result(out, a, [](auto& result, const auto& x) { inverse<Wipes>(result, x); });
    }
  }

  /// out = a·b, plus c if that is given.
  template <bool Wipes = true, class Out, class A, class B, class... C>
  static void multiply(Out& out, const A& a, const B& b, const C&... c) {
    if constexpr (!reaches<Out, A, B, C...>()) {
      with_result(out, [&](auto& result) {
        with_values([&](const auto&... values) { multiply<Wipes>(result, values...); }, a, b, c...);
      });
    } else if constexpr (long_pieces) {
      if constexpr (has_budget) require_stack<sum_stack<1>()>();
      with_temporaries<P, 2>([&](P& x, P& y) {
        inverse(x, a);
        inverse(y, b);
        polymul::multiply(x, x, y);
        forward(x, x);
        ((x += residues_of(c)), ...);
        residues_of(out) = x;
      });
    } else {
      on_kernel([&]<DomainKernel K>(K) {
        K::template sum<1, passing<Out, A, B, C...>, Wipes>(
            target(out), 1, [x = source(a)](std::size_t) { return x; },
            [y = source(b)](std::size_t) { return y; }, source(c...));
      });
    }
  }

  /// out = Σ u[i]·v[i], for vectors in memory that it `reaches`. `out` is written last.
  template <bool Wipes, class Out, class U, class V>
  static void sum(Out& out, const U& u, const V& v) {
    constexpr std::size_t terms = common_extent<U, V>();
    on_kernel([&]<DomainKernel K>(K) {
      if constexpr (sums_at_once<K>(terms)) {
        K::template sum<terms, passing<Out, EntryOf<U>, EntryOf<V>>, Wipes>(
            target(out), std::size(u), [&](std::size_t i) { return source(entry_at(u, i)); },
            [&](std::size_t i) { return source(entry_at(v, i)); }, nullptr);
      } else {
        with_temporaries<P>([&](P& total) {
          clear(total);
          for (std::size_t i = 0; i < std::size(u); ++i)
            multiply<Wipes>(total, entry_at(u, i), entry_at(v, i), total);
          store_value(residues_of(out), total);
        });
      }
    });
  }

  /// out[i] = Σ rows[i][j]·v[j], for a v in memory. The rows hold pieces. So do v and `out` in the `stored`
  /// order, and in the `lazy` one they hold coefficients. Returns false if it has left the work undone, since
  /// sharing v among the rows would gain nothing. Needs v to have the length that the type of a row fixes.
  template <Order O, bool Wipes, class Out, class Rows, class V>
  static bool multiply_rows([[maybe_unused]] Out* out, [[maybe_unused]] const Rows& rows,
                            [[maybe_unused]] const V& v) {
    using Entry = EntryOf<EntryOf<Rows>>;
    constexpr std::size_t length = common_extent<EntryOf<Rows>, V>();
    bool done = false;
    if constexpr (!long_pieces && reaches<Out, Entry, EntryOf<V>>() &&
                  (O == Order::stored || !AnyView<Entry>)) {
      on_kernel([&]<DomainKernel K>(K) {
        if constexpr (K::multiplies_rows(O, length)) {
          const auto each_row = [&](const auto& task) {
            for_each_row(rows, length, [&](std::size_t i, const auto& row) {
              task(target(out[i]), [&](std::size_t j) { return source(entry_at(row, j)); });
            });
          };
          K::template multiply_rows<O, length, passing<Out, Entry, EntryOf<V>>, Wipes>(
              each_row, [&](std::size_t j) { return source(entry_at(v, j)); });
          done = true;
        }
      });
    }
    return done;
  }

  template <Counted What, Passing Given = Passing{}>
  static constexpr std::size_t transform_bytes() {
    return Backends::largest(
        []<class Backend>(Backend) { return Kernel<Backend>::template transform_bytes<What, Given>(); });
  }

  /// Bounds the stack of `multiply`, `sum` and `multiply_rows`, with so many terms.
  template <std::size_t Terms, Passing Given = Passing{}>
  static constexpr std::size_t sum_stack() {
    constexpr Counted both = Counted::both;
    if constexpr (long_pieces) {
      return holding(both, 3 * sizeof(P), larger(transform_bytes<both>(), product_bytes<both, R>()));
    } else {
      return Backends::largest([]<class Backend>(Backend) {
        using K = Kernel<Backend>;
        if constexpr (K::sums_at_once(Terms)) return K::template sum_bytes<both, Terms, Given>();
        return holding(both, sizeof(P), K::template sum_bytes<both, 1, Given>());
      });
    }
  }

  template <class T>
  static POLYMUL_INLINE const void* source(const T& a) {
    return Access::data(residues_of(a));
  }
  static constexpr std::nullptr_t source() { return nullptr; }
  template <class T>
  static POLYMUL_INLINE void* target(T& a) {
    return const_cast<void*>(source(a));
  }

 private:
  /// A kernel is not asked about long pieces.
  template <class K>
  static constexpr bool sums_at_once([[maybe_unused]] std::size_t terms) {
    if constexpr (!long_pieces) return K::sums_at_once(terms);
    return false;
  }

  /// A refused domain runs nothing, so that the refusal is the only error.
  template <class Task>
  static POLYMUL_INLINE void on_kernel([[maybe_unused]] const Task& task) {
    if constexpr (valid) Backends::run([&]<class Backend>(Backend) { task(Kernel<Backend>()); });
  }
};

template <class R>
inline constexpr RootOf<R> default_root = []() -> RootOf<R> {
  constexpr const auto& ring = RingFacts<R>::quotient;
  if constexpr (is_recorded<R>) {
    return natural_root(ring);
  } else if constexpr (ring.q % 2 == 0 || binomial_sign(ring) == 0) {
    return 1;
  } else {
    return static_cast<RootOf<R>>(natural_binary_root(ring, factors_of<modulus_of<R>>()));
  }
}();
template <class R, RootOf<R> Root>
inline constexpr int default_layers = SplittingOf<R>(RingFacts<R>::quotient, Root).layers();

}  // namespace polymul::detail::inline POLYMUL_ISA
