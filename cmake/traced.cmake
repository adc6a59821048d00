# The figures in the docs are for plain -O2, whatever the build type.
set(POLYMUL_TRACED_LEVEL -O2 CACHE STRING "How the programs for tools/arm_model are optimized")
mark_as_advanced(POLYMUL_TRACED_LEVEL)

# polymul_traced(name entry source [definition...]) builds a program for tools/arm_model, which calls its
# functions directly, so no start-up code runs. The object file is copied beside it as name.o, to tell its own
# code from the C library's.
function(polymul_traced name entry source)
  add_library(${name}_object OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name}_object PRIVATE polymul::polymul polymul_warnings)
  target_compile_definitions(${name}_object PRIVATE ${ARGN})
  target_compile_options(${name}_object PRIVATE ${POLYMUL_TRACED_LEVEL})

  add_executable(${name} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}_object>)
  target_link_options(${name} PRIVATE -Wl,--entry=${entry})
  if(CMAKE_SYSTEM_NAME STREQUAL Generic)
    target_link_options(${name} PRIVATE --specs=nosys.specs)
    if(polymul_board STREQUAL mps3-an547)
      # It runs on that board, in the largest of its memories.
      target_link_options(${name} PRIVATE -Wl,-Ttext-segment=0x21000000)
    endif()
  else()
    # A static glibc does not link without its start files, which want a main.
    target_link_options(${name} PRIVATE -Wl,--defsym=main=${entry})
  endif()
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:${name}_object> $<TARGET_FILE:${name}>.o)
endfunction()
