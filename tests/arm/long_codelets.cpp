// Products for which the planner chooses codelets of thousands of operations. The lint compiles them with
// clang, whose limit on a constant expression is the tighter.
#include <polymul/polymul.hpp>

#ifdef __aarch64__
using Unrolled = polymul::Ring<65536, "x^1024 + 1">;
#else
using Unrolled = polymul::Ring<1 << 27, "x^256 + 1">;
#endif

void square_unrolled(polymul::Poly<Unrolled>& a) { a *= a; }
