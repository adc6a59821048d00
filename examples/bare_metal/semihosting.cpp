// The board's output and exit code, by Arm's "Semihosting for AArch32 and AArch64".
#include <cstdint>

#include "board.hpp"

namespace board {
namespace {

enum class Request : std::uint32_t { write_string = 0x04, exit_with_status = 0x20 };
constexpr std::uint32_t application_exit = 0x20026;

void ask_host(Request request, const void* argument) {
  __asm__ volatile("mov r0, %0\n\tmov r1, %1\n\tbkpt 0xab"
                   :
                   : "r"(request), "r"(argument)
                   : "r0", "r1", "memory");
}

}  // namespace

void print(const char* text) { ask_host(Request::write_string, text); }

void exit(int status) {
  const std::uint32_t reason[] = {application_exit, static_cast<std::uint32_t>(status)};
  for (;;) ask_host(Request::exit_with_status, reason);
}

}  // namespace board
