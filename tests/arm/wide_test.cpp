// The wide rings, as one file so that they share their loops.
#include "../wide/random_wide_test.cpp"  // NOLINT(bugprone-suspicious-include)
#include "../wide/wide_rings_test.cpp"   // NOLINT(bugprone-suspicious-include)
