// The C that every file has, whatever its ring: barriers, copying, and clearing the stack.
#pragma once

#include <string_view>

namespace command::c {

inline constexpr std::string_view runtime_macros = R"(#define TARGET @ATTRIBUTES@
#define ALIGNED __attribute__((aligned(@ALIGNMENT@)))
#define ADDRESS(pointer) ((char*)(uintptr_t)(pointer))

/* The optimizer knows nothing of a hidden value. At a fence it must also take all memory as read and written. */
#define HIDE(x) __asm__("" : "+r"(x))
#define FENCE(x) __asm__ volatile("" : "+r"(x) : : "memory")
#define EXPOSE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#ifdef __clang__
#define OWN_FRAME static TARGET __attribute__((noinline))
#else
#define OWN_FRAME static TARGET __attribute__((noinline, noclone))
#endif

/* The stack that the helpers may take below a pass. Forced inlining without optimization would take far more. */
#ifdef __OPTIMIZE__
#define HELPER static inline TARGET __attribute__((always_inline))
#define ALLOWANCE (32 * sizeof(void*))
#else
#define HELPER static inline TARGET
#define ALLOWANCE (192 * sizeof(void*))
#endif

/* Unless it optimizes, gcc divides for an alloca. */
#if defined(__OPTIMIZE__) || defined(__clang__)
#define OPERATION TARGET
#else
#define OPERATION TARGET __attribute__((optimize("O1")))
#endif

/* Unused bytes above the scratch, since clear_stack may start some way below the stack pointer. */
#define MARGIN (32 * sizeof(void*))
)";

inline constexpr std::string_view runtime_functions = R"(@BLOCK@

static inline TARGET __attribute__((always_inline)) void zero_eight(char* begin) {
  const Block zeros = {0};
  Block* const to = (Block*)begin;
  to[7] = zeros; to[6] = zeros; to[5] = zeros; to[4] = zeros;
  to[3] = zeros; to[2] = zeros; to[1] = zeros; to[0] = zeros;
  EXPOSE(to);
}

/* Notes how far down the stack its caller reaches. That is measured, so it holds under any compiler and flags. */
OWN_FRAME void note_depth(uintptr_t* lowest) {
  const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (here < *lowest) *lowest = here;
}

/* Zeroes the dead stack, with the scratch, down to that depth. It calls nothing, since a function may save a
 * register that still holds a secret. The stores go downward, so that they would meet a guard page. */
static inline TARGET __attribute__((always_inline)) void clear_stack(uintptr_t lowest) {
  const size_t step = 8 * sizeof(Block);
  size_t bytes = ((uintptr_t)__builtin_frame_address(0) - lowest + ALLOWANCE + step - 1) & ~(step - 1);
  char* end = (char*)__builtin_alloca(bytes + sizeof(Block)) + bytes;
  for (end += -(uintptr_t)end & (sizeof(Block) - 1); bytes != 0; bytes -= step) zero_eight(end -= step);
}

/* Where the target is known to have AArch64's mode of data-independent timing, it is set for each call. */
#if defined(__aarch64__) && (defined(__ARM_FEATURE_DIT) || defined(__ARM_FEATURE_FRINT) || \
                             defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__))
static int enter_constant_time(void) {
  uint64_t state;
  __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(state) : : "memory");
  if (state >> 24 & 1) return 0;
  __asm__ volatile(".inst 0xd503415f" : : : "memory"); /* msr dit, #1 */
#ifdef __APPLE__
  __asm__ volatile("dsb nsh\n\tisb" : : : "memory");
#endif
  return 1;
}
static void leave_constant_time(int changed) {
  if (changed) __asm__ volatile(".inst 0xd503405f" : : : "memory"); /* msr dit, #0 */
}
#else
static int enter_constant_time(void) { return 0; }
static void leave_constant_time(int changed) { (void)changed; }
#endif
)";

// A file has the rest only if it uses them.

inline constexpr std::string_view runtime_half = R"(
/* What follows is not memset and memcpy, since the first call to a shared library saves the registers deep in
 * the stack, and a microcontroller's go byte by byte. */
typedef uint16_t Half __attribute__((may_alias));
)";

inline constexpr std::string_view runtime_zero = R"(
OWN_FRAME void zero(char* begin, size_t bytes) {
  const Block zeros = {0};
  char* end = begin + bytes;
  for (; bytes >= 8 * sizeof(Block); bytes -= 8 * sizeof(Block)) zero_eight(end -= 8 * sizeof(Block));
  for (; bytes >= sizeof(Block); bytes -= sizeof(Block)) {
    *(Block*)(end -= sizeof(Block)) = zeros;
    FENCE(end);
  }
  for (; bytes != 0; bytes -= sizeof(Half)) {
    *(Half*)(end -= sizeof(Half)) = 0;
    FENCE(end);
  }
}
)";

inline constexpr std::string_view runtime_copy = R"(
OWN_FRAME void copy(char* to, const char* from, size_t bytes) {
  for (; bytes >= 4 * sizeof(Block); bytes -= 4 * sizeof(Block), to += 4 * sizeof(Block), from += 4 * sizeof(Block)) {
    const Block* const in = (const Block*)from;
    const Block first = in[0], second = in[1], third = in[2], fourth = in[3];
    Block* const out = (Block*)to;
    out[0] = first; out[1] = second; out[2] = third; out[3] = fourth;
    FENCE(to);
  }
  for (; bytes >= sizeof(Block); bytes -= sizeof(Block), to += sizeof(Block), from += sizeof(Block)) {
    *(Block*)to = *(const Block*)from;
    FENCE(to);
  }
  for (; bytes != 0; bytes -= sizeof(Half), to += sizeof(Half), from += sizeof(Half)) {
    *(Half*)to = *(const Half*)from;
    FENCE(to);
  }
}
)";

}  // namespace command::c
