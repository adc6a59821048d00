// Rings that are chosen at run time, for scripts/constant-time.
#include <polymul/constant_time.hpp>

#include "dynamic.hpp"

int main() {
  secret_dynamic::for_each_sample([](auto& sample, const char* /*name*/) {
    sample.renew(polymul::constant_time::make_secret);
    sample.for_each([](const char* /*name*/, const auto& operation) { operation(); });
  });
}
