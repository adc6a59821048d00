// Products in long rings, which must compile within the default limits on constant evaluation.
#include <polymul/polymul.hpp>

namespace {

template <auto Q, std::size_t N>
void square_in_place() {
  static polymul::Poly<polymul::Ring<Q, polymul::negacyclic(N)>> a;
  a *= a;
}

}  // namespace

int main() {
  square_in_place<12289, 1024>();
  square_in_place<1073479681, 4096>();
  square_in_place<1152921504606584833, 32768>();
}
