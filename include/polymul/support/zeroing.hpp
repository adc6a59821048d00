// Loops that zero memory and the dead stack, with stores of any width.
#pragma once

#include <cstring>

#include <polymul/support/depth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using Byte = unsigned char;

/// Makes the optimizer assume that the memory at `address` is read here.
POLYMUL_INLINE void expose(const void* address) { __asm__ volatile("" : : "r"(address) : "memory"); }

/// A `memset` to zero that stays even if the memory is about to die.
POLYMUL_INLINE void wipe_bytes(void* address, std::size_t size) {
  std::memset(address, 0, size);
  expose(address);
}

/// Memory to be zeroed starts at a multiple of this, and is a multiple long.
inline constexpr std::size_t wipe_unit = 32;

struct Region {
  Byte* begin = nullptr;
  Byte* end = nullptr;
};

#if defined(__x86_64__) || defined(__aarch64__)
using PlainStore [[gnu::vector_size(16), gnu::may_alias]] = std::uint64_t;
#else
using PlainStore [[gnu::may_alias]] = std::size_t;
#endif

/// Not `memset`: the first call to a shared library saves the registers on the stack, and a microcontroller's
/// goes byte by byte. The stores go downward, so that they meet a guard page instead of stepping over it.
template <class Store, std::size_t Step>
__attribute__((no_sanitize_address)) POLYMUL_INLINE void zero_down(Byte*& end, std::size_t steps) {
  for (; steps != 0; --steps, end -= Step) {
    auto* const at = reinterpret_cast<volatile Store*>(end);
    constexpr std::ptrdiff_t stores = Step / sizeof(Store);
#pragma GCC unroll 16
    for (std::ptrdiff_t k = 1; k <= stores; ++k) at[-k] = Store{};
  }
}

/// What one round of a loop zeroes.
inline constexpr std::size_t wipe_step = 16 * sizeof(void*);

template <class Store>
__attribute__((no_sanitize_address)) POLYMUL_INLINE void zero_region(Region region) {
  const auto size = static_cast<std::size_t>(region.end - region.begin);
  constexpr int step_bits = floor_log2(wipe_step), unit_bits = floor_log2(wipe_unit);
  zero_down<Store, wipe_step>(region.end, size >> step_bits);
  zero_down<Store, wipe_unit>(region.end, (size & (wipe_step - 1)) >> unit_bits);
}

/// To align its frame, a function may push a register that it need not save. The function that zeroes the
/// stack would so store a secret above all that it zeroes. The first argument's register is left out.
POLYMUL_INLINE void zero_spare_registers() {
#if defined(__x86_64__)
  __asm__ volatile(
      ".irp name, eax, ecx, edx, esi, r8d, r9d, r10d, r11d\n\t"
      "{xorl %%\\name, %%\\name|xor \\name, \\name}\n\t"
      ".endr"
      :
      :
      : "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "cc");
#elif defined(__arm__)
  __asm__ volatile("movs r1, #0\n\tmovs r2, #0\n\tmovs r3, #0" : : : "r1", "r2", "r3", "cc");
#endif
}

/// The stack is claimed before it is written, since memory checkers report a store below its pointer. The
/// stores start right at the old pointer, as the claimed block may begin some way below. Without optimization
/// that pointer is a callee's, so the claim reaches further.
template <class Store>
POLYMUL_CALLS_ALLOCA __attribute__((no_sanitize_address)) POLYMUL_INLINE void zero_stack(Depth depth) {
  const std::uintptr_t top = stack_pointer(), aligned = top & ~(sizeof(Store) - 1);
  constexpr int step_bits = floor_log2(wipe_step);
  const std::size_t steps = (aligned - smaller(depth.lowest, aligned) + wipe_step - 1) >> step_bits;
  expose(__builtin_alloca((steps << step_bits) + sizeof(Store) + below_stack_pointer));
  // NOLINTBEGIN(performance-no-int-to-ptr): the addresses are the stack's
  std::memset(reinterpret_cast<Byte*>(top - sizeof(Store) / 2), 0, sizeof(Store) / 2);
  Byte* end = reinterpret_cast<Byte*>(aligned);
  // NOLINTEND(performance-no-int-to-ptr)
  zero_down<Store, wipe_step>(end, steps);
  expose(end);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
