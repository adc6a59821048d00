// Runs the one operation that the macro OPERATION names.
#include "operations.hpp"

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler must not know the operands, nor drop the result
constinit operations::OPERATION operation{};

extern "C" void run() { operation.run(); }
