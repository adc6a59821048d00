#include "../support/primitives.hpp"

#include <string_view>

#include "../support/emulated.hpp"

namespace primitives {
namespace {

TEST(Primitives, OfTheBestBackEndAreTheInterpretersInEveryForm) {
  engine::dispatch([]<class Backend>(Backend) { check<Backend>(); });
  if constexpr (engine::Helium::exists) check<engine::CortexM4>();
  // A Cortex-M4 runs the Cortex-M3's kernels on lengths that do not fill its vectors.
  if constexpr (engine::CortexM4::exists) check<engine::CortexM3>();
  if constexpr (engine::CortexM3::exists) check<engine::CortexM3ForPublic>();
}

TEST(Primitives, OfThePortableBackEndAreTheInterpretersInEveryForm) { check<engine::Portable>(); }

#ifdef POLYMUL_AVX2
TEST(Primitives, OfTheEmulatorAreTheInterpretersInEveryForm) { check<emulated::Avx2>(); }
#endif

/// Saturates on (-R/2)², as Neon's `sqrdmulh` does.
struct Saturating : engine::Portable {
  template <int Bits, Primitive Kind, int Variant, class V>
  static void execute(V& result, const V& a, const V& b, const V& c, char** streams, std::ptrdiff_t stream,
                      std::ptrdiff_t immediate) {
    const bool saturates = Kind == Primitive::mul_round && a == INT16_MIN && b == INT16_MIN;
    Portable::execute<Bits, Kind, Variant>(result, a, b, c, streams, stream, immediate);
    if (saturates) result = INT16_MAX;
  }

  using Depth = engine::Depth;
  template <int Bits, int Lanes, int Count>
  using Spilled = engine::Spilled<Bits, Lanes, Count>;
  template <Int N>
  static constexpr std::ptrdiff_t fixed = N;
  POLYMUL_DEFINE_RUN_PASS()
};

TEST(Primitives, ThatDifferOnOnePairOfLanesAreFound) {
  const engine::Message difference = first_difference<Saturating, 16>();
  EXPECT_TRUE(std::string_view(difference.chars).ends_with("variant 1 in 16 bits gives 32767, not -32768"));
}

}  // namespace
}  // namespace primitives
