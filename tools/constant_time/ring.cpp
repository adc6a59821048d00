// The program behind `scripts/constant-time --ring`, which defines the macro.
#include <polymul/constant_time.hpp>

#ifndef POLYMUL_RING
#define POLYMUL_RING 3329, "x^256 + 1"
#endif

using namespace polymul;

int main() { constant_time::run<Ring<POLYMUL_RING>>(); }
