// Runs each form that writes into an argument, and holds it to three promises: it leaves no secret on the
// stack, it fits a thread of 128 KiB, and it takes no more than `stack_bytes` says.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include <polymul/polymul.hpp>

#include "dead_stack.hpp"

namespace out_forms {

namespace pm = polymul;

/// A saved register or two may stay. The rest of the thread is for its own data and its first frames.
inline constexpr std::size_t most_traces = 32, most_stack = std::size_t{120} * 1024;

inline std::uint64_t next_random() {
  static std::uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

/// Takes the place of a result that nothing reads.
inline pm::Mask verdict;
inline std::uint64_t number;

/// Secret operands, and room for results.
template <class R>
struct Values {
  using P = pm::Poly<R>;
  using S = pm::Small<R, 1>;
  static constexpr std::size_t n = R::degree;

  static inline P a, b, c, pair[2], square[2][2], results[2];
  static inline S s, smalls[2];
  static inline std::int64_t words[n + 3];
  static inline std::int8_t digits[n];
  static inline std::uint8_t bytes[8 * n];
  static inline std::int64_t factor;
  static inline pm::Mask mask;

  static void renew() {
    for (P* const element :
         {&a, &b, &c, pair, pair + 1, square[0], square[0] + 1, square[1], square[1] + 1}) {
      for (auto& word : words) word = static_cast<std::int64_t>(next_random());
      element->assign(std::span(words, n));
    }
    for (S* const element : {&s, smalls, smalls + 1}) {
      for (auto& digit : digits) digit = static_cast<std::int8_t>(static_cast<int>(next_random() % 3) - 1);
      verdict = element->assign(digits);
    }
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(next_random());
    factor = static_cast<std::int64_t>(next_random());
    mask = ~mask;
  }

  template <std::size_t Count>
  static std::span<std::uint8_t> first_bytes() {
    return {bytes, Count};
  }
};

/// While one exists, the stack is also held to its bound. The test's own frames take a little more.
struct Bounded {
  static inline std::size_t bytes = most_stack;

  explicit Bounded([[maybe_unused]] std::size_t bound) {
#ifdef __OPTIMIZE__
    bytes = std::min(bound + 256, most_stack);
#endif
  }
  Bounded(const Bounded&) = delete;
  Bounded& operator=(const Bounded&) = delete;
  ~Bounded() { bytes = most_stack; }
};

inline void expect_clean(const char* form, void (*renew)(), void (*task)()) {
  const dead_stack::Findings found = dead_stack::examine(renew, task);
  EXPECT_TRUE(found.traces <= most_traces) << form << " left " << found.traces << " bytes";
  EXPECT_TRUE(found.depth <= Bounded::bytes)
      << form << " took " << found.depth << " bytes of " << Bounded::bytes;
}

/// Needs a `V` in scope that has `renew`.
#define EXPECT_CLEAN(...) ::out_forms::expect_clean(#__VA_ARGS__, V::renew, [] { __VA_ARGS__; })

template <class R>
void check_conversions() {
  using V = Values<R>;
  static pm::Small<R, 2> wider;
  static pm::Poly<pm::Ring<3, pm::cyclic(R::degree)>> ternary;
  EXPECT_CLEAN(V::c.assign(V::digits));
  EXPECT_CLEAN(V::c.assign(std::span(V::digits, R::degree / 2)));
  EXPECT_CLEAN(V::c.assign(V::words));
  EXPECT_CLEAN(V::c.assign(V::words | std::views::reverse));
  EXPECT_CLEAN(V::c.set(0, V::factor));
  EXPECT_CLEAN(verdict = V::s.assign(V::digits));
  EXPECT_CLEAN(verdict = V::s.assign(V::a));
  EXPECT_CLEAN(verdict = wider.assign(V::s));
  EXPECT_CLEAN(wider = V::s);
  EXPECT_CLEAN(V::c = V::s);
  static typename R::Coefficient canonical[R::degree];
  EXPECT_CLEAN(V::a.copy_to(canonical));
  EXPECT_CLEAN(V::a.copy_centered_to(V::words));
  EXPECT_CLEAN(V::s.copy_to(canonical));
  EXPECT_CLEAN(V::s.copy_centered_to(V::digits));
  EXPECT_CLEAN(pm::lift(ternary, V::a));
}

template <class R>
void check_sums() {
  using V = Values<R>;
  EXPECT_CLEAN(pm::add(V::c, V::a, V::b));
  EXPECT_CLEAN(pm::subtract(V::c, V::s, V::smalls[0]));
  EXPECT_CLEAN(V::c += V::s);
  EXPECT_CLEAN(V::c -= V::factor);
  EXPECT_CLEAN(pm::negate(V::c, V::s));
  EXPECT_CLEAN(pm::scale(V::c, V::a, V::factor));
  EXPECT_CLEAN(pm::select(V::c, V::mask, V::a, V::s));
  EXPECT_CLEAN(pm::select(V::s, V::mask, V::smalls[0], V::smalls[1]));
  EXPECT_CLEAN(verdict = pm::equal(V::a, V::s) | pm::within(V::s, 1));
  EXPECT_CLEAN(number = pm::infinity_norm(V::a) + pm::weight(V::a));
  static decltype(pm::wide_squared_norm(V::a)) squares;
  EXPECT_CLEAN(pm::detail::expose(new (&squares) auto(pm::wide_squared_norm(V::a))));
}

/// Needs q ≥ 64.
template <class R>
void check_rounding() {
  using V = Values<R>;
  static pm::Poly<pm::Ring<16, pm::cyclic(R::degree)>> compressed;
  constexpr std::uint64_t base = std::uint64_t{1} << (pm::detail::wide::floor_log2(R::modulus) / 2 + 1);
  static pm::Digits<R, base> parts;
  EXPECT_CLEAN(pm::compress<4>(compressed, V::a));
  EXPECT_CLEAN(pm::compress<4>(compressed, V::a), pm::decompress(V::c, compressed));
  EXPECT_CLEAN(pm::round_to_multiple<3>(V::c, V::a));
  EXPECT_CLEAN(pm::centered_mod<3>(V::s, V::a));
  EXPECT_CLEAN(pm::split_bits<32>(V::b, V::c, V::a));
  EXPECT_CLEAN(pm::split_bits_wrapped<24>(V::b, V::c, V::a));
  EXPECT_CLEAN(pm::decompose<base>(parts, V::a));
  EXPECT_CLEAN(pm::decompose_symmetric<base>(parts, V::a));
}

template <class R>
void check_strings() {
  using V = Values<R>;
  constexpr int bits = std::bit_width(static_cast<std::uint64_t>(R::modulus - 1));
  constexpr std::size_t whole = pm::packed_bytes<R, bits>, few = pm::packed_bytes<R, 2>;
  static pm::Small<R, 1, 9> sparse;
  EXPECT_CLEAN(verdict = pm::pack<bits>(V::template first_bytes<whole>(), V::a));
  EXPECT_CLEAN(verdict = pm::unpack<bits>(V::c, V::template first_bytes<whole>()));
  EXPECT_CLEAN(verdict = pm::pack_centered<2, 1>(V::template first_bytes<few>(), V::s));
  EXPECT_CLEAN(verdict = pm::unpack_centered<2, 1>(V::s, V::template first_bytes<few>()));
  EXPECT_CLEAN(pm::pack_compressed<2>(V::template first_bytes<few>(), V::a));
  EXPECT_CLEAN(verdict = pm::unpack_decompressed<2>(V::c, V::template first_bytes<few>()));
  EXPECT_CLEAN(pm::sample_gaussian<2>(V::c, V::bytes));
  EXPECT_CLEAN(pm::sample_binomial<3>(V::c, V::template first_bytes<pm::binomial_bytes<R, 3>>()));
  EXPECT_CLEAN(pm::sample_fixed_weight(sparse, V::template first_bytes<pm::fixed_weight_bytes<R>>()));
  static std::uint32_t keys[R::degree];
  EXPECT_CLEAN(std::memcpy(keys, V::bytes, sizeof keys), pm::sort(keys));
}

template <class R>
void check_shifts() {
  using V = Values<R>;
  const Bounded bounded(pm::stack_bytes<R, pm::CoefficientOperations>);
  EXPECT_CLEAN(pm::shift(V::c, V::a, 3));
  EXPECT_CLEAN(pm::shift(V::c, V::s, 100));
  EXPECT_CLEAN(pm::shift_secret(V::c, V::a, static_cast<std::uint16_t>(V::factor)));
  if constexpr (pm::detail::period<R> != 0) EXPECT_CLEAN(pm::automorphism(V::c, V::a, -1));
}

template <class R>
void check_coefficient_operations() {
  const Bounded bounded(pm::stack_bytes<R, pm::CoefficientOperations>);
  check_conversions<R>();
  check_sums<R>();
  check_rounding<R>();
  check_strings<R>();
  check_shifts<R>();
}

template <class R, class... Options>
void check_product() {
  using V = Values<R>;
  SCOPED_TRACE(testing::Message() << "degree " << R::degree);
  EXPECT_CLEAN(pm::multiply<Options...>(V::c, V::a, V::b));
}

template <class R>
void check_views() {
  using V = Values<R>;
  static typename R::Centered integers[R::degree];
  EXPECT_CLEAN(pm::multiply(pm::centered_view<R>(integers), pm::view<R>(std::span(V::words, R::degree)),
                            pm::view<R>(V::digits)));
  EXPECT_CLEAN(pm::add(pm::centered_view<R>(integers), pm::view<R>(V::digits), V::a));
  EXPECT_CLEAN(pm::pack_compressed<8>(V::template first_bytes<R::degree>(),
                                      pm::view<R>(std::span(V::words, R::degree))));
}

/// Makes the entries of a list on demand.
template <class List>
auto on_demand(const List& list) {
  return list | std::views::transform([](const auto& entry) { return entry; });
}

template <class R>
void check_sums_of_products() {
  using V = Values<R>;
  using P = pm::Poly<R>;
  using S = pm::Small<R, 1>;
  static pm::Prepared<R, P, S> ready[2][2];
  static pm::Accumulator<R, P, S> sum;
  EXPECT_CLEAN(pm::prepare(ready[0][0], V::a));
  EXPECT_CLEAN(pm::prepare(ready[1][1], V::s));
  EXPECT_CLEAN(pm::multiply(V::c, ready[0][0], V::s));
  EXPECT_CLEAN(pm::multiply(V::c, ready[0][0], V::a));
  EXPECT_CLEAN(pm::matvec(V::results, ready, V::smalls));
  EXPECT_CLEAN(pm::dot(V::c, std::span(ready[0], 2), std::span(V::smalls, 2)));
  EXPECT_CLEAN(pm::dot(V::c, std::span(ready[0], 2), on_demand(V::smalls)));
  EXPECT_CLEAN(sum.add_product(ready[0][0], V::s), sum.add_product(V::a, V::b), sum.finish(V::c));
}

template <class R>
void check_unprepared_matrix() {
  using V = Values<R>;
  EXPECT_CLEAN(pm::dot(V::c, V::square[0], V::pair));
  EXPECT_CLEAN(pm::matvec(V::square[0], V::square, V::pair));
}

template <class R>
void check_inversion() {
  using V = Values<R>;
  EXPECT_CLEAN(verdict = pm::invert(V::pair, V::pair));
  const Bounded batch(pm::stack_bytes<R, pm::Inversion, pm::Poly<R>, 2>);
  EXPECT_CLEAN(verdict = pm::invert(V::results, V::smalls));
  const Bounded single(pm::stack_bytes<R, pm::Inversion>);
  EXPECT_CLEAN(verdict = pm::invert(V::c, V::s));
}

/// A workspace takes the place of the stack, and is left zero.
template <class R>
void check_inversion_in_workspace() {
  using V = Values<R>;
  static pm::Workspace<R, pm::Inversion> workspace;
  const Bounded bounded(pm::detail::inversion_bytes<pm::detail::Counted::frames, R, 0>());
  EXPECT_CLEAN(verdict = pm::invert(V::c, V::a, workspace));
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&workspace);
  EXPECT_TRUE(std::all_of(bytes, bytes + sizeof workspace, [](std::uint8_t byte) { return byte == 0; }));
}

template <class N>
struct TransformedValues : Values<typename N::ring> {
  using Base = Values<typename N::ring>;
  static inline N z, vector[2], matrix[2][2];

