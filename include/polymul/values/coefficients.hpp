// Moves coefficients between the user's integers and a polynomial's storage.
#pragma once

#include <cstring>

#include <polymul/ring/period.hpp>
#include <polymul/support/arrays.hpp>
#include <polymul/support/ranges.hpp>
#include <polymul/values/cyclotomic_remainder.hpp>
#include <polymul/values/integer_residues.hpp>
#include <polymul/values/mistakes.hpp>

namespace polymul::detail {

template <class T>
concept IntegerRange = requires(T& range) {
  std::begin(range) != std::end(range);
  requires AnyInteger<std::iter_value_t<decltype(std::begin(range))>>;
};

/// What `from` and `assign` read.
template <class T>
concept CoefficientRange = IntegerRange<T> && !IsText<std::remove_cvref_t<T>>;

template <class T>
concept Contiguous = requires(T& range) {
  std::size(range);
  requires std::is_pointer_v<decltype(std::data(range))>;
};

template <class T>
concept IntegerBuffer = IntegerRange<T> && Contiguous<T> && requires(T& range) { *std::data(range) = 0; };

/// An entry of a braced list, which may mix integer types.
template <Huge Q>
struct Listed {
  template <AnyInteger T>
  // NOLINTNEXTLINE(google-explicit-constructor)
  POLYMUL_TAGGED Listed(T x) : residue(Secret<Q>::reduce(concealed(x))) {}

