polymul_find(benchmark)
polymul_find(fmt)

# The figures in the docs are for plain -O2, whatever the build type.
function(polymul_benchmark name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE polymul::polymul polymul_warnings benchmark::benchmark fmt::fmt)
  target_compile_options(${name} PRIVATE -O2)
endfunction()

polymul_benchmark(polymul_benchmarks products.cpp)
polymul_benchmark(polymul_ratios ratios.cpp)
polymul_benchmark(polymul_candidates candidates/main.cpp candidates/odd_moduli.cpp candidates/other_moduli.cpp)
polymul_benchmark(polymul_published published.cpp)
polymul_benchmark(polymul_xsimd xsimd.cpp)
polymul_use_xsimd(polymul_xsimd PRIVATE)

set(POLYMUL_PEERS "" CACHE FILEPATH "The archive that benchmarks/peers builds; scripts/compare sets it")
add_library(polymul_peer_races OBJECT EXCLUDE_FROM_ALL
  peers/main.cpp peers/ntt.cpp peers/ntru.cpp peers/ntru_prime.cpp peers/general.cpp)
target_link_libraries(polymul_peer_races PUBLIC polymul::polymul polymul_warnings benchmark::benchmark fmt::fmt)
target_compile_options(polymul_peer_races PRIVATE -O2)
if(POLYMUL_PEERS)
  find_package(Threads REQUIRED)
  add_executable(polymul_compare)
  target_link_libraries(polymul_compare PRIVATE polymul_peer_races ${POLYMUL_PEERS} ntl flint gmp Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(polymul_compare PRIVATE -Wl,-z,noexecstack)
endif()
