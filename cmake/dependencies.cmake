# polymul_find(name) uses the system's copy of a dependency, or else fetches a pinned release.
include(FetchContent)

set(polymul_GTest_source https://github.com/google/googletest.git v1.14.0)
set(polymul_benchmark_source https://github.com/google/benchmark.git v1.8.3)
set(polymul_fmt_source https://github.com/fmtlib/fmt.git 10.2.1)
set(polymul_xsimd_source https://github.com/xtensor-stack/xsimd.git 13.0.0)

macro(polymul_find name)
  find_package(${name} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    list(GET polymul_${name}_source 0 polymul_repository)
    list(GET polymul_${name}_source 1 polymul_tag)
    message(STATUS "polymul: ${name} is not installed; fetching ${polymul_tag}")
    set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
    set(BENCHMARK_ENABLE_INSTALL OFF CACHE BOOL "")
    set(INSTALL_GTEST OFF CACHE BOOL "")
    set(FMT_INSTALL OFF CACHE BOOL "")
    FetchContent_Declare(${name} GIT_REPOSITORY ${polymul_repository} GIT_TAG ${polymul_tag} GIT_SHALLOW ON)
    FetchContent_MakeAvailable(${name})
  endif()
endmacro()

# polymul_use_xsimd(target scope) turns the xsimd back end on.
macro(polymul_use_xsimd target scope)
  if(NOT TARGET xsimd)
    polymul_find(xsimd)
  endif()
  # Not linked: Debian's package would bring in xtl, which is optional and may be missing.
  target_include_directories(${target} SYSTEM ${scope} $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} ${scope} POLYMUL_XSIMD)
endmacro()
