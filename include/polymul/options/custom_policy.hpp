// A modular multiplication of the user's own. docs/reference/extending.md has the contract.
#pragma once

#include <array>

#include <polymul/arith/policy/check.hpp>
#include <polymul/options/options.hpp>

namespace polymul {
namespace policy {

/// The modulus, and the width of the signed lanes that hold its residues.
struct Modulus {
  std::int64_t q;
  int bits;
};

/// The integers from `low` to `high`, both included.
struct Interval {
  std::int64_t low;
  std::int64_t high;
};

template <class P>
concept Definition = requires(detail::OneLane& machine, Modulus m, std::int64_t x) {
  { P::name } -> std::convertible_to<const char*>;
  { P::applies(m) } -> std::same_as<bool>;
  { P::precompute(m, x) } -> std::same_as<std::array<std::int64_t, 2>>;
  { P::range(m, x) } -> std::same_as<Interval>;
  { P::multiply(machine, m, x, x, x) } -> std::same_as<std::int64_t>;
};

}  // namespace policy

namespace detail::inline POLYMUL_ISA {

template <class P>
struct UserPolicy {
  static constexpr const char* name = P::name;
  static constexpr bool custom = true;

  /// Tries extreme and scattered inputs, so that a slip in the policy is an error and not a wrong product.
  static constexpr Message refusal(Zq z) {
    if (!P::applies({z.q, z.bits}))
      return say(name, " does not apply mod ", z.q, " in lanes of ", z.bits, " bits");
    const Range lane = lane_range(z.bits);
    if (!lane.contains(range(z, z.center(), {})))
      return say(name, " states a range that overflows ", z.bits, " bits mod ", z.q);
    for (const Int b : {z.center().low, z.center().high, Int{1}, z.q / 3}) {
      Int parts[2] = {};
      precompute(z, b, parts);
      for (const Int a : {lane.low, lane.high, lane.low / 3, lane.high / 7 * 5, z.center().low,
                          z.center().high, Int{-1}, Int{0}}) {
        if (!multiplies_as_stated<UserPolicy>(z, a, b, parts))
          return say(name, " is wrong or outside its stated range for ", a, " * ", b, " mod ", z.q);
      }
    }
    return {};
  }

  static constexpr void precompute(Zq z, Int b, Int* parts) {
    const std::array<Int, 2> stored = P::precompute({z.q, z.bits}, b);
    parts[0] = wrap(stored[0], z.bits), parts[1] = wrap(stored[1], z.bits);
  }

  static constexpr Range range(Zq z, Range a, Factor /*b*/) {
    const policy::Interval stated = P::range({z.q, z.bits}, a.magnitude());
    return {stated.low, stated.high};
  }

  template <class Emitter, class Word>
  static constexpr Word multiply(Emitter& e, Zq z, Word a, const Word* parts) {
    return P::multiply(e, policy::Modulus{z.q, z.bits}, a, parts[0], parts[1]);
  }
};

}  // namespace detail::inline POLYMUL_ISA

namespace policy {

template <Definition P>
struct Custom : detail::PolicyOption<detail::UserPolicy<P>> {};

}  // namespace policy
}  // namespace polymul
