// The caller's arrays of 64-bit integers, and the checks that come before any of them is touched.
#pragma once

#include <span>

#include <polymul/arith/modular64.hpp>
#include <polymul/dynamic/result.hpp>
#include <polymul/support/arrays.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

using WordsIn = std::span<const Word64>;
using WordsOut = std::span<Word64>;

/// The words of integers in two's complement, from an array of signed or unsigned ones. `Word` may be const.
template <class Word, class Signed = std::conditional_t<std::is_const_v<Word>, const Int, Int>>
struct IntegerWords : std::span<Word> {
  // NOLINTBEGIN(google-explicit-constructor,bugprone-forwarding-reference-overload): arguments convert
  template <std::convertible_to<std::span<Word>> Range>
  IntegerWords(Range&& words) : std::span<Word>(std::forward<Range>(words)) {}
  template <std::convertible_to<std::span<Signed>> Range>
  IntegerWords(Range&& integers)
      : std::span<Word>(reinterpret_cast<Word*>(std::data(integers)), std::size(integers)) {}
  // NOLINTEND(google-explicit-constructor,bugprone-forwarding-reference-overload)
};

/// Gathers the first cause to refuse a call.
class Checks {
 public:
  bool failed() const { return failed_; }
  __attribute__((noinline)) Result<> result() const { return failed_ ? Result<>(cause_) : Result<>(); }

  template <class... Parts>
  Checks& need(bool condition, Parts... cause) {
    if (!condition) refuse(cause...);
    return *this;
  }
  Checks& pass(const Message& cause) { return need(cause.empty(), cause.chars); }

  Checks& length(const char* name, std::size_t given, std::size_t needed) {
    return need(given == needed, name, " needs a length of ", Word64{needed}, ", and has ", Word64{given});
  }

  /// For work that goes a block at a time.
  Checks& same_or_apart(WordsIn out, WordsIn a) {
    return need(out.data() == a.data() || !overlap(out.data(), out.size_bytes(), a.data(), a.size_bytes()),
                "out overlaps an operand, and is not that operand");
  }

  /// Does the work unless a check has failed. It may return false for a lack of memory.
  template <class Work>
  Result<> then(const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      if (!failed_) work();
    } else {
      if (!failed_) need(work(), no_memory);
    }
    return result();
  }

  Checks() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the message

 private:
  template <class... Parts>
  __attribute__((noinline, cold)) void refuse(Parts... cause) {
    if (!failed_) {
      cause_ = refusal(cause...);
      failed_ = true;
    }
  }

  Message cause_;
  bool failed_ = false;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
