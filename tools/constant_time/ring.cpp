// The program behind `scripts/constant-time --ring`, which defines the macro.
#include <polymul/constant_time.hpp>

#ifndef POLYMUL_RING
#define POLYMUL_RING pow2(64), "x^16 + 1"
#endif

using namespace polymul;

int main() { constant_time::run<Ring<POLYMUL_RING>>(); }
