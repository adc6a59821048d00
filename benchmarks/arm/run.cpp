// Runs the one operation that the macro OPERATION names.
#include "operations.hpp"

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler must not know the operands, nor drop the result
constinit operations::OPERATION operation{};

/// The library asks once whether the processor has a timing mode. That is not traced.
extern "C" void set_up() {
  const polymul::ConstantTimeScope first_use;
  [](auto& own) {
    if constexpr (requires { own.set_up(); }) own.set_up();
  }(operation);
}

extern "C" void run() { operation.run(); }
