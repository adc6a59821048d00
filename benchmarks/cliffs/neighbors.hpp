// Races the same operations in two rings that differ little, but lie on either side of a change of method.
#pragma once

#include "../operands.hpp"
#include "../race.hpp"

namespace cliffs {

namespace pm = polymul;
using operands::drawn, operands::prime_from;

struct Sweep {
  race::Races neighbors;    ///< An operation in one ring, and in the other.
  race::Races in_products;  ///< A product, and another operation in its ring.
};

struct Operation {
  const char* name;
  race::Timer timer;
  bool is_cheap;  ///< True if it should take no more than a few products.
};

/// The first is the product.
template <class R>
std::vector<Operation> operations() {
  struct Data : operands::Product<R> {
    // Half as long again, so that it has to be reduced.
    pm::Poly<pm::Ring<12289, pm::cyclic(R::degree * 3 / 2)>> longer = operands::random<decltype(longer)>();
    pm::Mask verdict;
  };
  const auto d = std::make_shared<Data>();
  std::vector<Operation> all = {{"product", race::timer([d] { d->run(); }), false},
                                {"inverse", race::timer([d] { d->verdict = pm::invert(d->c, d->a); }), false},
                                {"sum", race::timer([d] { pm::add(d->c, d->a, d->b); }), false},
                                {"scale", race::timer([d] { pm::scale(d->c, d->a, 12345); }), false},
                                {"lift", race::timer([d] { pm::lift(d->c, d->longer); }), true}};
  if constexpr (pm::detail::period<R> != 0)
    all.push_back({"automorphism", race::timer([d] { pm::automorphism(d->c, d->a, -1); }), true});
  return all;
}

template <class R>
std::string name_of(std::string_view f) {
  return fmt::format("{}, {} of degree {}", static_cast<std::uint64_t>(R::modulus), f, R::degree);
}

template <class A, class B>
void add_neighbors(Sweep& sweep, std::string_view f) {
  const std::vector<Operation> first = operations<A>(), second = operations<B>();
  const std::string names[] = {name_of<A>(f), name_of<B>(f)};
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::string operation = first[i].name;
    const int rounds = operation == "inverse" ? 7 : 41;
    sweep.neighbors.push_back(
        {operation + ": " + names[0], names[1], first[i].timer, second[i].timer, {}, rounds});
    if (!first[i].is_cheap) continue;
    sweep.in_products.push_back(
        {"product: " + names[0], operation, first[0].timer, first[i].timer, {}, rounds});
    sweep.in_products.push_back(
        {"product: " + names[1], operation, second[0].timer, second[i].timer, {}, rounds});
  }
}

/// x^N - x - 1.
template <std::size_t N>
inline constexpr auto trinomial = [] {
  std::array<int, N + 1> f{-1, -1};
  f[N] = 1;
  return f;
}();

void add_degrees(Sweep& sweep);
void add_moduli(Sweep& sweep);

}  // namespace cliffs
