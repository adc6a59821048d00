# Needs one of the toolchain files cmake/cortex-m*.cmake.
add_library(polymul_board OBJECT startup.cpp semihosting.cpp)
target_include_directories(polymul_board INTERFACE .)
target_link_libraries(polymul_board PRIVATE polymul_warnings)
string(REGEX MATCH "^mps[0-9]" family ${polymul_board})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
target_link_options(polymul_board INTERFACE -L${here} -T${here}/${family}.ld)
set_property(TARGET polymul_board PROPERTY INTERFACE_LINK_DEPENDS ${here}/${family}.ld ${here}/sections.ld)

add_executable(polymul_bare_metal main.cpp)
target_link_libraries(polymul_bare_metal PRIVATE polymul::polymul polymul_warnings polymul_board)
