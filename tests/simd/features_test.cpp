// The library's own reading of the processor, against the compiler's.
#include <gtest/gtest.h>

#include <polymul/simd/x86/features.hpp>

namespace {

#ifdef __x86_64__
TEST(X86Features, AreThoseThatTheCompilerFinds) {
  const polymul::detail::X86Features own = polymul::detail::read_x86_features();
#define EXPECT_THE_SAME(NAME) EXPECT_EQ(own.NAME, __builtin_cpu_supports(#NAME) != 0) << #NAME
  EXPECT_THE_SAME(pclmul);
  EXPECT_THE_SAME(fma);
  EXPECT_THE_SAME(avx2);
  EXPECT_THE_SAME(vpclmulqdq);
  EXPECT_THE_SAME(avx512bw);
  EXPECT_THE_SAME(avx512dq);
  EXPECT_THE_SAME(avx512vl);
  EXPECT_THE_SAME(avx512vbmi);
  EXPECT_THE_SAME(avx512vbmi2);
  EXPECT_THE_SAME(avx512ifma);
  EXPECT_THE_SAME(avx512vnni);
#undef EXPECT_THE_SAME
}
#endif

}  // namespace
