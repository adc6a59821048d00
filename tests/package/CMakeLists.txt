# A user's project. It fetches polymul if POLYMUL_URL is set, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)

if(POLYMUL_URL)
  include(FetchContent)
  FetchContent_Declare(polymul GIT_REPOSITORY ${POLYMUL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(polymul)
else()
  find_package(polymul 1.0 REQUIRED)
endif()

add_executable(user main.cpp)
target_link_libraries(user PRIVATE polymul::polymul)
