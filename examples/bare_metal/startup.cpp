// Takes a Cortex-M from reset to main.
#include <cstdint>

#include "board.hpp"

using Handler = void (*)();

// Defined by sections.ld.
extern "C" {
extern std::uint32_t stack_bottom[], stack_top[], data_start[], data_end[], bss_start[], bss_end[];
extern const std::uint32_t data_in_flash[];
extern const Handler constructors_start[], constructors_end[];
}

// C++ forbids calling main by that name.
int program() __asm__("main");  // NOLINT(misc-use-internal-linkage): it is defined in another file

namespace {

enum class Register : std::uintptr_t {
  coprocessor_access = 0xE000ED88,
  mpu_control = 0xE000ED94,
  mpu_region_base = 0xE000ED9C,
  mpu_region_attributes = 0xE000EDA0,
};

void set(Register address, std::uint32_t value) {
  *reinterpret_cast<volatile std::uint32_t*>(address) = value;  // NOLINT(performance-no-int-to-ptr)
  __asm__ volatile("dsb\n\tisb" : : : "memory");
}

/// Makes a stack overflow fault.
void guard_stack() {
#ifdef __ARM_ARCH_8M_MAIN__
  __asm__ volatile("msr msplim, %0" : : "r"(stack_bottom));
#else
  // Forbids the 256 MiB below RAM. QEMU would ignore accesses there.
  constexpr std::uint32_t ram = 0x20000000, size_bits = 28;
  constexpr std::uint32_t enable = 1, select_region_0 = 1 << 4, allow_the_rest = 1 << 2;
  set(Register::mpu_region_base, (ram - (1U << size_bits)) | select_region_0);
  set(Register::mpu_region_attributes, (size_bits - 1) << 1 | enable);
  set(Register::mpu_control, allow_the_rest | enable);
#endif
}

}  // namespace

extern "C" [[noreturn]] void reset() {
  guard_stack();
#ifdef __ARM_FP
  // The FPU is off after reset, and the compiler may keep integers in its registers.
  set(Register::coprocessor_access, 0xFU << 20);
#endif
  const std::uint32_t* initial = data_in_flash;
  for (std::uint32_t* word = data_start; word != data_end; ++word) *word = *initial++;
  for (std::uint32_t* word = bss_start; word != bss_end; ++word) *word = 0;
  for (const Handler* construct = constructors_start; construct != constructors_end; ++construct)
    (*construct)();
  board::exit(program());
}

extern "C" [[noreturn, gnu::used]] void report_fault() {
  board::print("The processor faulted.\n");
  board::exit(1);
}

namespace {

/// Starts the stack afresh, since its overflow may be the fault.
[[gnu::naked]] void fault() { __asm__("ldr r0, =stack_top\n\tmov sp, r0\n\tb report_fault"); }

/// No interrupt is enabled, and every other fault escalates to the hard fault.
struct Vectors {
  const void* stack;
  Handler reset, non_maskable_interrupt, hard_fault;
};

[[gnu::used, gnu::section(".vectors")]] constexpr Vectors vectors{stack_top, reset, fault, fault};

}  // namespace