  static void renew() {
    Base::renew();
    for (std::size_t i = 0; i < 2; ++i) {
      vector[i].residues() = Base::pair[i];
      for (std::size_t j = 0; j < 2; ++j) matrix[i][j].residues() = Base::square[i][j];
    }
  }
};

template <class N>
void check_domain() {
  using V = TransformedValues<N>;
  EXPECT_CLEAN(pm::matvec(V::vector, V::matrix, V::vector));
  EXPECT_CLEAN(pm::matvec(V::results, pm::transposed(V::matrix), std::span(V::smalls, 2)));
  const Bounded bounded(pm::stack_bytes<typename N::ring, N, N, 2>);
  EXPECT_CLEAN(pm::to_ntt(V::z, V::s));
  EXPECT_CLEAN(pm::from_ntt(V::c, V::vector[0]));
  EXPECT_CLEAN(pm::to_ntt(V::vector[0], V::vector[0].residues()));
  EXPECT_CLEAN(pm::from_ntt(V::vector[0].residues(), V::vector[0]));
  EXPECT_CLEAN(pm::multiply(V::z, V::vector[0], V::vector[1]));
  EXPECT_CLEAN(V::vector[0] *= V::vector[1]);
  EXPECT_CLEAN(pm::multiply_add(V::z, V::vector[0], V::vector[1], V::z));
  EXPECT_CLEAN(pm::automorphism(V::vector[0], V::vector[0], -1));
  EXPECT_CLEAN(pm::dot(V::z, V::matrix[0], V::vector));
  EXPECT_CLEAN(pm::matvec(V::results, V::matrix, V::smalls));
  EXPECT_CLEAN(verdict = pm::invert(V::z, V::vector[0]));
}

}  // namespace out_forms
