#include "self_test.hpp"

#include <fmt/format.h>

#include "text.hpp"

namespace command::c {
namespace {

constexpr std::string_view program = R"(#include <string.h>
#if __STDC_HOSTED__
#include <stdio.h>
#endif

#include "@NAME@.h"

typedef int@BITS@_t Coefficient;
enum { degree = @N@, rows = @ROWS@, columns = @COLUMNS@, weight = @WEIGHT@, bounded = @BOUNDED@, patterns = 6 };
static const int64_t q = @Q@, bound = @BOUND@, least = INT@BITS@_MIN, most = INT@BITS@_MAX;

/* The terms of f below its leading one. */
static const struct {
  int exponent;
  int32_t coefficient;
} terms[] = {
    @TERMS@};

/* The last coefficient of out must stay as it is. */
static Coefficient a[rows * columns * degree], b[columns * degree], out[(rows + columns) * degree + 1];
static Coefficient expected[rows * degree];
static int failures;

static int64_t random_in(int64_t low, int64_t high) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)((state >> 24) % (uint64_t)(high - low + 1));
}

static int64_t centered(int64_t x) { return (x % q + q + q / 2) % q - q / 2; }

/* The first two patterns are random, and the others extreme. */
static int64_t value_in(int pattern, int64_t low, int64_t high) {
  if (pattern < 2) return random_in(low, high);
  return pattern == 2 || pattern == 5 || (pattern == 3 && random_in(0, 1)) ? low : high;
}

static void fill(Coefficient* x, int count, int pattern) {
  const int64_t low = pattern < 4 ? least : -(q / 2), high = pattern < 4 ? most : (q - 1) / 2;
  for (int i = 0; i < count; ++i) x[i] = (Coefficient)value_in(pattern, low, high);
}

/* In the first pattern, any value stands for its residue. */
static void fill_bounded(Coefficient* x, int pattern) {
  for (int i = 0, left = weight; i < degree; ++i) {
    const int taken = random_in(1, degree - i) <= left;
    const int64_t value = taken ? centered(value_in(pattern, -bound, bound)) : 0;
    x[i] = (Coefficient)(value + (pattern == 0 ? q * random_in((least - value) / q, (most - value) / q) : 0));
    left -= taken;
  }
}

/* Sets sum to the first so many products of x and b. */
static void schoolbook(Coefficient* sum, const Coefficient* x, int count) {
  static int64_t whole[2 * degree];
  memset(whole, 0, sizeof whole);
  for (int i = 0; i < count * degree; ++i) {
    const Coefficient* const y = b + i / degree * degree;
    int64_t* const to = whole + i % degree;
    for (int j = 0; j < degree; ++j) to[j] += sizeof(Coefficient) == 2 ? (int64_t)x[i] * y[j] : (int64_t)x[i] * y[j] % q;
  }
  for (int k = degree - 1; k >= 0; --k) {
    const int64_t top = whole[degree + k] % q;
    for (size_t t = 0; t < sizeof terms / sizeof terms[0]; ++t)
      whole[k + terms[t].exponent] -= top * terms[t].coefficient % q;
  }
  for (int k = 0; k < degree; ++k) sum[k] = (Coefficient)centered(whole[k]);
}

/* Returns out, with a copy of so many polynomials at its start, and otherwise filled with ones. */
static Coefficient* fresh(const Coefficient* x, int count) {
  for (size_t i = 0; i < sizeof out / sizeof out[0]; ++i) out[i] = 1;
  return memcpy(out, x, (size_t)(count * degree) * sizeof out[0]);
}

static void expect(const char* function, int count, int copied) {
  const int end = (count > copied ? count : copied) * degree;
  if (memcmp(out, expected, (size_t)(count * degree) * sizeof out[0]) == 0 && out[end] == 1) return;
  ++failures;
#if __STDC_HOSTED__
  printf("@NAME@_%s is wrong\n", function);
#endif
  (void)function;
}

int main(void) {
  for (int pattern = 0; pattern < patterns; ++pattern) {
    fill(a, rows * columns * degree, pattern);
    fill(b, columns * degree, pattern);
    for (int j = 0; bounded && j < columns; ++j) fill_bounded(b + j * degree, pattern);

    schoolbook(expected, a, 1);
    @NAME@_multiply(fresh(a, 0), a, b);
    expect("multiply", 1, 0);
    @NAME@_multiply(out, fresh(a, 1), b);
    expect("multiply into a", 1, 1);
    @NAME@_multiply(out, a, fresh(b, 1));
    expect("multiply into b", 1, 1);
@MORE@  }
#if __STDC_HOSTED__
  if (failures == 0) puts("@NAME@ agrees with the schoolbook product");
#endif
  return failures != 0;
}
)";

constexpr std::string_view transforms_test = R"(
    static Coefficient pieces[degree];
    @NAME@_forward(pieces, a);
    @NAME@_forward(out, fresh(b, 1));
    @NAME@_pointwise(out, pieces, out);
    @NAME@_inverse(out, out);
    expect("forward, pointwise or inverse", 1, 1);
)";

constexpr std::string_view prepared_test = R"(
    static @NAME@_prepared prepared[rows * columns];
    for (int i = 0; i < rows * columns; ++i) @NAME@_prepare(prepared + i, a + i * degree);
    @NAME@_multiply_prepared(out, prepared, fresh(b, 1));
    expect("multiply_prepared", 1, 1);
)";

constexpr std::string_view matrix_test = R"(
    for (int i = 0; i < rows; ++i) schoolbook(expected + i * degree, a + i * columns * degree, columns);
    @NAME@_matvec(out, a, fresh(b, columns));
    expect("matvec", rows, columns);
)";

constexpr std::string_view prepared_matrix_test = R"(    @NAME@_matvec_prepared(fresh(b, 0), prepared, b);
    expect("matvec_prepared", rows, 0);
)";

}  // namespace

std::string write_self_test(const std::string& name, const Blueprint& blueprint, const Operation& operation) {
  const engine::Job& job = blueprint.job;
  std::vector<std::string> terms;
  for (std::size_t k = 0; k + 1 < blueprint.f.size(); ++k) {
    if (k == 0 || blueprint.f[k] != 0) terms.push_back(fmt::format("{{{}, {}}}", k, blueprint.f[k]));
  }
  std::string more;
  if (blueprint.domain) more += transforms_test;
  if (operation.prepared) more += prepared_test;
  if (operation.is_matrix()) more += matrix_test;
  if (operation.is_matrix() && operation.prepared) more += prepared_matrix_test;
  return filled(program, {{"NAME", name},
                          {"BITS", std::to_string(8 * engine::coefficient_bytes(job.ring.q))},
                          {"N", std::to_string(job.ring.degree)},
                          {"Q", std::to_string(job.ring.q)},
                          {"ROWS", std::to_string(operation.rows)},
                          {"COLUMNS", std::to_string(operation.terms())},
                          {"BOUNDED", job.right.centered ? "1" : "0"},
                          {"BOUND", std::to_string(job.right.bound)},
                          {"WEIGHT", std::to_string(job.right.weight)},
                          {"TERMS", wrapped(terms, "    ")},
                          {"MORE", filled(more, {{"NAME", name}})}});
}

}  // namespace command::c
