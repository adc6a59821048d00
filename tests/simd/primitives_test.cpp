#include "../support/primitives.hpp"

namespace primitives {
namespace {

TEST(Primitives, OfTheBestBackEndAreExactOnExtremeLanes) {
  engine::dispatch([]<class Backend>(Backend) { check<Backend>(); });
}

TEST(Primitives, OfThePortableBackEndAreExactOnExtremeLanes) { check<engine::Portable>(); }

}  // namespace
}  // namespace primitives
