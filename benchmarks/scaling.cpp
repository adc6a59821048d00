// How time and memory grow from degree 4096 to 131072. Each length races degree 4096 under the same modulus.
#include "operands.hpp"
#include "race.hpp"

namespace {

namespace pm = polymul;
using operands::product_timer;

template <auto Q, int Twos>
using Negacyclic = pm::Ring<Q, pm::negacyclic(1 << Twos)>;

template <auto Q, int... Twos>
void print_row(const char* name, std::integer_sequence<int, Twos...> /*lengths*/) {
  const auto growth = [](const race::Timer& longer, int twos) {
    const race::Result result = race::run({"", "", product_timer<Negacyclic<Q, 12>>(), longer, {}});
    return result.ratio * (12 << 12) / (twos << twos);
  };
  const auto bytes = [](const pm::Explanation& e, std::size_t n) {
    return (e.scratch_bytes + e.table_bytes) / n;
  };
  fmt::print("| {} |", name);
  (fmt::print(" {:.2f} |", growth(product_timer<Negacyclic<Q, Twos>>(), Twos)), ...);
  fmt::print(" {} | {} |\n", bytes(pm::explain<Negacyclic<Q, 12>>(), 4096),
             bytes(pm::explain<Negacyclic<Q, 17>>(), 131072));
}

}  // namespace

int main() {
  fmt::print("| q | 2^13 | 2^14 | 2^15 | 2^16 | 2^17 | Bytes per coefficient at 2^12 | At 2^17 |\n");
  fmt::print("| --- | --: | --: | --: | --: | --: | --: | --: |\n");
  constexpr std::integer_sequence<int, 13, 14, 15, 16, 17> lengths;
  print_row<1073479681>("30-bit prime", lengths);
  print_row<1125899903827969>("50-bit prime", lengths);
  print_row<1152921504606584833>("60-bit prime", lengths);
  print_row<pm::pow2(64).value>("2^64", lengths);
}
