polymul_find(fmt)

function(polymul_example name)
  add_executable(polymul_${name} ${name}.cpp)
  target_link_libraries(polymul_${name} PRIVATE polymul::polymul polymul_warnings fmt::fmt)
endfunction()

polymul_example(demo)
polymul_example(plan)
polymul_example(custom_policy)
polymul_example(custom_block)
polymul_example(rns)
polymul_example(tfhe)

find_package(OpenSSL 3.0 QUIET COMPONENTS Crypto)
if(NOT TARGET OpenSSL::Crypto OR OPENSSL_VERSION VERSION_LESS 3.0)
  if(POLYMUL_BUILD_TESTS)
    message(FATAL_ERROR "polymul: the tests of the schemes need OpenSSL 3's libcrypto (Debian: libssl-dev)")
  endif()
  message(STATUS "polymul: no example schemes and no polymul_kat: they need OpenSSL 3's libcrypto (Debian: libssl-dev)")
  return()
endif()

# Built once, for polymul_kat, the tests and the benchmarks.
file(GLOB scheme_sources CONFIGURE_DEPENDS schemes/*.cpp)
add_library(polymul_schemes STATIC ${scheme_sources})
target_include_directories(polymul_schemes INTERFACE schemes)
target_link_libraries(polymul_schemes PUBLIC polymul::polymul PRIVATE polymul_warnings OpenSSL::Crypto)

add_executable(polymul_kat kat/main.cpp kat/records.cpp kat/schemes.cpp kat/arithmetic.cpp)
target_link_libraries(polymul_kat PRIVATE polymul_schemes polymul_warnings fmt::fmt)
