polymul_find(GTest)
polymul_find(fmt)
find_package(Threads REQUIRED)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
include(GoogleTest)

# Parsing these takes a third of a short test's compile time.
add_library(prelude OBJECT support/interpreted.cpp)
target_link_libraries(prelude PUBLIC polymul::polymul polymul_warnings GTest::gtest_main fmt::fmt Threads::Threads)
target_precompile_headers(prelude PRIVATE <polymul/polymul.hpp> <gtest/gtest.h> <random>)

# Optimizing the sanitized sample takes far longer than it saves.
set(test_flags ${polymul_one_back_end} $<$<BOOL:${POLYMUL_SANITIZED_SAMPLE}>:-O0>)
target_compile_options(prelude PRIVATE ${test_flags})

include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx512vbmi2\"); }" POLYMUL_HOST_HAS_AVX512)
# With this flag, the sample compiles a program for AVX-512 only where that code can run.
set(avx512_if_it_runs "")
if(NOT POLYMUL_HOST_HAS_AVX512)
  set(avx512_if_it_runs ${polymul_no_avx512})
endif()

# These choose their back end at run time, since they also run without AVX2, or are checked for constant time.
set(with_avx512 avx512_test dynamic_test)
set(dispatching ${with_avx512})
if(NOT POLYMUL_SANITIZED)
  list(APPEND dispatching api_test wide_test xsimd_test examples_test)
endif()
if(POLYMUL_ALL_TESTS)
  list(APPEND dispatching random_wide_test)
endif()

find_library(POLYMUL_GMP gmp REQUIRED)
add_library(polymul_gmp INTERFACE)
target_link_libraries(polymul_gmp INTERFACE ${POLYMUL_GMP})
target_compile_definitions(polymul_gmp INTERFACE POLYMUL_TEST_GMP)

function(polymul_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE polymul::polymul polymul_warnings GTest::gtest_main fmt::fmt Threads::Threads)
  if(NOT name IN_LIST dispatching)
    target_compile_options(${name} PRIVATE ${test_flags})
    target_precompile_headers(${name} REUSE_FROM prelude)
  elseif(name IN_LIST with_avx512)
    target_compile_options(${name} PRIVATE ${avx512_if_it_runs})
  else()
    target_compile_options(${name} PRIVATE ${polymul_no_avx512})
  endif()
endfunction()

function(polymul_test name)
  polymul_program(${name} ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 NO_PRETTY_TYPES NO_PRETTY_VALUES TEST_FILTER -Thorough*)
endfunction()

# Tests whose names start with Thorough are left to `scripts/test thorough`, which keeps the usual suite short.
add_custom_target(thorough)
function(polymul_thorough_test name)
  polymul_program(${name} EXCLUDE_FROM_ALL ${ARGN})
  add_dependencies(thorough ${name})
  add_test(NAME Thorough.${name} COMMAND ${name})
endfunction()

# The compiled library.
polymul_test(api_test values/poly_test.cpp values/small_test.cpp ring/ring_test.cpp values/timing_scope_test.cpp
  simd/features_test.cpp)
polymul_test(operations_test
  operations/bit_strings_test.cpp operations/floating_test.cpp operations/lists_test.cpp operations/portable_test.cpp operations/sweep_test.cpp
  operations/wide_rounding_test.cpp operations/wide_strings_test.cpp)
polymul_test(inversion_test invert/portable_test.cpp)

# As one file, these share their loops.
polymul_test(wide_test arith/wide_numbers_test.cpp looped/wide_rings_test.cpp looped/wide_interface_test.cpp)
set_target_properties(wide_test PROPERTIES UNITY_BUILD ON)
target_link_libraries(wide_test PRIVATE polymul_gmp)