  typename Secret<Q>::Word residue;
};

inline namespace POLYMUL_ISA {

POLYMUL_INLINE void check_index(std::size_t i, std::size_t degree) {
  if (i >= degree) fail("a coefficient's index must be less than the ring's degree");
}

template <class T>
constexpr Message holding_refusal(Int lowest, Huge highest) {
  return unless((lowest == 0 || has_sign<T>) && (highest >> smaller(value_bits<T>, max_modulus_bits)) == 0,
                "the destination's integer type cannot hold every coefficient of this ring");
}

template <class R>
class Coefficients {
 public:
  using Stored = typename R::Coefficient;
  using Mod = Secret<modulus_of<R>>;
  using Word = WordOf<R>;
  static constexpr std::size_t n = R::degree, length = stored_length<R>;

  /// Bounds the stack of `read`, given at most n integers in an array or else any range.
  static constexpr std::size_t reading_stack(bool is_short) {
    constexpr std::size_t room = round_up(static_cast<std::size_t>(period<R>), std::size_t{storage_multiple});
    std::size_t arrays = n;
    if constexpr (period<R> != 0) arrays = room + larger(room, period_room());
    return with_coefficients_bytes<R>(Counted::both,
                                      is_short ? 0 : holding(Counted::both, arrays * sizeof(Stored)));
  }

  /// Stores the residue of the polynomial whose coefficients are in `range`, which must not read `out`. The
  /// caller may have `Held` bytes of scratch for it.
  template <std::size_t Held = 0, class Range>
  static void read(Poly<R>& out, Range& range) {
    using T = std::iter_value_t<decltype(std::begin(range))>;
    constexpr std::size_t extent = extent_of<std::remove_cv_t<Range>>;
    if constexpr (has_budget)
      require_stack<holding(Counted::both, Held, reading_stack(Contiguous<Range> && extent <= n))>();
    if constexpr (!Contiguous<Range> || !AnyInteger<T>) {
      with_coefficients<false>(out, [&](Stored* c) { sealed([&] { read_singly(c, range); }); });
    } else if constexpr (extent <= n) {
      read_short(out, exactly<extent>, std::data(range));
    } else if (const std::size_t count = std::size(range); count <= n) {
      read_short(out, count, std::data(range));
    } else {
      with_coefficients<false>(out, [&](Stored* c) { read_long<T>(c, std::data(range), count); });
    }
  }

  /// Multiplies by x, and adds the constant `low`, which is in [0, q).
  static void shift_in(Stored* out, Word low) {
    const Word top = out[n - 1];
    std::memmove(out + 1, out, (n - 1) * sizeof(Stored));
    out[0] = static_cast<Stored>(low);
    for_each_term_run([&](std::size_t first, std::size_t end, Word c) {
      add_to_each(out + first, end - first, Mod::multiply(top, c));
    });
  }

  /// Writes what a port gives for each coefficient, from Lowest to Highest, and zeros after them.
  template <Int Lowest, Huge Highest, class Buffer, class Port>
  static void write(Buffer& buffer, const Port& in) {
    using T = std::remove_reference_t<decltype(*std::data(buffer))>;
    static_assert(require<holding_refusal<T>(Lowest, Highest)>());
    const std::size_t size = std::size(buffer);
    if (size < n) fail("the destination is shorter than the ring's degree");
    T* const out = std::data(buffer);
    if constexpr (sizeof(T) <= 8) {
      sweep<n>(ArrayPort(out), Unaltered(), in);
    } else {
      using Narrower = IntegerOfBits<64, (Lowest < 0)>;
      with_array<Narrower, n>([&](Narrower* values) {
        sweep<n>(ArrayPort(values), Unaltered(), in);
        for (std::size_t i = 0; i < n; ++i) store_element(out + i, static_cast<T>(values[i]));
      });
    }
    if (size > n) std::memset(out + n, 0, opaque(size - n) * sizeof(T));
  }

  /// The room that `reduce_period` needs.
  static constexpr std::size_t period_room() {
    return wrap_sign<R> != 0 || period<R> == n + 1 ? static_cast<std::size_t>(period<R>)
                                                   : cyclotomic_room<period<R>, n>;
  }

  /// Stores the residue of as many terms as x has powers, and overwrites those.
  static void reduce_period(Stored* out, Stored* terms) {
    if constexpr (wrap_sign<R> == 1) {
      copy_elements(out, terms, n);
    } else if constexpr (wrap_sign<R> == -1) {
      add_residues<q, true>(exactly<n>, out, terms, terms + n);
    } else if constexpr (period<R> == n + 1) {
      sweep<n, signed_lane_bits(q)>(
          ArrayPort(out),
          [top = opaque(Word{terms[n]})]<class W>(const W& x) { return difference_mod<q>(x, W(top)); },
          ArrayPort<const Stored>(terms));
    } else {
      reduce_cyclotomic<period<R>, R>(out, terms);
    }
    clear_elements(out + n, length - n);
  }

 private:
  static constexpr Huge q = modulus_of<R>;

  template <class Count, class T>
  static void read_short(Poly<R>& out, Count count, const T* in) {
    if constexpr (stores_bits<R> && sweeps_mod<q, T>) {
      sweep_residues<q>(count, Storage<Poly<R>>::port(out), in);
    } else {
      with_coefficients<false>(out, [&](Stored* c) { write_residues<q, length>(count, c, in); });
    }
  }

  /// Needs more than n integers.
  template <class T>
  static void read_long(Stored* out, const T* in, std::size_t count) {
    if constexpr (period<R> != 0) {
      // The powers of x repeat, so the integers are first summed in that many places.
      constexpr auto m = static_cast<std::size_t>(period<R>),
                     room = round_up<std::size_t>(m, storage_multiple);
      with_array<Stored, room + larger(room, period_room())>([&](Stored* part) {
        Stored* const sums = part + room;
        write_residues<q, room>(smaller(count, m), sums, in);
        for (std::size_t done = m; done < count; done += opaque(m)) {
          write_residues<q, room>(smaller(count - done, m), part, in + done);
          add_residues<q>(exactly<room>, sums, sums, part);
        }
        reduce_period(out, sums);
      });
    } else if (std::size_t extra = count - n; extra <= smaller<std::size_t>(n / 8 + 1, 512)) {
      // For so few, moving the whole polynomial for each is the faster way.
      write_residues<q, length>(std::size_t{n}, out, in + extra);
      sealed([&] {
        while (extra > 0) shift_in(out, Mod::reduce(concealed(load_element(in + --extra))));
      });
    } else {
      const std::span<const T> integers(in, count);
      sealed([&] { read_singly(out, integers); });
    }
  }

  static void add_to_each(Stored* out, std::size_t count, Word x) {
    if (count >= storage_multiple)
      return sweep_count<signed_lane_bits(q)>(
          count, ArrayPort(out), [x]<class W>(const W& c) { return sum_mod<q>(c, W(x)); },
          ArrayPort<const Stored>(out));
    for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<Stored>(Mod::add(out[i], x));
  }

  template <class Range>
  static void read_singly(Stored* out, Range& range) {
    std::memset(out, 0, length * sizeof(Stored));
    auto at = std::begin(range);
    const auto end = std::end(range);
    if constexpr (std::bidirectional_iterator<decltype(at)> &&
                  std::same_as<const decltype(at), decltype(end)>) {
      if (static_cast<std::size_t>(std::distance(at, end)) > n) return read_downwards(out, at, end);
    }
    for (std::size_t i = 0; i < n && at != end; ++i, ++at) out[i] = static_cast<Stored>(next(at));
    if (at != end) read_upwards(out, at, end);
  }

  template <class Iterator>
  static Word next(const Iterator& at) {
    const std::iter_value_t<Iterator> x = *at;
    if constexpr (std::same_as<decltype(x), const Listed<modulus_of<R>>>) {
      return x.residue;
    } else if constexpr (std::same_as<decltype(x), const bool>) {
      return Mod::reduce(concealed(x));
    } else {
      return Mod::reduce(x);
    }
  }

  /// Calls `visit(first, end, c)` for each run of terms c·x^k of x^n mod f, first ≤ k < end.
  template <class Visit>
  static void for_each_term_run(const Visit& visit) {
    for_each_run(RingFacts<R>::expanded_runs(), n, [&](std::size_t first, std::size_t end, Word64 c) {
      visit(first, end, Mod::q - static_cast<Word>(c));
    });
  }

  /// Horner's rule. Coefficient i lives at i mod n, so a step touches only the terms of f.
  template <class Iterator>
  static void read_downwards(Stored* out, const Iterator& first, Iterator at) {
    auto slot = static_cast<std::size_t>(std::distance(first, at));
    // Not `%`, so that a scan of the binary for divisions finds none to explain.
    while (slot >= n) slot = opaque(slot - n);
    for (std::size_t steps = 0; at != first; ++steps) {
      slot = (slot == 0 ? n : slot) - 1;
      const Word top = out[slot];
      out[slot] = static_cast<Stored>(next(--at));
      if (steps < n) continue;  // Nothing has reached x^n yet.
      for_each_term_run([&](std::size_t from, std::size_t end, Word c) {
        const Word product = Mod::multiply(top, c);
        const std::size_t wrap = smaller(larger(n - slot, from), end);
        if (from < wrap) add_to_each(out + slot + from, wrap - from, product);
        if (wrap < end) add_to_each(out + (slot + wrap - n), end - wrap, product);
      });
    }
  }

  /// Adds the coefficients from x^n up, for a range that can be read only once and only upwards.
  template <class Iterator, class End>
  static void read_upwards(Stored* out, Iterator& at, const End& end) {
    with_scratch<n * sizeof(Stored)>(Lent<0>{}, [&](Byte* scratch) {
      Stored* const power = new (scratch) Stored[n]();
      power[n - 1] = 1;
      for (; at != end; ++at) {
        const Word x = opaque(next(at));
        shift_in(power, 0);
        for (std::size_t i = 0; i < n; ++i)
          out[i] = static_cast<Stored>(Mod::add(out[i], Mod::multiply(x, power[i])));
      }
    });
  }
};

}  // namespace POLYMUL_ISA
}  // namespace polymul::detail
