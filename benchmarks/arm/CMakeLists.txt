# One program for each operation, so that its size is that operation's flash.
file(STRINGS operations.hpp aliases REGEX "^using [a-z][a-z0-9_]* =")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS operations.hpp)
foreach(alias ${aliases})
  if(alias MATCHES "^using ([a-z0-9_]+)")
    polymul_traced(${CMAKE_MATCH_1} run run.cpp OPERATION=${CMAKE_MATCH_1})
  endif()
endforeach()
