// What the Cortex-M back ends share.
#pragma once

#include <polymul/codelet/instruction_table.hpp>
#include <polymul/simd/arm/units.hpp>
#include <polymul/simd/portable_parts.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct CortexM3;

struct Thumb : PortableParts {
  using Scalar = CortexM3;

  /// The part of a description that is the same for every such processor.
  static constexpr Machine common(const char* name, int bits, int lanes) {
    Machine m{.name = name,
              .bits = bits,
              .lanes = lanes,
              .segment = lanes,
              .tile = 4,
              .broad = lanes == 1 ? BroadProduct::scalar : BroadProduct::pairs,
              .pools_literals = false,
              .broadcast_width = 32 / bits};
    m.schedule = Schedule::pressure;
    m.few_registers = true;
    m.packed = lanes > 1;
    m.registers = 14;
    m.unroll = 24;
    m.base_unroll = 32;
    m.stall = 16;
    m.cache = 0;
    m.loop = 5 * 16;
    m.set_common_costs(16);
    m.set_cost(Primitive::seek, 3 * 16);
    if (lanes > 1) return m;
    m.set_cost(Primitive::add_shifted, 16);
    m.set_cost(Primitive::greater, 2 * 16);
    m.set_cost(Primitive::min_unsigned, 4 * 16);
    if (bits == 32) m.set_cost(Primitive::odd_lanes, 1);
    return m;
  }

#ifdef POLYMUL_CORTEX_M
  using Unit = ThumbUnit;

#define POLYMUL_TARGET
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/arm/thumb_helpers.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  static_assert(near_bytes == 4096 && near_bytes_back == 252, "`far_part` has these too");
#endif
};

/// How a processor multiplies two words.
enum class Multiplies : std::uint8_t {
  halves,  ///< From their halves, since its long multiplies finish early on small operands.
  leaky,   ///< By those long multiplies, for public data.
  dsp,     ///< In constant time, with the DSP extension.
};

/// The primitives on integer registers.
template <Multiplies Has>
struct ThumbWith : Thumb {
#ifdef POLYMUL_CORTEX_M
  template <int Bits>
  using Register = Pair;

#define POLYMUL_TARGET
  POLYMUL_ALLOW_C_CASTS
#include <polymul/simd/arm/thumb.inc>
#pragma GCC diagnostic pop
#undef POLYMUL_TARGET
  POLYMUL_DEFINE_RUN_PASS()
#endif
};

}  // namespace polymul::detail::inline POLYMUL_ISA
