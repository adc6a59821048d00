// Times the planner's leading candidates for a ring against its choice.
#pragma once

#include "../operands.hpp"
#include "../race.hpp"

namespace candidates {

#ifdef __clang_analyzer__
inline constexpr int count = 1;  // clang-tidy would plan each, only to check the same code again
#else
inline constexpr int count = 4;
#endif

struct Field {
  std::string ring;
  std::array<race::Timer, count> plans;  ///< The planner's choice first.
};

template <class R, std::int64_t Bound = 0>
Field field(const char* f) {
  namespace pm = polymul;
  using Right = std::conditional_t<Bound == 0, pm::Poly<R>, pm::Small<R, std::max<std::int64_t>(Bound, 1)>>;
  const auto p = std::make_shared<operands::Product<R, Right>>();
  const auto timers = [&]<int... Rank>(std::integer_sequence<int, Rank...>) {
    return std::array{
        race::timer([p] { pm::multiply<pm::simd::Avx2, pm::goal::RunnerUp<Rank>>(p->c, p->a, p->b); })...};
  };
  return {fmt::format("{}, {}{}", R::modulus, f, Bound == 0 ? "" : fmt::format(", ±{}", Bound)),
          timers(std::make_integer_sequence<int, count>())};
}

// A macro, so that f is written once for both the type and the table.
#define CANDIDATES(q, f, bound) candidates::field<polymul::Ring<q, f>, bound>(f)

std::vector<Field> odd_moduli();
std::vector<Field> other_moduli();

}  // namespace candidates
