// The public matrix Â of ML-KEM and of ML-DSA, which is sampled from SHAKE128 in the transformed domain.
#pragma once

#include <utility>

#include <polymul/operations/sampling.hpp>

#include "byte_strings.hpp"
#include "keccak.hpp"

namespace schemes {

/// The entry in row i and column j comes from ρ and the bytes j and i, by `sample_uniform<Bits, Stride>`.
///
/// Unless it is `Whole`, it holds one row at a time. That spares memory, and loses nothing if each row is
/// used once and the hashes run one at a time.
template <class Ntt, std::size_t Rows, std::size_t Columns, int Bits, int Stride,
          bool Whole = (keccak::most_lanes > 1)>
class UniformMatrix {
 public:
  using Row = std::array<Ntt, Columns>;

  /// It reads ρ only when it is expanded.
  explicit UniformMatrix(View rho, bool transposed = false) : rho_(rho), transposed_(transposed) {}

  /// Returns the jobs that must have run before any row is used.
  auto expansion() {
    publish(rho_);
    return jobs_for(0, Whole ? Rows : 0);
  }

  const Row& row(std::size_t i) {
    if constexpr (!Whole) keccak::run({jobs_for(i, 1)});
    return rows_[Whole ? i : 0];
  }

  /// Returns room for other values, once no more rows are needed.
  Row& spare_row() { return rows_[0]; }

  const auto& rows() const
    requires Whole
  {
    return rows_;
  }

 private:
  static constexpr std::size_t held = Whole ? Rows : 1, block = keccak::shake(128).rate;
  /// The blocks that an entry takes on average, rounded up.
  static constexpr std::size_t usually_enough =
      ((Ntt::ring::degree * Stride / 8 << Bits) / Ntt::ring::modulus + block - 1) / block * block;

  auto jobs_for(std::size_t first_row, std::size_t count) {
    // Entries are found by subtraction, so that a scan for divisions finds none to explain.
    const auto locate = [](std::size_t entry) {
      std::size_t i = 0;
      for (std::size_t row = 1; row < held; ++row) i += entry >= row * Columns ? 1 : 0;
      return std::pair(i, entry - i * Columns);
    };
    const auto start = [=, this](std::size_t entry) {
      const auto [i, j] = locate(entry);
      filled_[entry] = 0;
      const std::size_t index = transposed_ ? first_row + i + 256 * j : j + 256 * (first_row + i);
      return keccak::Job{.function = keccak::shake(128),
                         .length = usually_enough,
                         .first = rho_,
                         .index = index,
                         .index_bytes = 2};
    };
    const auto take = [=, this](std::size_t entry, View bytes) {
      const auto [i, j] = locate(entry);
      filled_[entry] = polymul::sample_uniform<Bits, Stride>(rows_[i][j].residues(), bytes, filled_[entry]);
      return filled_[entry] < Ntt::ring::degree ? block : 0;
    };
    return keccak::Jobs{count * Columns, start, take};
  }

  std::array<Row, held> rows_;
  std::size_t filled_[held * Columns];
  View rho_;
  bool transposed_;
};

}  // namespace schemes
