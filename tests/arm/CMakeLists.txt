# The tests of one Arm processor, which POLYMUL_ARM names. They run under QEMU, or under Unicorn from Python.
set(back_end_a72 Neon)
set(back_end_m4 Cortex-M4)
set(back_end_m4-nofpu Cortex-M4)
set(back_end_m3 Cortex-M3)
set(back_end POLYMUL_TEST_BACK_END="${back_end_${POLYMUL_ARM}}")

add_library(platform INTERFACE)
target_include_directories(platform INTERFACE support ${PROJECT_SOURCE_DIR}/examples/bare_metal)
target_link_libraries(platform INTERFACE polymul::polymul polymul_warnings)
if(TARGET polymul_board)
  target_sources(platform INTERFACE support/newlib.cpp $<TARGET_OBJECTS:polymul_board>)
  target_link_libraries(platform INTERFACE polymul_board)
  target_link_options(platform INTERFACE --specs=nosys.specs)
else()
  target_sources(platform INTERFACE support/hosted.cpp)
endif()

add_executable(digests digests.cpp)
target_link_libraries(digests PRIVATE platform)
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

function(polymul_arm_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  # A board that goes astray spins for ever.
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()

add_library(runner OBJECT support/runner.cpp)
target_include_directories(runner PRIVATE ${PROJECT_SOURCE_DIR}/examples/bare_metal)
target_link_libraries(runner PRIVATE polymul_warnings)

function(polymul_arm_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE platform runner)
  target_compile_definitions(${name} PRIVATE ${back_end})
endfunction()

function(polymul_python_test name module)
  polymul_arm_test(${name} /usr/bin/python3 -B -m unittest -v ${module})
  set_property(TEST ${name} PROPERTY ENVIRONMENT POLYMUL_ARM=${POLYMUL_ARM} POLYMUL_BUILD=${PROJECT_BINARY_DIR}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tools:${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Without its FPU a Cortex-M4 has the same plans, so the digests stand for the rings there.
if(NOT POLYMUL_ARM STREQUAL m4-nofpu)
  # The digests cover the best-known rings everywhere. In the sample, each processor has a share of the rest.
  set(share_a72 ../products/rings/general ../invert/portable ../operations/portable)
  set(share_m4 beyond_products operations ../secrets/narrow)
  set(share_m3 ../products/rings/awkward ../products/binary ../values/wipe)
  set(sources ${share_${POLYMUL_ARM}})
  if(POLYMUL_ALL_TESTS)
    set(sources ${share_a72} ${share_m4} ${share_m3}
      ../products/rings/schemes ../products/rings/word_boundary ../products/rings/published ../products/rings/published_plans)
  endif()
  if(POLYMUL_ARM STREQUAL a72)
    list(APPEND sources wide)
  endif()
  foreach(source ${sources} ../simd/primitives)
    string(REPLACE ../ "" name ${source}_test)
    string(REPLACE / _ name ${name})
    polymul_arm_program(${name} ${source}_test.cpp)
    polymul_arm_test(Oracle.${name} ${name})
  endforeach()

  polymul_arm_program(failing_test failing_test.cpp)
  polymul_arm_test(Oracle.CatchesAWrongProduct
    bash ${CMAKE_CURRENT_SOURCE_DIR}/failing.sh ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:failing_test>)
endif()

# Here xsimd goes the way that it would on any instruction set but x86's.
if(POLYMUL_ARM STREQUAL a72 AND POLYMUL_ALL_TESTS)
  polymul_arm_program(xsimd_test ../simd/xsimd_test.cpp)
  target_compile_definitions(xsimd_test PRIVATE POLYMUL_XSIMD)
  polymul_arm_test(Oracle.xsimd_test xsimd_test)
endif()

# QEMU's Cortex-A72 lacks DIT, and its "max" has it.
if(POLYMUL_ARM STREQUAL a72)
  polymul_arm_program(timing_scope_test ../values/timing_scope_test.cpp)
  polymul_arm_program(dit_operations_test dit_operations_test.cpp)
  foreach(program timing_scope_test dit_operations_test)
    target_sources(${program} PRIVATE support/reported_dit.cpp)
    target_link_options(${program} PRIVATE -Wl,--wrap=getauxval)
  endforeach()
  set(with_dit ${CMAKE_COMMAND} -E env POLYMUL_TEST_DIT=1 qemu-aarch64 -cpu max)
  set(without_dit ${CMAKE_COMMAND} -E env POLYMUL_TEST_DIT=0 qemu-aarch64 -cpu cortex-a72)
  polymul_arm_test(TimingMode.IsSetWithDit ${with_dit} $<TARGET_FILE:timing_scope_test>)
  polymul_arm_test(TimingMode.IsHarmlessWithoutDit ${without_dit} $<TARGET_FILE:timing_scope_test>)
  polymul_arm_test(TimingMode.OperationsRunWithDit ${with_dit} $<TARGET_FILE:dit_operations_test>)
  polymul_arm_test(TimingMode.KeepsTheWorkInside bash ${CMAKE_CURRENT_SOURCE_DIR}/dit_code.sh ${CMAKE_CXX_COMPILER})
elseif(POLYMUL_ARM STREQUAL m3)
  polymul_arm_test(VariableTime.IsRefusedUnlessAllowed
    bash ${CMAKE_CURRENT_SOURCE_DIR}/variable_time.sh ${CMAKE_CXX_COMPILER})
endif()

polymul_arm_test(Digests.EqualTheHosts bash ${CMAKE_CURRENT_SOURCE_DIR}/digests.sh
  ${POLYMUL_HOST_DIGESTS} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:digests>)

polymul_traced(secrets run secrets.cpp ${back_end})
polymul_traced(controls run controls.cpp)
# At -O3 each arm of the planted order would get its own copy of the loop's end.
target_compile_options(controls_object PRIVATE -fno-split-paths)
polymul_traced(stack_bounds run stack_bounds.cpp)
add_custom_target(traced ALL)
add_dependencies(traced secrets controls stack_bounds mlkem_product mldsa_product sntrup761_product saber_3x3)
polymul_python_test(ConstantTime.Holds constant_time_test)
polymul_python_test(Instructions.SuitTheProcessor instructions_test)
polymul_python_test(StackBytes.BoundsTheMeasuredStack stack_bytes_test)
if(NOT POLYMUL_ARM STREQUAL m4-nofpu)
  add_dependencies(traced whole_mlkem768 whole_mldsa65)
  polymul_python_test(Schemes.RunWholeAndGiveThePublishedBytes schemes_test)
endif()
if(POLYMUL_ARM MATCHES ^m4)
  polymul_python_test(Limits.Hold limits_test)
endif()

if(POLYMUL_ARM STREQUAL m3)
  polymul_traced(big_integers main big_integers.cpp)
  add_dependencies(traced big_integers mldsa_public)
  polymul_python_test(BigIntegers.SuitTheProcessor big_integers_test)
  add_executable(big_integers_board $<TARGET_OBJECTS:big_integers_object>)
  target_link_libraries(big_integers_board PRIVATE polymul_board)
  polymul_arm_test(BigIntegers.AgreeWithGmp big_integers_board)
endif()

if(TARGET polymul_bare_metal)
  # The planted table must land where the example has its RAM.
  target_link_options(controls PRIVATE -Wl,-Tdata=0x20000000)
  polymul_arm_test(BareMetal.ChecksItsProduct polymul_bare_metal)
  add_executable(overflow overflow.cpp)
  target_link_libraries(overflow PRIVATE polymul_board polymul_warnings)
  polymul_arm_test(BareMetal.AStackOverflowFaults overflow)
  set_tests_properties(BareMetal.AStackOverflowFaults PROPERTIES PASS_REGULAR_EXPRESSION "The processor faulted")
  polymul_python_test(BareMetal.NeedsOnlyFlashAndStack bare_metal_test)
endif()
