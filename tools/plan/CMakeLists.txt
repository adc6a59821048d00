polymul_find(fmt)
polymul_find(CLI11)
polymul_find(nlohmann_json)

# The C that it writes refuses the same targets as the library does, by the same text.
set(guard ${PROJECT_SOURCE_DIR}/include/polymul/support/variable_time.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guard})
file(READ ${guard} guard_text)
string(REGEX REPLACE ".*#pragma once\n\n" "" guard_text "${guard_text}")
file(CONFIGURE OUTPUT guard.cpp @ONLY CONTENT [[
namespace command::c {
const char* variable_time_guard() { return R"guard(@guard_text@)guard"; }
}
]])

set(planning assessment.cpp facts.cpp c/blueprint.cpp)
set(writing c/emit.cpp c/functions.cpp c/routines.cpp c/self_test.cpp c/text.cpp)
set(rest files.cpp report.cpp sweep.cpp)
add_executable(polymul_plan ${planning} ${writing} ${rest}
  main.cpp least_factor.cpp c/spelling.cpp ${CMAKE_CURRENT_BINARY_DIR}/guard.cpp)
target_link_libraries(polymul_plan PRIVATE
  polymul::polymul polymul_warnings fmt::fmt-header-only CLI11::CLI11 nlohmann_json::nlohmann_json)

# Files that share their headers are compiled as one. Only the planner and the factoring are worth optimizing.
set_target_properties(polymul_plan PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_MODE GROUP RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(group planning writing rest)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_compile_options(polymul_plan PRIVATE -O2)
set_source_files_properties(main.cpp c/spelling.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(least_factor.cpp PROPERTIES COMPILE_OPTIONS -O3)

# The headers can be installed without a build.
if(POLYMUL_INSTALL)
  install(TARGETS polymul_plan OPTIONAL)
endif()
