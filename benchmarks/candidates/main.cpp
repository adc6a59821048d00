// Prints how far the planner's choice is from the fastest of its leading candidates.
#include "candidates.hpp"

int main() {
  fmt::print(
      "| q, f, small operand | Choice, ns | Runners-up, over the choice | Choice over the fastest |\n| --- | "
      "--: | --- | --: |\n");
  for (const auto& fields : {candidates::small_primes(), candidates::other_moduli()}) {
    for (const candidates::Field& field : fields) {
      const std::vector<race::Result> results = candidates::run(field);
      if (results.empty()) return 1;
      std::string others;
      double least = 1;
      for (std::size_t rank = 1; rank < results.size(); ++rank) {
        others += fmt::format("{}{:.2f}", rank > 1 ? ", " : "", results[rank].ratio);
        least = std::min(least, results[rank].ratio);
      }
      fmt::print("| {} | {:.0f} | {} | {:.2f} |\n", field.ring, results[0].ours, others, 1 / least);
    }
  }
}
