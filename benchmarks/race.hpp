// Times two operations in alternating short rounds, so that both see the same machine.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace race {

/// Runs an operation a given number of times, and returns the nanoseconds that each took.
using Timer = std::function<double(int)>;

template <class Operation>
Timer timer(const Operation& operation) {
  return [operation](int repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) {
      operation();
      benchmark::ClobberMemory();
    }
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() /
           repeats;
  };
}

struct Race {
  std::string name;
  std::string rival;
  Timer ours;
  Timer theirs;
  std::function<bool()>
      agree;  ///< Compares the results of the last runs. Empty if they are not meant to agree.
  int rounds = 301;
  int fewest = 1;  ///< The least calls in a round.
};

using Races = std::vector<Race>;

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Result {
  double ours;
  double theirs;
  double ratio;  ///< The median over the rounds of their time over ours.
};

inline Result run(const Race& race) {
  constexpr double round_ns = 200'000;
  const auto repeats = [&](const Timer& side) {
    side(3);
    return std::max(race.fewest, static_cast<int>(round_ns / side(10)));
  };
  const int our_repeats = repeats(race.ours), their_repeats = repeats(race.theirs);
  std::vector<double> ours, theirs, ratios;
  for (int round = 0; round < race.rounds; ++round) {
    ours.push_back(race.ours(our_repeats));
    theirs.push_back(race.theirs(their_repeats));
    ratios.push_back(theirs.back() / ours.back());
  }
  return {median(ours), median(theirs), median(ratios)};
}

/// Prints a Markdown table of the races whose name holds `filter`. Returns the program's exit status.
inline int report(const Races& races, std::string_view filter, std::string_view rival,
                  std::string_view ratio) {
  fmt::print("| Operation | ns | {} | ns | {} |\n| --- | --: | --- | --: | --: |\n", rival, ratio);
  int ran = 0, disagreed = 0;
  for (const Race& race : races) {
    if (race.name.find(filter) == std::string::npos) continue;
    ++ran;
    race.ours(1);
    race.theirs(1);
    if (race.agree && !race.agree()) {
      fmt::print(stderr, "{}: {} gives a different result\n", race.name, race.rival);
      ++disagreed;
      continue;
    }
    const Result result = run(race);
    fmt::print("| {} | {:.0f} | {} | {:.0f} | {:.2f} |\n", race.name, result.ours, race.rival, result.theirs,
               result.ratio);
  }
  fmt::print("\n");
  if (ran == 0) fmt::print(stderr, "no operation's name holds \"{}\"\n", filter);
  return ran == 0 || disagreed > 0 ? 1 : 0;
}

}  // namespace race
