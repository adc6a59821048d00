// The processor's modes under which an instruction's time does not depend on its data. Each class sets one
// for its own lifetime, on the calling thread, and is empty on a target that has no such mode.
// docs/reference/security.md says what the modes promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <polymul/support/config.hpp>

// DIT is mandatory from Armv8.4. No compiler has a macro for that version, but FRINT exists in no earlier
// one. Windows and NetBSD have no call that reports DIT, so there only the target can show it.
#if defined(__aarch64__) && (defined(__ARM_FEATURE_DIT) || defined(__ARM_FEATURE_FRINT) || \
                             defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__))
#define POLYMUL_DIT_KNOWN
#elif defined(__aarch64__) && \
    (defined(__linux__) || defined(__FreeBSD__) || defined(__OpenBSD__) || defined(__APPLE__))
#define POLYMUL_DIT_ASKED
#endif

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_DIT_ASKED

// The system's function is declared under a name of ours, since its header would define thousands of macros.
#pragma GCC visibility push(default)
#if defined(__APPLE__)
int system_value(const char* name, void* value, std::size_t* size, void*, std::size_t) noexcept
    __asm__("_sysctlbyname");
#elif defined(__linux__)
unsigned long system_value(unsigned long key) noexcept __asm__("getauxval");
#else
int system_value(int key, void* value, int size) noexcept __asm__("elf_aux_info");
#endif
#pragma GCC visibility pop

[[gnu::cold, gnu::noinline]] inline bool system_reports_dit() noexcept {
#if defined(__APPLE__)
  int present = 0;
  std::size_t size = sizeof present;
  return system_value("hw.optional.arm.FEAT_DIT", &present, &size, nullptr, 0) == 0 && present != 0;
#else
  constexpr unsigned long hwcap_dit = 1UL << 24;
#if defined(__linux__)
  constexpr unsigned long at_hwcap = 16;
  return (system_value(at_hwcap) & hwcap_dit) != 0;
#else
  constexpr int at_hwcap = 25;
  unsigned long features = 0;
  return system_value(at_hwcap, &features, sizeof features) == 0 && (features & hwcap_dit) != 0;
#endif
#endif
}

/// Asks the system once. Threads that race here store the same answer, so no guard is needed.
POLYMUL_INLINE bool has_dit() noexcept {
  constexpr unsigned char unknown = 0, absent = 1, present = 2;
  static constinit unsigned char remembered = unknown;
  unsigned char answer = __atomic_load_n(&remembered, __ATOMIC_RELAXED);
  if (answer == unknown) [[unlikely]] {
    answer = system_reports_dit() ? present : absent;
    __atomic_store_n(&remembered, answer, __ATOMIC_RELAXED);
  }
  return answer == present;
}

#elif defined(POLYMUL_DIT_KNOWN)
constexpr bool has_dit() noexcept { return true; }
#endif

#if defined(POLYMUL_DIT_KNOWN) || defined(POLYMUL_DIT_ASKED)

/// Sets AArch64's DIT, if the processor has it, and leaves it as it was found.
///
/// The compiler keeps within the scope every call, and all work on memory that other code could see. It may
/// hold a local object in registers and compute on it elsewhere, unless the object is named to the
/// constructor.
class [[maybe_unused]] DataIndependentTiming {
 public:
  template <class... Objects>
  [[nodiscard]] POLYMUL_INLINE constexpr explicit(sizeof...(Objects) > 0)
      DataIndependentTiming(const Objects&... objects) noexcept {
    if (std::is_constant_evaluated()) return;
    changed_ = has_dit() && !is_set();
    if (changed_) set();
    (expose(__builtin_addressof(objects)), ...);
  }
  DataIndependentTiming(const DataIndependentTiming&) = delete;
  DataIndependentTiming& operator=(const DataIndependentTiming&) = delete;
  POLYMUL_INLINE constexpr ~DataIndependentTiming() {
    if (changed_) clear();
  }

 private:
  // An assembler for Armv8.0 does not know DIT or `sb` by name, so these give their encodings.
  static POLYMUL_INLINE bool is_set() noexcept {
    std::uint64_t state;
    __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(state) : : "memory");
    return (state >> 24 & 1) != 0;
  }

  static POLYMUL_INLINE void set() noexcept {
    __asm__ volatile(".inst 0xd503415f" : : : "memory");  // msr dit, #1
    // Apple asks for a speculation barrier here, and Arm does not. Every Mac has `sb`.
#if defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__)
    __asm__ volatile(".inst 0xd50330ff" : : : "memory");  // sb
#elif defined(__APPLE__)
    __asm__ volatile("dsb nsh\n\tisb" : : : "memory");
#endif
  }

  static POLYMUL_INLINE void clear() noexcept {
    __asm__ volatile(".inst 0xd503405f" : : : "memory");  // msr dit, #0
  }

  /// From here on the compiler must assume that each of the statements above reads and writes the object.
  static POLYMUL_INLINE void expose(const void* object) noexcept {
    __asm__ volatile("" : : "r"(object) : "memory");
  }

  bool changed_ = false;
};

#else

class [[maybe_unused]] DataIndependentTiming {
 public:
  template <class... Objects>
  [[nodiscard]] POLYMUL_INLINE constexpr explicit(sizeof...(Objects) > 0)
      DataIndependentTiming(const Objects&...) noexcept {}
  DataIndependentTiming(const DataIndependentTiming&) = delete;
  DataIndependentTiming& operator=(const DataIndependentTiming&) = delete;
};

#endif

#if defined(__x86_64__) || (defined(__i386__) && defined(__SSE2__))

/// Gives x86's MXCSR the value under which Intel's vector multiplications take constant time, and puts the
/// old value back, flags included. The fences keep the work between from running under the old value.
class SteadyMxcsr {
 public:
  POLYMUL_INLINE SteadyMxcsr() noexcept {
    __asm__ volatile("stmxcsr %0" : "=m"(saved_) : : "memory");
    __asm__ volatile("ldmxcsr %0\n\tlfence" : : "m"(steady) : "memory");
  }
  SteadyMxcsr(const SteadyMxcsr&) = delete;
  SteadyMxcsr& operator=(const SteadyMxcsr&) = delete;
  POLYMUL_INLINE ~SteadyMxcsr() { __asm__ volatile("lfence\n\tldmxcsr %0" : : "m"(saved_) : "memory"); }

 private:
  /// Every exception is masked and its flag already raised. Rounding is to nearest, and subnormals are kept.
  static constexpr std::uint32_t steady = 0x1fbf;

  std::uint32_t saved_;
};

#else

class SteadyMxcsr {
 public:
  SteadyMxcsr() = default;
  SteadyMxcsr(const SteadyMxcsr&) = delete;
  SteadyMxcsr& operator=(const SteadyMxcsr&) = delete;
};

#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
