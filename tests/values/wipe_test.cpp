// Looks for secrets in dead stack and freed memory, with and without wiping. It also runs on the boards.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include <polymul/polymul.hpp>

#include "../secrets/dead_stack.hpp"

namespace wiping {
namespace {

namespace pm = polymul;
using R = pm::Ring<257, "x^16 + 1">;

template <class T>
bool is_blank(const T& object) {
  return std::ranges::count(std::as_bytes(std::span(&object, 1)), std::byte{0}) == sizeof object;
}

TEST(Wipe, ZeroesEveryKindOfValueAndLeavesItUsable) {
  auto a = pm::Poly<R>::from({1, 2});
  auto optional = pm::Small<R, 2>::from(a);
  pm::Workspace<R> workspace{};
  auto ready = pm::prepare(a);
  pm::Accumulator<R> sum;
  sum.add_product(ready, a);
  pm::multiply<pm::Public>(a, a, a, workspace);
  auto mask = pm::equal(a, a);
  std::uint8_t seed[3] = {1, 2, 3};
  ASSERT_TRUE(!is_blank(workspace) && !is_blank(ready) && !is_blank(sum) && !is_blank(optional));

  const auto b = a;
  pm::wipe(a, optional, workspace, ready, sum, mask, seed);
  EXPECT_TRUE(is_blank(a) && is_blank(optional) && is_blank(workspace) && is_blank(ready) && is_blank(sum) &&
              is_blank(mask) && is_blank(seed));
  sum.add_product(ready, b, workspace);
  EXPECT_TRUE(sum.finish() == a);
}

TEST(Wipe, ZeroesTheElementsOfARangeAndNothingElse) {
  const auto one = pm::Poly<R>::from({1});
  std::vector<std::vector<pm::Poly<R>>> matrix(2, {one, one});
  std::array row = {one, one, one};
  std::vector<int> integers = {1, 2, 3}, none;
  const auto middle = std::span(row).subspan(1, 1);
  pm::wipe(matrix, middle, std::span(integers).first(2), none);
  EXPECT_TRUE(matrix == std::vector(2, std::vector<pm::Poly<R>>(2)));
  EXPECT_TRUE(middle.size() == 1 && row[0] == one && is_blank(row[1]) && row[2] == one);
  EXPECT_TRUE((integers == std::vector{0, 0, 3}));
}

TEST(Wipe, ZeroesTheIntegersBehindAView) {
  std::int16_t one[R::degree] = {1, 2}, two[2][R::degree] = {{3}, {4}};
  const auto view = pm::view<R>(one);
  pm::wipe(view, pm::centered_view<R>(two));
  EXPECT_TRUE(is_blank(one) && is_blank(two));
}

TEST(Workspace, IsZeroAfterEveryUse) {
  const auto a = pm::Poly<R>::from({1, 2});
  const std::array v = {a, a};
  const std::array rows = {v, v};
  pm::Workspace<R, pm::Poly<R>, pm::Poly<R>, 2> workspace;
  std::array<pm::Poly<R>, 2> out;
  pm::multiply(out[0], a, a, workspace);
  EXPECT_TRUE(is_blank(workspace));
  pm::dot(out[0], v, v, workspace);
  EXPECT_TRUE(is_blank(workspace));
  pm::matvec(out, rows, v, workspace);
  EXPECT_TRUE(is_blank(workspace) && out[1] == pm::Poly<R>::from({2, 8, 8}));
  pm::Accumulator<R> sum;
  pm::wipe(sum);  // for its padding
  sum.add_product(a, a, workspace);
  sum.finish(out[0], workspace);
  EXPECT_TRUE(is_blank(workspace) && is_blank(sum));
}

constexpr std::size_t depth = std::size_t{24} * 1024;
std::uint8_t secret[pm::fixed_weight_bytes<R>];
volatile std::uint8_t key = 0;
pm::Poly<R> result;

void renew_secret() {
  key = static_cast<std::uint8_t>(key + 77);
  for (std::size_t i = 0; i < sizeof secret; ++i) secret[i] = static_cast<std::uint8_t>(key * (i * i + 1));
}

std::size_t traces_on_stack(void (*task)()) { return dead_stack::examine(renew_secret, task).traces; }

void copy_secret(std::uint8_t* to) {
  for (std::size_t i = 0; i < sizeof secret; ++i) to[i] = secret[i];
  pm::detail::expose(to);
}

/// The stores of a plain `memset` here are dead, and the optimizer drops them.
template <bool Wipes>
[[gnu::noinline]] void hold_secret() {
  struct {
    std::uint8_t margin[256], bytes[sizeof secret], other_margin[256];
  } local;
  copy_secret(local.bytes);
  if constexpr (Wipes) {
    pm::wipe(local);
  } else {
    std::memset(&local, 0, sizeof local);
  }
}

TEST(Wipe, SurvivesTheOptimizerWhereMemsetDoesNot) {
  EXPECT_EQ(traces_on_stack(hold_secret<true>), 0U);
#ifdef __OPTIMIZE__
  EXPECT_TRUE(traces_on_stack(hold_secret<false>) > sizeof secret / 2);
#endif
}

/// Keeps its own values on the stack.
pm::Poly<R> compute() {
  pm::Small<R, 1, 5> s;
  pm::sample_fixed_weight(s, secret);
  pm::Poly<R> a = s;
  static_cast<void>(pm::invert(a, a * pm::Poly<R>::from(secret)));
  return a;
}

TEST(WipeStackAfter, LeavesNoTraceOfTheTasksOwnValues) {
  EXPECT_TRUE(traces_on_stack([] { static_cast<void>(result = compute()); }) > 32);
  EXPECT_EQ(traces_on_stack([] { pm::wipe_stack_after<depth>([] { result = compute(); }); }), 0U);
  EXPECT_TRUE(pm::wipe_stack_after<depth>(compute) == result);
}

/// Fills a frame with a secret, right up to the saved registers.
template <std::size_t Bytes>
void fill_frame() {
  std::uint8_t frame[Bytes];
  for (volatile std::uint8_t& byte : frame) byte = key;
}

TEST(WipeStackAfter, ReachesFromTheTopOfTheTasksFrameToTheStatedDepth) {
  EXPECT_EQ(traces_on_stack([] { pm::wipe_stack_after<4096>([] { fill_frame<4000>(); }); }), 0U);
  EXPECT_TRUE(traces_on_stack([] { pm::wipe_stack_after<4096>([] { fill_frame<4700>(); }); }) > 0);
}

/// Leaves a secret in each register that a function need not preserve.
void fill_registers() {
  [[maybe_unused]] const std::size_t word = key;
#if defined(__x86_64__)
  __asm__ volatile(".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11; mov %0, %%\\name; .endr"
                   :
                   : "r"(word)
                   : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11");
#elif defined(__arm__)
  __asm__ volatile(".irp name, r0, r1, r2, r3, ip; mov \\name, %0; .endr"
                   :
                   : "r"(word)
                   : "r0", "r1", "r2", "r3", "ip");
#endif
}

TEST(WipeStackAfter, PushesNoRegisterThatTheTaskHasLeft) {
  EXPECT_EQ(traces_on_stack([] { pm::wipe_stack_after<1024>([] { fill_registers(); }); }), 0U);
}

}  // namespace
}  // namespace wiping
