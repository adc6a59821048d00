// Products in long rings, and those with the longest base product and the longest pass, which must compile
// within the default limits on constant evaluation.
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
  static polymul::Poly<polymul::Ring<2013265921, "x^192 - 1">> a;
  polymul::multiply<polymul::Plan<polymul::fft::CooleyTukey<2, 3>>>(a, a, a);
  static polymul::Poly<polymul::Ring<8192, "x^256 + 1">> b;
  polymul::multiply<polymul::Plan<polymul::fft::Nussbaumer<16>>>(b, b, b);
}
