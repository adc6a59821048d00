// Runs the one operation that the macro OPERATION names.
#include "operations.hpp"

constinit operations::OPERATION operation{};

extern "C" void run() { operation.run(); }