# The sanitized sample leaves these out. Planning and recording have the checks of constant evaluation.
if(NOT POLYMUL_SANITIZED_SAMPLE)
  # The engine, at run time and through the interpreter.
  polymul_test(engine_test
    $<TARGET_OBJECTS:prelude>
    arith/number_theory_test.cpp arith/policies_test.cpp
    codelet/recorder_test.cpp
    fft/blocks_test.cpp recorded/domain_test.cpp recorded/random_plans_test.cpp recorded/random_rings_test.cpp plan/search_test.cpp
    plan/cost_test.cpp)
  target_sources(operations_test PRIVATE operations/rounding_test.cpp operations/monomial_test.cpp)
  polymul_test(rings_test products/rings/awkward_test.cpp simd/primitives_test.cpp simd/carryless_test.cpp)
  target_sources(api_test PRIVATE products/multiply_test.cpp operations/ntt_test.cpp operations/default_root_test.cpp)
  if(POLYMUL_ALL_TESTS)
    polymul_test(sums_and_plans_test products/linear_test.cpp products/on_demand_test.cpp engine/planner_test.cpp)
  else()
    polymul_thorough_test(sums_and_plans_test products/linear_test.cpp products/on_demand_test.cpp engine/planner_test.cpp)
  endif()
endif()

if(POLYMUL_SANITIZED AND POLYMUL_ALL_TESTS)
  target_sources(wide_test PRIVATE looped/random_wide_test.cpp)
  target_sources(inversion_test PRIVATE invert/large_test.cpp)
endif()

# Rings at run time. As one file, these share their loops.
if(NOT POLYMUL_SANITIZED_SAMPLE)
  set(dynamic_tests
    dynamic/ring_test.cpp dynamic/ntt_test.cpp dynamic/rns_test.cpp dynamic/word_steps_test.cpp dynamic/memory_test.cpp
    dynamic/sampling_test.cpp dynamic/checker_test.cpp)
  # A sanitizer has its own ways with the stack.
  if(NOT POLYMUL_SANITIZED)
    list(APPEND dynamic_tests dynamic/traces_test.cpp)
  endif()
  if(POLYMUL_ALL_TESTS)
    polymul_test(dynamic_test ${dynamic_tests})
  else()
    polymul_thorough_test(dynamic_test ${dynamic_tests})
  endif()
  set_target_properties(dynamic_test PROPERTIES UNITY_BUILD ON)
  target_link_libraries(dynamic_test PRIVATE polymul_gmp)
endif()

