// What makes a scheme's algorithms a core: they work on arrays of fixed sizes, take no heap, and leave no
// secret on the stack.
#pragma once

#include <polymul/values/wipe.hpp>

#include "byte_strings.hpp"

namespace schemes {

/// Zeroes the registers that a call may change, or the next function could save a secret from one of them.
#if __has_attribute(zero_call_used_regs)
[[gnu::zero_call_used_regs("all")]]
#endif
[[gnu::noinline]] inline void
clear_registers() {
  __asm__ volatile("" : : : "memory");
}

/// Returns `task()`, and then zeroes the frames that it had. The library and the hashes clear their own, so
/// `Bytes` counts only the scheme's variables and temporaries, as if no two of them shared a place.
template <std::size_t Bytes, class Task>
auto leaving_no_trace(const Task& task) {
  constexpr std::size_t small_variables = 512 * sizeof(void*);
  struct Last {
    ~Last() { clear_registers(); }
  };
  return polymul::wipe_stack_after<Bytes + small_variables>([&] {
    const Last last;
    return task();
  });
}

/// Those counts for a KEM.
struct Frames {
  std::size_t generation, encapsulation = generation, decapsulation = generation;
};

/// A KEM. The randomness is an object with `fill(Out)`, or else the seeds that the scheme takes. False
/// refuses an input with a bad encoding, and leaves zeros. No output may overlap an input.
template <class Algorithms>
struct KemCore {
  static constexpr std::size_t public_key_bytes = Algorithms::public_key_bytes,
                               secret_key_bytes = Algorithms::secret_key_bytes,
                               ciphertext_bytes = Algorithms::ciphertext_bytes, shared_secret_bytes = 32;

  static void generate(Into<public_key_bytes> public_key, Into<secret_key_bytes> secret_key,
                       auto&&... randomness) {
    leaving_no_trace<Algorithms::frames.generation>(
        [&] { Algorithms::generate(public_key, secret_key, randomness...); });
  }

  [[nodiscard]] static bool encapsulate(Into<ciphertext_bytes> ciphertext,
                                        Into<shared_secret_bytes> shared_secret,
                                        From<public_key_bytes> public_key, auto&& randomness) {
    const bool good = leaving_no_trace<Algorithms::frames.encapsulation>(
        [&] { return Algorithms::encapsulate(ciphertext, shared_secret, public_key, randomness); });
    if (!good) polymul::wipe(ciphertext, shared_secret);
    return good;
  }

  [[nodiscard]] static bool decapsulate(Into<shared_secret_bytes> shared_secret,
                                        From<secret_key_bytes> secret_key,
                                        From<ciphertext_bytes> ciphertext) {
    const bool good = leaving_no_trace<Algorithms::frames.decapsulation>(
        [&] { return Algorithms::decapsulate(shared_secret, secret_key, ciphertext); });
    if (!good) polymul::wipe(shared_secret);
    return good;
  }
};

/// What gives random bytes.
template <class T>
concept RandomSource = requires(T& source, Out out) { source.fill(out); };

}  // namespace schemes
