// No operation at run time leaves a trace of a secret on the stack.
#include "../constant_time/dynamic.hpp"
#include "../secrets/dead_stack.hpp"
#include "support.hpp"

namespace dynamic_test {
namespace {

/// The allowance of the compiled rings' tests.
constexpr std::size_t saved_registers = 32;

void randomize(void* address, std::size_t size) {
  static std::mt19937_64 random(10);
  for (std::size_t i = 0; i < size; ++i)
    static_cast<std::uint8_t*>(address)[i] = static_cast<std::uint8_t>(random());
}

std::size_t traces_of(const std::function<void()>& renew, const std::function<void()>& task) {
  static const std::function<void()>*renewal, *work;
  renewal = &renew, work = &task;
  return dead_stack::examine([] { (*renewal)(); }, [] { (*work)(); }).traces;
}

TEST(DynamicTraces, AreNoneAfterAnyOperation) {
  secret_dynamic::for_each_sample([](auto& sample, const char* ring) {
    sample.for_each([&](const char* name, const auto& operation) {
      EXPECT_LE(traces_of([&] { sample.renew(randomize); }, operation), saved_registers)
          << ring << ": " << name;
    });
  });
}

TEST(DynamicTraces, AreSeenInWorkThatIsNotSealed) {
  static Word secret;
  const auto careless = [] {
    Word copies[64];
    std::ranges::fill(copies, secret);
    engine::expose(copies);
  };
  EXPECT_GT(traces_of([] { randomize(&secret, sizeof secret); }, careless), saved_registers);
}

}  // namespace
}  // namespace dynamic_test
