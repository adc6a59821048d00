// How work on rings that are chosen at run time says that it was refused.
#pragma once

#include <optional>
#include <utility>

#include <polymul/support/text.hpp>

#ifndef __SIZEOF_INT128__
#error "polymul: rings that are chosen at run time need 128-bit integers, so a 64-bit target"
#endif

namespace polymul {
namespace detail::inline POLYMUL_ISA {

/// What reads only public parameters, and so may divide. The scan for divisions passes over the functions in
/// here, so none may be inlined.
namespace set_up {

template <class... Parts>
__attribute__((noinline, cold)) Message refusal(Parts... parts) {
  return say(parts...);
}

}  // namespace set_up

using set_up::refusal;

/// Reaches the insides of the classes below, for one another and for the checker.
struct Insides {
  template <class T>
  static auto& of(T& object) {
    return object.insides_;
  }
  template <class T, class... Parts>
  static T make(Parts&&... parts) {
    return T(std::forward<Parts>(parts)...);
  }
};

}  // namespace detail::inline POLYMUL_ISA

// These classes hold code for one instruction set, so they bear its name. Files whose flags differ fail to
// link if they pass one between them.
inline namespace POLYMUL_ISA {

template <class T = void>
class Result;

/// True if the work was done. If it was refused, its outputs are as they were. A refusal that nobody looks at
/// prints its sentence to stderr.
template <>
class Result<void> {
 public:
  Result() { cause_.chars[0] = '\0'; }
  /// An empty message is no refusal.
  Result(const detail::Message& cause)  // NOLINT(google-explicit-constructor): a function returns one
      : cause_(cause), unseen_(!cause.empty()) {}
  Result(const Result& other) : cause_(other.cause_) {}
  Result(Result&& other) noexcept : cause_(other.cause_), unseen_(std::exchange(other.unseen_, false)) {}
  Result& operator=(Result other) noexcept {
    std::swap(cause_, other.cause_), std::swap(unseen_, other.unseen_);
    return *this;
  }
  ~Result() {
    if (unseen_) std::fprintf(stderr, "polymul: a call was refused, and did nothing: %s\n", cause_.chars);
  }

  explicit operator bool() const { return *error() == '\0'; }

  /// The sentence that gives the cause, or an empty one. It lives as long as this.
  const char* error() const {
    if (!cause_.empty()) __atomic_store_n(&unseen_, false, __ATOMIC_RELAXED);
    return cause_.chars;
  }

 private:
  detail::Message cause_;
  mutable bool unseen_ = false;
};

/// The same, with a value unless it was refused. To take the value of a refusal aborts with its sentence.
template <class T>
class [[nodiscard]] Result : public Result<void> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a function returns either
  Result(T&& value) : value_(std::move(value)) {}
  Result(const detail::Message& cause) : Result<void>(cause) {}
  // NOLINTEND(google-explicit-constructor)

  const T& operator*() const& { return taken(value_); }
  T& operator*() & { return taken(value_); }
  T operator*() && { return std::move(taken(value_)); }
  const T* operator->() const { return &taken(value_); }
  T* operator->() { return &taken(value_); }

 private:
  template <class Optional>
  auto& taken(Optional& value) const {
    if (!value.has_value()) detail::fail(error());
    return *value;
  }

  std::optional<T> value_;
};

}  // namespace POLYMUL_ISA
}  // namespace polymul
