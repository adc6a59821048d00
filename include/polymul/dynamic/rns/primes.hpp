// The primes of an RnsRing: a search for them, and the check of a caller's own.
#pragma once

#include <polymul/dynamic/rns/basis.hpp>
#include <polymul/dynamic/rns/limbs.hpp>
#include <polymul/ring/modulus_argument.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using PrimeList = List<Word64, Basis::most_primes>;

namespace set_up {

inline Message shape_refusal(std::size_t primes, Huge n) {
  const Message cause = limb_degree_refusal(n);
  return !cause.empty() ? cause
                        : unless(primes >= 1 && primes <= Basis::most_primes, "a ring takes from 1 to ",
                                 int{Basis::most_primes}, " primes, not ", Word64{primes});
}

__attribute__((noinline, cold)) inline Message find_ntt_primes(PrimeList& primes, Huge n,
                                                               std::span<const int> sizes) {
  if (const Message cause = shape_refusal(sizes.size(), n); !cause.empty()) return cause;
  Word64 last[65] = {};
  for (const int bits : sizes) {
    if (bits < 2 || bits > 64) return say("a prime has from 2 to 64 bits, not ", bits);
    last[bits] = ntt_prime_below(last[bits] != 0 ? last[bits] : wide::two_to(bits), bits, n);
    if (last[bits] == 0) return say("too few primes of ", bits, " bits are 1 mod ", 2 * n);
    primes.push(last[bits]);
  }
  return {};
}

__attribute__((noinline, cold)) inline Message make_rns(Shared<Limbs>& limbs, std::span<const Word64> primes,
                                                        Huge n) {
  if (const Message cause = shape_refusal(primes.size(), n); !cause.empty()) return cause;
  for (const Word64& p : primes) {
    if (!wide::is_prime(p)) return say(p, " is not a prime");
    if (p % (2 * n) != 1)
      return say("each prime must be 1 mod ", 2 * n, ", twice the degree, and ", p, " is not");
    for (const Word64* other = primes.data(); other != &p; ++other) {
      if (*other == p) return say("the prime ", p, " is given twice");
    }
  }
  limbs = Shared<Limbs>::make();
  return unless(limbs && make_limbs(*limbs, primes, static_cast<std::size_t>(n)), no_memory);
}

}  // namespace set_up
}  // namespace polymul::detail::inline POLYMUL_ISA

namespace polymul::inline POLYMUL_ISA {

/// Primes that are 1 mod twice a degree.
class NttPrimes {
 public:
  /// Finds a prime of each size in bits: the greatest that is not yet taken.
  template <detail::AnyInteger T, class Sizes = std::initializer_list<int>>
  static Result<NttPrimes> find(T degree, const Sizes& bits) {
    NttPrimes found;
    const auto cause =
        detail::set_up::find_ntt_primes(found.primes_, detail::ModulusArgument(degree).value, bits);
    if (!cause.empty()) return cause;
    return found;
  }

  std::size_t size() const { return static_cast<std::size_t>(primes_.size); }
  std::uint64_t operator[](std::size_t place) const { return begin()[place]; }
  const std::uint64_t* begin() const { return primes_.begin(); }
  const std::uint64_t* end() const { return primes_.end(); }

 private:
  detail::PrimeList primes_{};
};

}  // namespace polymul::inline POLYMUL_ISA
