// Takes a Cortex-M from reset to main.
#include <cstdint>

#include "board.hpp"

using Handler = void (*)();

// Defined by mps2.ld.
extern "C" {
extern std::uint32_t stack_top[], data_start[], data_end[], bss_start[], bss_end[];
extern const std::uint32_t data_in_flash[];
extern const Handler constructors_start[], constructors_end[];
}

// C++ forbids calling main by that name.
int program() __asm__("main");  // NOLINT(misc-use-internal-linkage): it is defined in another file

extern "C" [[noreturn]] void reset() {
#ifdef __ARM_FP
  // The FPU is off after reset, and the compiler may keep integers in its registers.
  constexpr std::uintptr_t coprocessor_access = 0xE000ED88;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a register of the processor
  *reinterpret_cast<volatile std::uint32_t*>(coprocessor_access) = 0xFU << 20;
  __asm__ volatile("dsb\n\tisb" : : : "memory");
#endif
  const std::uint32_t* initial = data_in_flash;
  for (std::uint32_t* word = data_start; word != data_end; ++word) *word = *initial++;
  for (std::uint32_t* word = bss_start; word != bss_end; ++word) *word = 0;
  for (const Handler* construct = constructors_start; construct != constructors_end; ++construct)
    (*construct)();
  board::exit(program());
}

namespace {

[[noreturn]] void fault() {
  board::print("The processor faulted.\n");
  board::exit(1);
}

/// No interrupt is enabled, and every other fault escalates to the hard fault.
struct Vectors {
  const void* stack;
  Handler reset, non_maskable_interrupt, hard_fault;
};

[[gnu::used, gnu::section(".vectors")]] constexpr Vectors vectors{stack_top, reset, fault, fault};

}  // namespace
