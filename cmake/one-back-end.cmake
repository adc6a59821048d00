# Sets polymul_one_back_end to the flag, if any, for test programs that need not run without AVX2. With it each
# product is compiled once and not twice, and a host that has AVX2 would never have run the second copy.
set(polymul_one_back_end "")
if(POLYMUL_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING AND NOT POLYMUL_ARM AND (POLYMUL_SANITIZED OR NOT POLYMUL_ALL_TESTS))
  include(CheckCXXSourceRuns)
  check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" POLYMUL_HOST_HAS_AVX2)
  if(POLYMUL_HOST_HAS_AVX2)
    set(polymul_one_back_end -mavx2)
  endif()
endif()
