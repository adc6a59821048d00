polymul_find(fmt)

function(polymul_example name)
  add_executable(polymul_${name} ${name}.cpp)
  target_link_libraries(polymul_${name} PRIVATE polymul::polymul polymul_warnings fmt::fmt)
endfunction()

polymul_example(demo)
polymul_example(plan)
polymul_example(custom_policy)
polymul_example(custom_block)
