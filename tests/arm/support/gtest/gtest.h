// Stands in for the part of GoogleTest that the ring tests use, on boards that cannot run the real one.
#pragma once

#include <concepts>
#include <string>

namespace testing {

class Message {
 public:
  Message& operator<<(const char* part) {
    text += part;
    return *this;
  }
  template <std::integral T>
  Message& operator<<(T number) {
    text += std::to_string(number);
    return *this;
  }

  std::string text;
};

/// Constructing one adds it to the tests that main runs.
struct Test {
  Test(const char* full_name, void (*function)());

  const char* name;
  void (*body)();
  Test* next = nullptr;
};

/// While one lives, failures also print its message.
struct Trace {
  explicit Trace(const Message& message);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();
};

struct Failure {
  /// Fails the running test. An operator, so that `<<` may follow a macro and binds first.
  void operator&(const Message& message) const;

  const char* file;
  int line;
  const char* condition;
};

}  // namespace testing

#define TEST(suite, name)                                                   \
  void suite##_##name();                                                    \
  ::testing::Test suite##_##name##_entry(#suite "." #name, suite##_##name); \
  void suite##_##name()

// NOLINTBEGIN(bugprone-macro-parentheses): `leave` is a keyword or nothing, and the caller may append `<<`
#define POLYMUL_CHECK(condition, text, leave) \
  switch (0)                                  \
  default:                                    \
    if (condition) {                          \
    } else                                    \
      leave ::testing::Failure{__FILE__, __LINE__, text} & ::testing::Message()
#define GTEST_SKIP() return ::testing::Failure{__FILE__, __LINE__, "no skipping"} & ::testing::Message()
// NOLINTEND(bugprone-macro-parentheses)

#define EXPECT_TRUE(condition) POLYMUL_CHECK(condition, #condition, )
#define ASSERT_TRUE(condition) POLYMUL_CHECK(condition, #condition, return)
#define EXPECT_EQ(a, b) POLYMUL_CHECK((a) == (b), #a " == " #b, )
#define ASSERT_EQ(a, b) POLYMUL_CHECK((a) == (b), #a " == " #b, return)
#define SCOPED_TRACE(message) const ::testing::Trace scoped_trace(message)
