#include <polymul/polymul.hpp>

int main() {
  using P = polymul::Poly<polymul::Ring<97, "x^2 + 1">>;
  return P::from({1, 2}) * P::from({3, 4}) == P::from({92, 10}) ? 0 : 1;
}