# More rings for the same code. Under a sanitizer they would double the suite's time.
if(NOT POLYMUL_SANITIZED)
  polymul_thorough_test(more_rings_test products/rings/general_test.cpp)
  if(POLYMUL_ALL_TESTS)
    target_sources(more_rings_test PRIVATE products/rings/schemes_test.cpp products/rings/published_test.cpp
      products/rings/published_plans_test.cpp products/rings/word_boundary_test.cpp)
  else()
    target_compile_definitions(more_rings_test PRIVATE POLYMUL_TEST_SAMPLE)
  endif()
  polymul_thorough_test(views_test products/views_test.cpp products/binary_test.cpp)
  polymul_thorough_test(more_inversion_test invert/primes_test.cpp invert/composites_test.cpp invert/large_test.cpp)
  polymul_thorough_test(random_wide_test looped/random_wide_test.cpp looped/pointwise_test.cpp)
  target_link_libraries(random_wide_test PRIVATE polymul_gmp)
  # It takes only the best back end's loops, and the next program has AVX-512's.
  target_compile_definitions(random_wide_test PRIVATE $<$<BOOL:${POLYMUL_ALL_TESTS}>:POLYMUL_NO_AVX512>)
  # Tests that run on the best back end, once more where that may be AVX-512.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND (POLYMUL_HOST_HAS_AVX512 OR POLYMUL_ALL_TESTS))
    polymul_thorough_test(avx512_test
      simd/avx512_test.cpp simd/primitives_test.cpp simd/carryless_test.cpp looped/random_wide_test.cpp looped/pointwise_test.cpp
      operations/bit_strings_test.cpp operations/sweep_test.cpp operations/default_root_test.cpp verify/looped/facts_test.cpp
      schemes/keccak_test.cpp ../examples/schemes/keccak.cpp)
    target_compile_options(avx512_test PRIVATE -mavx2)
    target_link_libraries(avx512_test PRIVATE polymul_gmp OpenSSL::Crypto)
    set_tests_properties(Thorough.avx512_test PROPERTIES SKIP_REGULAR_EXPRESSION "has no AVX-512")
  endif()
  polymul_thorough_test(verify_test verify/recorded/recorded_test.cpp verify/recorded/mutants_test.cpp $<TARGET_OBJECTS:prelude>)
  target_sources(verify_test PRIVATE
    verify/looped/rings_test.cpp verify/looped/mutants_test.cpp verify/looped/faults_test.cpp verify/looped/facts_test.cpp
    products/sections_test.cpp)
  set_target_properties(verify_test PROPERTIES UNITY_BUILD ON)
  add_test(NAME Thorough.LoopedLemmasHoldInZ3 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/verify/looped/facts.sh)
  polymul_thorough_test(wipe_test values/wipe_test.cpp values/wipe_heap_test.cpp)
  set_target_properties(wipe_test PROPERTIES UNITY_BUILD ON)
  polymul_thorough_test(fuzz_test $<TARGET_OBJECTS:prelude> fuzz/replay_test.cpp)
  # It runs for much less time than optimizing it would take.
  set_source_files_properties(fuzz/replay_test.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
  polymul_thorough_test(xsimd_test simd/xsimd_test.cpp)
  polymul_use_xsimd(xsimd_test PRIVATE)
  polymul_thorough_test(facts_test $<TARGET_OBJECTS:prelude>
    facts/exhaustive_test.cpp facts/reductions_test.cpp facts/z3_test.cpp facts/worst_case_test.cpp facts/forms_test.cpp)
  set_target_properties(facts_test PROPERTIES UNITY_BUILD ON)
  if(POLYMUL_ALL_TESTS)
    target_sources(xsimd_test PRIVATE facts/worst_case_test.cpp support/interpreted.cpp)
  endif()
  if(POLYMUL_ALL_TESTS)
    foreach(shard 0 1)
      add_test(NAME Thorough.MoreRandomRings${shard} COMMAND engine_test --gtest_filter=Thorough*)
      set_tests_properties(Thorough.MoreRandomRings${shard} PROPERTIES
        ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}" COST 100)
    endforeach()
    add_dependencies(thorough engine_test)
  endif()
  polymul_thorough_test(examples_test examples/big_integers_test.cpp)
  target_link_libraries(examples_test PRIVATE polymul_gmp)
  target_compile_definitions(examples_test PRIVATE $<$<BOOL:${POLYMUL_ALL_TESTS}>:POLYMUL_TEST_BOTH_SIZES>)
endif()

if(TARGET polymul_kat)
  polymul_test(schemes_test
    schemes/kem_test.cpp schemes/ml_dsa_test.cpp schemes/falcon_test.cpp schemes/key_exchange_test.cpp
    schemes/newhope_test.cpp schemes/ntru_headers_test.cpp schemes/keccak_test.cpp)
  target_link_libraries(schemes_test PRIVATE polymul_schemes OpenSSL::Crypto)
  # A sanitizer has its own ways with the stack.
  if(NOT POLYMUL_SANITIZED)
    target_sources(schemes_test PRIVATE schemes/traces_test.cpp)
  endif()
  add_test(NAME Kat.ReadsGoodFilesAndNamesBadLines COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/schemes/kat.sh $<TARGET_FILE:polymul_kat>)
  add_test(NAME Kat.EveryPublishedVectorPasses COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/schemes/vectors.sh $<TARGET_FILE:polymul_kat>)
  set_tests_properties(Kat.EveryPublishedVectorPasses PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(TARGET polymul_demo)
  add_test(NAME Demo.ChecksItsProducts COMMAND polymul_demo)
  add_test(NAME Examples.ACustomPolicyAgreesWithThePlanner COMMAND polymul_custom_policy)
  add_test(NAME Examples.CustomBlocksAgreeWithThePlanner COMMAND polymul_custom_block)
  add_test(NAME Examples.BfvDecryptsItsProducts COMMAND polymul_bfv)
  add_test(NAME Examples.CkksDecryptsItsSquares COMMAND polymul_ckks)
  add_test(NAME Examples.TfheDecryptsItsExternalProducts COMMAND polymul_tfhe)
endif()

# With g++ some wait for the thorough suite.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(later Thorough.)
endif()

if(TARGET polymul_plan)
  if(later)
    set_target_properties(polymul_plan PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(thorough polymul_plan)
  endif()
  add_test(NAME ${later}PolymulPlanAnswersAndRefuses COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tools/plan.sh $<TARGET_FILE:polymul_plan>)
  set(python ${CMAKE_COMMAND} -E env POLYMUL_PLAN=$<TARGET_FILE:polymul_plan> python3 -B -m unittest discover -s)
  add_test(NAME ${later}PolymulPlanSweepsAndWritesFiles COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/tools -p command_test.py)
endif()

# The remaining tests run other programs on a binary, or build their own, which a sanitizer does not affect.
if(POLYMUL_SANITIZED)
  return()
endif()

function(polymul_script_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${CMAKE_CXX_COMPILER} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS script)
endfunction()

polymul_script_test(FloatingPoint.IsExactUnderFastMathAndAnyRounding programs/floating_point.sh)
set_tests_properties(FloatingPoint.IsExactUnderFastMathAndAnyRounding PROPERTIES SKIP_RETURN_CODE 77)
polymul_script_test(TimingScope.WarnsWithoutAName programs/timing_scope.sh)
polymul_script_test(${later}DeadStack.IsCleanInNarrowRings secrets/check.sh narrow_test.cpp -O2 ${polymul_one_back_end})
polymul_script_test(${later}ConstexprLimits.AreEnoughByDefault programs/constexpr_limit.sh)

# The sample has these with g++ alone.
if(later OR POLYMUL_ALL_TESTS)
  polymul_script_test(Package.WorksInstalledAndFetched package/check.sh)
  polymul_script_test(${later}Errors.ShowOneSentence errors/check.sh)
  polymul_script_test(${later}Results.WarnWhenDropped errors/dropped.sh)
  polymul_script_test(${later}Headers.SurviveOtherLibrariesMacros programs/foreign_macros.sh ${polymul_one_back_end} -UPOLYMUL_NO_AVX512)
  polymul_script_test(${later}DeadStack.IsCleanInLargeRings secrets/check.sh large_test.cpp -O2 ${avx512_if_it_runs})
  polymul_script_test(${later}SmallStack.IsEnough-O0 programs/small_stack.sh -O0 ${avx512_if_it_runs})
  polymul_script_test(${later}FirstUse.IsCleanUnderThreadSanitizer programs/first_use.sh)
  polymul_script_test(${later}Operations.CanBeCompiledOnce programs/once.sh)
endif()
if(POLYMUL_ALL_TESTS)
  polymul_script_test(${later}SmallStack.IsEnough-O2 programs/small_stack.sh -O2)
endif()

if(later AND TARGET polymul_plan)
  if(POLYMUL_ALL_TESTS)
    polymul_script_test(Thorough.ABackEndIsOneFileAndOneEntry extending/check.sh backend)
    polymul_script_test(Thorough.ABlockIsOneFileAndOneEntry extending/check.sh block)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_test(NAME Thorough.EmittedCIsRightAndConstantTime COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/emitted -p host_test.py)
  endif()
  polymul_script_test(Thorough.CLinksWithoutTheCxxLibrary examples/from_c.sh ${polymul_one_back_end})
  polymul_script_test(Thorough.TheArchiveWritesCAndMultiplies package/command.sh ${PROJECT_BINARY_DIR})
  polymul_script_test(Dependencies.ArePinnedByHash tools/pins.sh)
  polymul_script_test(Thorough.PackageWorksWithoutCMake package/without_cmake.sh)
  polymul_script_test(Thorough.GraphvizReadsThePlans tools/graph.sh $<TARGET_FILE:polymul_plan>)
  polymul_script_test(Thorough.TheManualsSamplesAndLinksWork docs/check.sh $<TARGET_FILE:polymul_plan>)
  polymul_script_test(Thorough.BenchmarkScriptTimesAndRefuses tools/benchmark.sh $<TARGET_FILE:polymul_plan>)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # A sample of the matrix. In the whole run, .ci/run ends with all of it.
  set(matrix ${PROJECT_SOURCE_DIR}/scripts/constant-time-matrix)
  if(POLYMUL_ALL_TESTS)
    if(later)
      polymul_script_test(Thorough.ConstantTimeScriptFindsFaults constant_time/script.sh)
    endif()
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_test(NAME ConstantTime.HoldsForX86-64-v3 COMMAND ${matrix} library/clang++-19/x86-64-v3)
    add_test(NAME ConstantTime.HoldsInTheExamples COMMAND ${matrix} examples/clang++-19/-O0)
    set_tests_properties(ConstantTime.HoldsForX86-64-v3 ConstantTime.HoldsInTheExamples
      PROPERTIES LABELS script COST 100)
  else()
    add_test(NAME Thorough.ConstantTime.Holds-O2 COMMAND ${PROJECT_SOURCE_DIR}/scripts/constant-time
      --compiler ${CMAKE_CXX_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/constant_time/library.cpp -O2 -DPOLYMUL_NO_AVX512)
    # The longest starts first.
    set_tests_properties(Thorough.ConstantTime.Holds-O2 PROPERTIES LABELS script COST 100)
    add_test(NAME Thorough.ConstantTimeOfRingsAtRunTime COMMAND ${matrix} ^dynamic/g++/-O2)
    set_tests_properties(Thorough.ConstantTimeOfRingsAtRunTime PROPERTIES COST 100)
  endif()
  add_test(NAME Thorough.ConstantTimeOfBigIntegers COMMAND valgrind -q --error-exitcode=99 $<TARGET_FILE:examples_test> --gtest_filter=*UndefinedInputs)
  if(later OR POLYMUL_HOST_HAS_AVX512 OR POLYMUL_ALL_TESTS)
    polymul_script_test(${later}ConstantTime.HoldsStepByStep constant_time/stepped.sh -mavx2 ${avx512_if_it_runs})
    set_tests_properties(${later}ConstantTime.HoldsStepByStep PROPERTIES SKIP_RETURN_CODE 77 COST 100)
  endif()
  if(later OR POLYMUL_ALL_TESTS)
    polymul_script_test(${later}Avx512.IsRefusedWhereItIsAbsent programs/without_avx512.sh)
    polymul_script_test(${later}WithoutAnExtension.OnlyItsUsersFallBack programs/extensions.sh)
    polymul_script_test(${later}WithoutAvx2.MixedFlagsLinkSafely programs/mixed_flags.sh)
  endif()
  add_test(NAME WithoutAvx2.TheInterfaceWorks COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:api_test> --gtest_filter=-*DeathTest*)
  if(POLYMUL_ALL_TESTS)
    add_test(NAME WithoutAvx2.SumsAndPlansWork
      COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:sums_and_plans_test> --gtest_filter=-*DeathTest*)
  endif()
  add_test(NAME WithoutAvx2.WideRingsWork COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:wide_test> --gtest_filter=WideInterface.*:*Mod2*)
  add_test(NAME Thorough.WithoutAvx2.XsimdTakesOver COMMAND qemu-x86_64 -cpu qemu64 $<TARGET_FILE:xsimd_test> --gtest_filter=Xsimd.*)
  if(TARGET polymul_demo)
    add_test(NAME WithoutAvx2.TheDemoIsRight COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:polymul_demo>)
  endif()
endif()
