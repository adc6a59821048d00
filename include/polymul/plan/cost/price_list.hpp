// The policy and the prices under each modulus. Many candidates share one, so the latest few are kept.
#pragma once

#include <polymul/plan/cost/prices.hpp>
#include <polymul/plan/request.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct Priced {
  Policy policy;
  Prices prices;
};

class PriceList {
 public:
  /// Takes the policy of the request if it has one, and otherwise the best.
  constexpr const Priced& find(const Machine& m, Int q, const Request& request) {
    for (const Entry& entry : entries_) {
      const Zq z = entry.priced.prices.z;
      if (z.q == q && z.bits == m.bits && entry.is_named == request.has_policy) return entry.priced;
    }
    const Policy policy = request.has_policy ? native(m, q, request.policy) : best_policy(m, q);
    if (entries_.size == entries_.capacity) entries_.size = 0;
    return entries_[entries_.push({{policy, Prices(m, q, policy)}, request.has_policy})].priced;
  }

 private:
  struct Entry {
    Priced priced;
    bool is_named;
  };

  List<Entry, 32> entries_{};
};

}  // namespace polymul::detail::inline POLYMUL_ISA
