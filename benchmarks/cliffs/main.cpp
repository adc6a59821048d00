// Looks for an operation that is far slower in a ring than in its neighbor, or than the ring's product.
// Usage: polymul_cliffs [PART OF A NAME]. Without one, it times everything and shows the worst rows.
#include <map>

#include "neighbors.hpp"

namespace {

/// Returns the few races whose ratio has the greatest `badness`.
race::Races worst(const race::Races& races, double (*badness)(double)) {
  constexpr std::size_t shown = 6;
  std::multimap<double, race::Race, std::greater<>> ranked;
  for (const race::Race& race : races) ranked.emplace(badness(race::run(race).ratio), race);
  race::Races few;
  for (auto row = ranked.begin(); row != ranked.end() && few.size() < shown; ++row)
    few.push_back(row->second);
  return few;
}

}  // namespace

int main(int argc, char** argv) {
  const char* const filter = argc > 1 ? argv[1] : "";
  cliffs::Sweep sweep;
  cliffs::add_degrees(sweep);
  cliffs::add_moduli(sweep);
  if (argc == 1) {
    sweep.neighbors = worst(sweep.neighbors, [](double ratio) { return std::max(ratio, 1 / ratio); });
    sweep.in_products = worst(sweep.in_products, [](double ratio) { return ratio; });
  }
  const int status = race::report(sweep.neighbors, filter, "Its neighbor", "Second over first");
  const auto is_asked_for = [&](const race::Race& race) {
    return race.name.find(filter) != std::string::npos;
  };
  if (std::ranges::none_of(sweep.in_products, is_asked_for)) return status;
  return status | race::report(sweep.in_products, filter, "Beside it", "Products");
}
