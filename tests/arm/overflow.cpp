// The control for the bare-metal example's stack: this program reserves too little, and must fault.
#include <cstddef>

namespace {

[[gnu::used, gnu::section(".stack")]] std::byte stack[256];

}  // namespace

int main() {
  volatile char frame[2 * sizeof stack];
  frame[0] = 0;
  return frame[0];
}
