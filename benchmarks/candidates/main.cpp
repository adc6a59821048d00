// Prints how far the planner's choice is from the fastest of its leading candidates.
#include "candidates.hpp"

int main() {
  fmt::print(
      "| q, f, small operand | Choice, ns | Runners-up, over the choice | Choice over the fastest |\n| --- | "
      "--: | --- | --: |\n");
  for (const auto& fields : {candidates::odd_moduli(), candidates::other_moduli()}) {
    for (const auto& [ring, plans] : fields) {
      std::string others;
      double time = 0, least = 1;
      for (std::size_t rank = 1; rank < plans.size(); ++rank) {
        const race::Result result = race::run({"", "", plans[0], plans[rank], {}});
        others += fmt::format("{}{:.2f}", rank > 1 ? ", " : "", result.ratio);
        time = result.ours;
        least = std::min(least, result.ratio);
      }
      fmt::print("| {} | {:.0f} | {} | {:.2f} |\n", ring, time, others, 1 / least);
    }
  }
}
