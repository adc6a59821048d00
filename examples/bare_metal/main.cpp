// Multiplies in sntrup761's ring on a Cortex-M: no heap, no exceptions, and a stack sized at compile time.
#include <cstddef>
#include <cstdint>

#include <polymul/polymul.hpp>

#include "board.hpp"

namespace {

namespace pm = polymul;
using R = pm::Ring<4591, "x^761 - x - 1">;

/// For this file's frames, the start-up code's, and what the processor pushes on a fault.
constexpr std::size_t own_stack_bytes = 512;
[[gnu::used, gnu::section(".stack")]] std::byte stack[pm::stack_bytes<R> + own_stack_bytes];

pm::Poly<R> a, b, product;

/// Returns the coefficient of x^k in a·b, before it is reduced mod f.
std::uint32_t unreduced(std::size_t k) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < R::degree; ++i) {
    if (i <= k && k - i < R::degree) sum = (sum + std::uint32_t{a[i]} * b[k - i]) % R::modulus;
  }
  return sum;
}

/// Compares the product with the schoolbook's, in which x^761 = x + 1.
bool product_is_right() {
  for (std::size_t k = 0; k < R::degree; ++k) {
    const std::uint32_t folded = unreduced(k + R::degree) + (k > 0 ? unreduced(k + R::degree - 1) : 0);
    if (product[k] != (unreduced(k) + folded) % R::modulus) return false;
  }
  return true;
}

}  // namespace

int main() {
  for (std::size_t i = 0; i < R::degree; ++i) {
    a.set(i, i * i + 1);
    b.set(i, i * i * i + 2);
  }
  pm::multiply(product, a, b);

  const bool right = product_is_right();
  board::print(right ? "The product is right.\n" : "The product is wrong.\n");
  return right ? 0 : 1;
}
