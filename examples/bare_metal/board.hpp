// What a program needs from its board. Here a debugger or QEMU provides it, through semihosting.
#pragma once

namespace board {

void print(const char* text);
[[noreturn]] void exit(int status);

}  // namespace board
