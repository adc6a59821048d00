// Runs work limb by limb: in turn, or on the caller's threads.
#pragma once

#include <functional>

#include <polymul/dynamic/rns/basis.hpp>
#include <polymul/dynamic/rns/limbs.hpp>

namespace polymul::inline POLYMUL_ISA {

/// Calls `task(i)` once for each i below `count`, in any order and on any threads, and returns when all have.
using LimbRunner = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

}  // namespace polymul::inline POLYMUL_ISA

namespace polymul::detail::inline POLYMUL_ISA {

/// Calls `task(place)` for each prime.
template <class Task>
void for_limbs(const LimbRunner& runner, Basis basis, const Task& task) {
  std::size_t places[Basis::most_primes], count = 0;
  for (const std::size_t place : basis) places[count++] = place;
  const auto by_index = [&](std::size_t i) { task(places[i]); };
  if (runner && count > 1) return runner(count, std::cref(by_index));
  for (std::size_t i = 0; i < count; ++i) by_index(i);
}

/// Room for so many limbs for each task that may run at once.
class LimbScratch {
 public:
  LimbScratch(const Limbs& limbs, const LimbRunner& runner, Basis basis, std::size_t each)
      : apart_(runner ? basis : Basis()),
        words_(each * limbs.stored),
        block_(limbs.room(each * larger<std::size_t>(apart_.size(), 1))) {}

  explicit operator bool() const { return static_cast<bool>(block_); }
  Word64* of(std::size_t place) const { return block_.words() + rank(apart_, place) * words_; }

 private:
  Basis apart_;
  std::size_t words_;
  HeapBlock block_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
