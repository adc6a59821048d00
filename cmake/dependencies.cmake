# polymul_find(name) uses the system's copy of a dependency, or else fetches a pinned release.
include(FetchContent)

# Each has its repository, its release, and that release's commit. A tag can be moved, so the commit is fetched.
set(polymul_GTest_source https://github.com/google/googletest.git v1.18.0 063de7e9578f82b369302001269680b4b1553359)
set(polymul_benchmark_source https://github.com/google/benchmark.git v1.9.5 192ef10025eb2c4cdd392bc502f0c852196baa48)
set(polymul_fmt_source https://github.com/fmtlib/fmt.git 12.2.0 1be298e1bd68957e4cd352e1f676f00e07dcfb57)
set(polymul_CLI11_source https://github.com/CLIUtils/CLI11.git v2.5.0 4160d259d961cd393fd8d67590a8c7d210207348)
set(polymul_nlohmann_json_source https://github.com/nlohmann/json.git v3.11.3 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03)
set(polymul_xsimd_source https://github.com/xtensor-stack/xsimd.git 14.3.0 e88a72831858123924f7118f345dfe5d70d95991)

macro(polymul_find name)
  find_package(${name} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    list(GET polymul_${name}_source 0 polymul_repository)
    list(GET polymul_${name}_source 1 polymul_release)
    list(GET polymul_${name}_source 2 polymul_commit)
    message(STATUS "polymul: ${name} is not installed; fetching ${polymul_release}")
    set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
    set(BENCHMARK_ENABLE_INSTALL OFF CACHE BOOL "")
    set(BENCHMARK_ENABLE_WERROR OFF CACHE BOOL "")
    set(INSTALL_GTEST OFF CACHE BOOL "")
    set(FMT_INSTALL OFF CACHE BOOL "")
    set(FMT_MODULE OFF CACHE BOOL "")
    # Not GIT_SHALLOW, which works only with a branch or a tag.
    FetchContent_Declare(${name} GIT_REPOSITORY ${polymul_repository} GIT_TAG ${polymul_commit})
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
