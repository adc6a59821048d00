// Products for which the planner chooses codelets of thousands of operations. The lint compiles them with
// clang, whose limit on a constant expression is the tighter.
#include <polymul/polymul.hpp>

int main() {
#ifdef __aarch64__
  static polymul::Poly<polymul::Ring<65536, "x^1024 + 1">> a;
#else
  static polymul::Poly<polymul::Ring<1 << 27, "x^256 + 1">> a;
#endif
  a *= a;
}
