// Public index tables: for permutations, and for sums of shifted copies, which are addressing and not
// arithmetic.
#pragma once

#include <polymul/codelet/table.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Output coefficients i, i + 1, … take `sign` times input coefficients source, source + 1, …, `length` in
/// all.
struct Run {
  int source;
  int length;
  int sign;  ///< 1 or -1, or 0 for nothing.
};

/// A length that reaches past the end of any piece.
inline constexpr int endless = 1 << 20;

inline constexpr int max_map_terms = 4;

/// A linear map on the coefficients of a piece: output i is the sum over the terms t of factors[t] times
/// what `run(*this, t, i)` names. The default has no terms, and stands for the identity.
struct Mapping {
  Run (*run)(const Mapping& mapping, int term, int i);
  int terms;
  int numbers[6];              ///< For `run` to read.
  Int factors[max_map_terms];  ///< Read only if the first is not 0; otherwise all are 1.

  constexpr Int factor(int term) const { return factors[0] == 0 ? 1 : factors[term]; }
};

/// The addresses, and the signs, that a pass reads in each iteration of its inner loop. Iteration j makes
/// vectors j, j + iterations, … of the output. Where a run ends within a vector, the vector is put together
/// from several slices, each an unaligned load times a mask of signs.
struct IndexTable {
  Mapping mapping;
  int across;      ///< Coefficients in a vector.
  int mask_width;  ///< Lanes in a mask, or 0 for a permutation of whole vectors.
  int iterations;
  int vectors;  ///< In an iteration.
  int slices[max_map_terms];

  constexpr int slices_before(int term) const {
    int count = 0;
    for (int t = 0; t < term; ++t) count += slices[t];
    return count;
  }
  constexpr int entries() const { return vectors * slices_before(mapping.terms); }
  constexpr int stride() const { return round_up(entries() * (mask_width + 1), larger(mask_width, 1)); }
  constexpr int lanes() const { return iterations * stride(); }

  constexpr int entry(int vector, int term, int slice) const {
    return vector * slices_before(mapping.terms) + slices_before(term) + slice;
  }
  constexpr int mask_at(int entry) const { return entry * mask_width; }
  /// The index counts coefficients if there are masks, and otherwise vectors.
  constexpr int index_at(int entry) const { return entries() * mask_width + entry; }

  constexpr void count_slices() {
    for (int t = 0; t < mapping.terms; ++t) {
      slices[t] = 1;
      for (int v = 0; across > 1 && v < iterations * vectors; ++v) {
        int count = 0;
        for (int lane = 0; lane < across;) {
          const Run run = mapping.run(mapping, t, v * across + lane);
          count += run.sign != 0 ? 1 : 0;
          lane += run.length;
        }
        slices[t] = larger(slices[t], count);
      }
    }
  }

  /// Returns a table of masks alone: for each k, that of a vector's lanes from k on, and of those before.
  static constexpr IndexTable of_steps(int lanes) {
    const auto step = [](const Mapping& m, int term, int i) {
      const int width = m.numbers[0], k = i / width, lane = i % width;
      return Run{0, (lane < k ? k : width) - lane, (lane < k) == (term == 1) ? -1 : 0};
    };
    return {{step, 2, {lanes}, {}}, lanes, lanes, 1, lanes, {1, 1}};
  }

  /// Fills a zeroed table.
  template <class Lane>
  constexpr void fill(Lane* out) const {
    const int row = stride(), indices = index_at(0);
    for (int v = 0; v < vectors; ++v) {
      for (int t = 0; t < mapping.terms; ++t) {
        for (int j = 0, first = entry(v, t, 0); j < iterations; ++j)
          fill_term(out + j * row, indices, first, t, v * iterations + j);
      }
    }
  }

 private:
  template <class Lane>
  constexpr void fill_term(Lane* row, int indices, int entry, int term, int vector) const {
    for (int lane = 0; lane < across;) {
      const Run run = mapping.run(mapping, term, vector * across + lane);
      if (run.sign != 0) {
        row[indices + entry] = static_cast<Lane>(mask_width == 0 ? run.source / across : run.source - lane);
        const int end = across == 1 ? mask_width : smaller(lane + run.length, mask_width);
        for (int l = lane; l < end; ++l) row[entry * mask_width + l] = static_cast<Lane>(run.sign);
        ++entry;
      }
      lane += run.length;
    }
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
