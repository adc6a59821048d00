// The board's output, under an operating system.
#include <cstdio>

#include "board.hpp"

void board::print(const char* text) {
  std::fputs(text, stdout);
  std::fflush(stdout);
}
