// Makes a back end's `execute` from its instruction table. A table is a file of rows, whose code is both C
// and C++, so that `polymul_plan --emit-c` can write out the very text that the library compiles.
//
//   POLYMUL_TYPE(name, declaration)      A type or constants.
//   POLYMUL_HELPER(name, function)       A function for the rows, or for later helpers.
//   POLYMUL_ROWS                         Ends those.
//   POLYMUL_ROW(name, condition, code)   The first row whose condition holds executes the primitive.
//   POLYMUL_AFTER_ROW(condition, code)   Runs after that row. It ends the table.
//
// A condition reads `Bits`, `Kind`, `Variant` and the terms below. Code sets `r` from `a`, `b` and `c`. It
// may also read the stream `p`, the immediate `n`, the variant's number `k`, `Bits`, and the types `V`,
// `Lane` and `Unsigned` of a register and a lane. The back end defines POLYMUL_TARGET as its functions'
// attributes.
#pragma once

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): a table has C's names
#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

#include <polymul/codelet/replay.hpp>

/// Precedes a table, until the diagnostics are popped.
#define POLYMUL_ALLOW_C_CASTS                                                           \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"") \
      _Pragma("GCC diagnostic ignored \"-Wcast-align\"")

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations and statements
#define POLYMUL_ROW_TERMS(CONSTANT)                                                        \
  using enum Primitive;                                                                    \
  using enum Element;                                                                      \
  [[maybe_unused]] CONSTANT Element element = element_in(Variant);                         \
  [[maybe_unused]] CONSTANT int k = Variant & form::number, size = 8 * bytes_of(element),  \
                                run = Kind == zip_low || Kind == zip_high ? Bits << k : 0; \
  [[maybe_unused]] CONSTANT bool narrow = Bits == 16, adds = (Variant & form::adds) != 0,  \
                                 subtracts = (Variant & form::subtracts) != 0,             \
                                 by_lane = (Variant & form::by_lane) != 0,                 \
                                 odd = (Variant & form::odd_a) != 0

#define POLYMUL_TYPE(NAME, ...) __VA_ARGS__
#define POLYMUL_HELPER(NAME, ...) POLYMUL_TARGET static POLYMUL_INLINE __VA_ARGS__

#define POLYMUL_ROWS                                                                                      \
  template <int Bits, Primitive Kind, int Variant>                                                        \
  POLYMUL_TARGET static POLYMUL_INLINE void execute(                                                      \
      [[maybe_unused]] Register<Bits>& r, [[maybe_unused]] const Register<Bits>& a,                       \
      [[maybe_unused]] const Register<Bits>& b, [[maybe_unused]] const Register<Bits>& c,                 \
      [[maybe_unused]] char** streams, [[maybe_unused]] ptrdiff_t stream, [[maybe_unused]] ptrdiff_t n) { \
    POLYMUL_ROW_TERMS(constexpr);                                                                         \
    using V [[maybe_unused]] = Register<Bits>;                                                            \
    using Lane [[maybe_unused]] = LaneOf<Bits>;                                                           \
    using Unsigned [[maybe_unused]] = std::make_unsigned_t<Lane>;                                         \
    [[maybe_unused]] char* p = nullptr;                                                                   \
    if constexpr (Kind <= unspill) p = streams[Kind >= spill ? spill_stream : stream];                    \
    if constexpr (Kind == seek) {                                                                         \
      seek_address<Bits, Variant>(streams, stream, n);                                                    \
    }

#define POLYMUL_ROW(NAME, CONDITION, ...) \
  else if constexpr (CONDITION) {         \
    __VA_ARGS__;                          \
  }

#define POLYMUL_AFTER_ROW(CONDITION, ...)                                      \
  else {                                                                       \
    static_assert(Bits == 0, "the back end's table has no row for this form"); \
  }                                                                            \
  if constexpr (CONDITION) {                                                   \
    __VA_ARGS__;                                                               \
  }                                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
