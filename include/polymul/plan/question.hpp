// What a program asks of the planner at run time.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <polymul/ring/modulus_argument.hpp>

namespace polymul {

struct PlanQuestion {
  /// Takes whatever `Ring` takes for q, and can be read and changed as a std::int64_t can.
  struct Number {
    // NOLINTBEGIN(google-explicit-constructor): it stands for an integer
    template <class T = int>
      requires std::constructible_from<detail::GivenModulus, const T&>
    POLYMUL_TAGGED constexpr Number(const T& number = 0) : given(number) {}

    /// From an enumerator, or a class that converts to an integer.
    template <std::convertible_to<std::int64_t> T>
      requires(!std::is_arithmetic_v<T> && !std::constructible_from<detail::GivenModulus, const T&>)
    POLYMUL_TAGGED constexpr Number(const T& number) : given(static_cast<std::int64_t>(number)) {}

    /// Aborts if the number does not fit.
    POLYMUL_TAGGED constexpr operator std::int64_t() const {
      if (given.value > detail::int_max) detail::fail("this q does not fit a std::int64_t");
      return static_cast<std::int64_t>(given.value);
    }
    // NOLINTEND(google-explicit-constructor)

    /// Why its text cannot be read, or else nothing.
    POLYMUL_TAGGED std::string refusal() const { return given.refusal.chars; }

    template <std::convertible_to<Number> T>
    POLYMUL_TAGGED constexpr bool operator==(const T& other) const {
      return given.value == Number(other).given.value;
    }
    template <std::convertible_to<Number> T>
    POLYMUL_TAGGED constexpr std::strong_ordering operator<=>(const T& other) const {
      return given.value <=> Number(other).given.value;
    }

    POLYMUL_TAGGED constexpr Number& operator+=(std::int64_t k) { return *this = given.value + k; }
    POLYMUL_TAGGED constexpr Number& operator-=(std::int64_t k) { return *this = given.value - k; }
    POLYMUL_TAGGED constexpr Number& operator*=(std::int64_t k) {
      return *this = detail::Huge{std::int64_t{*this}} * k;
    }
    POLYMUL_TAGGED constexpr Number& operator/=(std::int64_t k) { return *this = given.value / k; }
    POLYMUL_TAGGED constexpr Number& operator++() { return *this += 1; }
    POLYMUL_TAGGED constexpr Number& operator--() { return *this -= 1; }
    POLYMUL_TAGGED constexpr Number operator++(int) { return std::exchange(*this, given.value + 1); }
    POLYMUL_TAGGED constexpr Number operator--(int) { return std::exchange(*this, given.value - 1); }

    detail::GivenModulus given;
  };

  Number q{};
  std::string f{};                ///< As `Ring` reads it.
  std::int64_t bound = 0;         ///< If not 0, the second operand is a Small with this bound,
  std::int64_t weight = 0;        ///< and, if this is not 0, this weight.
  std::string options{};          ///< A plan, policy or goal, spelled as its type but without namespaces.
  std::string back_end = "AVX2";  ///< Its name or its type's, in any case. The processor need not have it.
};

}  // namespace polymul
