#include "least_factor.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <polymul/arith/modular64.hpp>

namespace command {
namespace {

using Size = std::size_t;

/// Arithmetic mod f and q. A `Sum` holds as many products of two `Residue`s as f has terms, if `Lazy`.
template <class Residue, class Sum, bool Lazy>
class FactorSearch {
 public:
  FactorSearch(const std::vector<std::uint64_t>& f, std::uint64_t q)
      : q_(static_cast<Residue>(q)), n_(f.size() - 1), f_(f.begin(), f.end()) {}

  std::optional<int> least_degree() {
    Element power(n_);
    if (n_ > 1) power[1] = 1;
    // Most polynomials have a small factor, so the batches that share a gcd start short.
    for (Size d = 0; d < n_ / 2;) {
      std::vector<Element> batch;
      Element product{1};
      for (Size left = std::min(d / 2 + 1, n_ / 2 - d); left > 0; --left) {
        if (work_ + n_ * n_ > most_work) return std::nullopt;
        power = frobenius(power, d + batch.size());
        batch.push_back(power);
        batch.back()[1] = minus(power[1], 1);
        product = times(product, batch.back());
      }
      if (shares_a_factor(product)) {
        while (batch.size() > 1 && !shares_a_factor(batch.front())) {
          batch.erase(batch.begin());
          ++d;
        }
        return static_cast<int>(d) + 1;
      }
      d += batch.size();
    }
    return static_cast<int>(n_);
  }

 private:
  using Element = std::vector<Residue>;

  /// In products of residues.
  static constexpr Size most_work = Lazy ? Size{1} << 34 : Size{1} << 29;

  Residue minus(Residue a, Residue b) const { return a >= b ? a - b : q_ - (b - a); }

  /// Adds c·a to the sums from `to` on.
  void add_multiple(Sum* to, Residue c, const Element& a) {
    if (c == 0) return;
    const Residue* const from = a.data();
    const Size size = a.size();
    for (Size i = 0; i < size; ++i) to[i] = Lazy ? to[i] + Sum{c} * from[i] : (to[i] + Sum{c} * from[i]) % q_;
    work_ += size;
  }

  Element residues(const std::vector<Sum>& sums, Size count) const {
    Element a(count);
    for (Size i = 0; i < count; ++i) a[i] = static_cast<Residue>(sums[i] % q_);
    return a;
  }

  /// Takes the sums mod a polynomial whose last coefficient is not 0.
  Element remainder(std::vector<Sum> sums, const Element& by) {
    const Size degree = by.size() - 1;
    const auto inverse = static_cast<Residue>(polymul::detail::wide::inverse_mod(by.back(), q_));
    // A sparse f has only zeros just below its leading term.
    Element lower(by.begin(), by.end() - 1);
    while (!lower.empty() && lower.back() == 0) lower.pop_back();
    for (Size top = sums.size(); top-- > degree;)
      add_multiple(&sums[top - degree], minus(0, static_cast<Residue>(sums[top] % q_ * inverse % q_)), lower);
    return residues(sums, std::min(degree, sums.size()));
  }

  Element times(const Element& a, const Element& b) {
    std::vector<Sum> sums(2 * n_ - 1);
    for (Size i = 0; i < a.size(); ++i) add_multiple(&sums[i], a[i], b);
    return remainder(std::move(sums), f_);
  }

  Element to_the_q(const Element& a) {
    Element power = a;
    for (Residue bit = std::bit_floor(q_) >> 1; bit != 0; bit >>= 1) {
      power = times(power, power);
      if ((q_ & bit) != 0) power = times(a, power);
    }
    return power;
  }

  /// Returns a^q. That is linear in a, so once the earlier steps have cost as much, it builds the matrix.
  Element frobenius(const Element& a, Size step) {
    if (step == 0) return x_to_the_q_ = to_the_q(a);
    if (matrix_.empty() && (work_ < n_ * n_ * n_ / 4 || work_ + n_ * n_ * n_ > most_work)) return to_the_q(a);
    if (matrix_.empty()) matrix_.push_back({1});
    while (matrix_.size() < n_) matrix_.push_back(times(matrix_.back(), x_to_the_q_));
    std::vector<Sum> sums(n_);
    for (Size i = 0; i < n_; ++i) add_multiple(sums.data(), a[i], matrix_[i]);
    return residues(sums, n_);
  }

  /// With f, by Euclid's algorithm.
  bool shares_a_factor(Element a) {
    for (Element b = f_;;) {
      while (!a.empty() && a.back() == 0) a.pop_back();
      if (a.empty()) return b.size() > 1;
      b = remainder({b.begin(), b.end()}, a);
      std::swap(a, b);
    }
  }

  Residue q_;
  Size n_;
  Element f_, x_to_the_q_;
  std::vector<Element> matrix_;
  Size work_ = 0;
};

}  // namespace

std::optional<int> least_factor_degree(const std::vector<std::uint64_t>& f, std::uint64_t q) {
  using polymul::detail::UnsignedHuge;
  if (f.size() == 2 || f[0] == 0) return 1;
  const int sum_bits =
      2 * static_cast<int>(std::bit_width(q)) + static_cast<int>(std::bit_width(2 * f.size()));
  if (sum_bits <= 64) return FactorSearch<std::uint32_t, std::uint64_t, true>(f, q).least_degree();
  if (sum_bits <= 128) return FactorSearch<std::uint64_t, UnsignedHuge, true>(f, q).least_degree();
  return FactorSearch<std::uint64_t, UnsignedHuge, false>(f, q).least_degree();
}

}  // namespace command
