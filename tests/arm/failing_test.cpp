// The control for the stand-in for GoogleTest and for the board's exit code: this program must fail.
#include "../support/compiled.hpp"

namespace compiled {
namespace {

TEST(Control, AProductIsCheckedAgainstTheWrongRing) {
  using R = pm::Ring<97, "x^2 + 1">;
  check_products<R>(cyclic<R>());
}

}  // namespace
}  // namespace compiled
