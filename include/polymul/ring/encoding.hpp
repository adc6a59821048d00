// The encoding of f mod q, lowest power first, as pairs of words: a coefficient, and how many times it
// repeats. A long Φ_m with too many runs to be part of a type is the one pair (m, 0), and is expanded at run
// time.
#pragma once

#include <cstddef>

#include <polymul/arith/cyclotomic.hpp>
#include <polymul/arith/modular64.hpp>
#include <polymul/ring/limits.hpp>

namespace polymul::detail {

template <std::size_t N>
struct Runs {
  std::uint64_t words[N];
};

inline namespace POLYMUL_ISA {

/// Appends coefficients to zeroed words.
struct RunWriter {
  Word64* words;
  std::size_t size = 0;
  Int length = 0;

  constexpr void append(Word64 coefficient, Int repeats = 1) {
    if (repeats == 0) return;
    if (size == 0 || words[size - 2] != coefficient) words[size] = coefficient, size += 2;
    words[size - 1] += static_cast<Word64>(repeats), length += repeats;
  }

  /// Appends zeros up to x^exponent, and then its coefficient.
  constexpr void place(Int exponent, Word64 coefficient) {
    append(0, exponent - length), append(coefficient);
  }
};

/// Returns the product of m's primes.
constexpr Int radical(Int m) {
  Int r = 1;
  for (const Int p : prime_factors(m)) r *= p;
  return r;
}

/// True if Φ_m is encoded by its index.
constexpr bool stays_symbolic(Int m) { return totient(radical(m)) > max_recorded_degree && !is_prime(m); }

/// Returns m if the runs are those of a symbolic Φ_m, and otherwise 0.
constexpr Int symbolic_index(const Word64* runs) { return runs[1] == 0 ? static_cast<Int>(runs[0]) : 0; }

/// Appends Φ_m mod q, which is Φ_r(x^(m/r)) for m's radical r. Returns false if there is no memory.
constexpr bool append_cyclotomic(RunWriter& out, Int m, Huge q) {
  if (is_prime(m)) return out.append(1, m), true;
  const Int r = radical(m), n = totient(r);
  const Buffer<Word64> c(n + 1, std::nothrow);
  if (c.data == nullptr) return false;
  write_cyclotomic(r, c.data);
  for (Int i = 0; i <= n; ++i) {
    if (c.data[i] != 0) out.place(i * (m / r), wide::residue(static_cast<Int>(c.data[i]), q));
  }
  return true;
}

/// Writes the runs of a symbolic Φ_m. It divides public numbers, so it stays a function of its own.
__attribute__((noinline)) inline void expand_symbolic(Word64* words, Int m, Huge q) {
  RunWriter out{words};
  if (!append_cyclotomic(out, m, q)) fail(no_memory);
}

/// Calls `visit(first, end, c)` for each run of terms c·x^k of f with c ≠ 0, where first ≤ k < end ≤
/// `length`.
template <class Visit>
constexpr void for_each_run(const Word64* runs, std::size_t length, const Visit& visit) {
  for (std::size_t k = 0; k < length; k += static_cast<std::size_t>(runs[1]), runs += 2) {
    if (runs[0] != 0) visit(k, smaller(k + static_cast<std::size_t>(runs[1]), length), runs[0]);
  }
}

/// Writes the first `length` coefficients.
template <class Coefficient>
constexpr void decode(const Word64* runs, std::size_t length, Coefficient* f) {
  for (Coefficient* const end = f + length; f != end; runs += 2) {
    for (Word64 k = runs[1]; k > 0 && f != end; --k) *f++ = static_cast<Coefficient>(runs[0]);
  }
}

}  // namespace POLYMUL_ISA

}  // namespace polymul::detail
