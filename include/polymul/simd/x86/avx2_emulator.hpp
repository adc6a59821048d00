// Runs the passes of an AVX2 routine on a processor that has only SSE2. A register is two halves. Only the
// script decides a branch or an address.
#pragma once

#include <cstring>
#include <type_traits>

#include <polymul/codelet/replay.hpp>
#include <polymul/simd/x86/intrinsics.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

#ifdef POLYMUL_AVX2
class Avx2Emulator {
 public:
  template <int Bits>
  POLYMUL_CALLS_ALLOCA __attribute__((noinline)) static Depth run(const Script& script,
                                                                  void* const* arguments, const void* table,
                                                                  const void* indices, const void* literals) {
    auto* const registers = static_cast<Register*>(
        __builtin_alloca(static_cast<std::size_t>(script.slot_count + script.spills) * sizeof(Register)));
    registers[0] = Register{};  // No operation writes this one.
    char* at[stream_count];
    at[literal_stream] = static_cast<char*>(const_cast<void*>(literals));
    at[spill_stream] = reinterpret_cast<char*>(registers + script.slot_count);
    for (std::ptrdiff_t i = 0; i < script.outer; ++i) {
      for (std::ptrdiff_t j = 0; j < script.inner; ++j) {
        const auto moved = [i, j](const void* start, const Stream& s) {
          return static_cast<char*>(const_cast<void*>(start)) + (s.offset + i * s.outer + j * s.inner);
        };
        const Stream* stream = script.streams;
        for (int s = 0; s < script.own_streams; ++s, ++stream)
          at[s] = moved(arguments[stream->argument], *stream);
        at[table_stream] = moved(table, stream[0]);
        at[index_stream] = moved(indices, stream[1]);
        for (const Instruction* op = j == 0 ? script.begin : script.codelet; op != script.end; ++op)
          execute<Bits>(*op, registers, at);
      }
    }
    return Depth::here();
  }

 private:
  using Half = __m128i;
  struct Register {
    Half half[2];
  };

  template <class T>
  struct VectorOf {
    using Type [[gnu::vector_size(16)]] = T;
  };

  template <int Bits>
  static POLYMUL_INLINE void execute(Instruction op, Register* registers, char** at) {
    using enum Primitive;
    if (op.kind() > literal) return compute<Bits>(op, registers);
    if (op.kind() == seek) {
      LaneOf<Bits> index;
      std::memcpy(&index, at[index_stream] + op.immediate(), sizeof index);
      at[sought_stream] = at[op.stream()] + std::ptrdiff_t{index} * op.unit();
      return;
    }
    Register& result = registers[op.result()];
    if (op.kind() == spill || op.kind() == unspill) {
      Register& place = reinterpret_cast<Register*>(at[spill_stream])[op.immediate()];
      if (op.kind() == spill) {
        place = registers[op.a()];
      } else {
        result = place;
      }
      return;
    }
    char* const address = at[op.stream()] + op.immediate();
    const Element element = element_in(op.variant());
    if (op.kind() == load) return read<LaneOf<Bits>>(result, address, element);
    // A store of zeros names slot 0.
    if (op.kind() == store) return write(address, registers[op.a()], 8 * bytes_of(element) < Bits);
    result.half[0] = result.half[1] = _mm_shuffle_epi32(_mm_loadu_si32(address), 0);
  }

  template <int Bits>
  static POLYMUL_INLINE void compute(Instruction op, Register* registers) {
    const Primitive kind = op.kind();
    const Register a = registers[op.a()], b = registers[has_immediate(kind) ? 0 : op.b()];
    Register& result = registers[op.result()];
    if ((kind == Primitive::zip_low || kind == Primitive::zip_high) && Bits << op.variant() == 128) {
      result =
          kind == Primitive::zip_low ? Register{{a.half[0], b.half[0]}} : Register{{a.half[1], b.half[1]}};
      return;
    }
#pragma GCC unroll 1
    for (int h = 0; h < 2; ++h) result.half[h] = on_halves<Bits>(op, a.half[h], b.half[h]);
  }

  template <int Bits>
  static POLYMUL_INLINE Half on_halves(Instruction op, Half a, Half b) {
    using enum Primitive;
    using Signed = typename VectorOf<LaneOf<Bits>>::Type;
    using Unsigned = typename VectorOf<std::make_unsigned_t<LaneOf<Bits>>>::Type;
    using Pairs = typename VectorOf<std::conditional_t<Bits == 16, std::uint32_t, std::uint64_t>>::Type;
    const auto x = Unsigned(a), y = Unsigned(b);
    const auto p = Pairs(a), r = Pairs(b);
    switch (op.kind()) {
      case add: return Half(x + y);
      case sub: return Half(x - y);
      case mul_low: return Half(x * y);
      case mul_high: return high_product<Bits>(a, b);
      case mul_round:
        return Half((Unsigned(high_product<Bits>(a, b)) << 1) + ((((x * y) >> (Bits - 2)) + 1) >> 1));
      case shift_left: return Half(x << op.immediate());
      case shift_right: return Half(Signed(a) >> op.immediate());
      case bit_and: return a & b;
      case min_unsigned: return Half(y ^ ((x ^ y) & Unsigned(x < y)));
      case greater: return Half(Signed(a) > Signed(b));
      case even_lanes: return Half(p << Bits >> Bits | r << Bits);
      case odd_lanes: return Half(p >> Bits | r >> Bits << Bits);
      case blend: return Half(p << Bits >> Bits | r >> Bits << Bits);
      case swap_pairs: return Half(p >> Bits | p << Bits);
      case split_halves: return evens_first(a);
      case unzip_words:
        return Half(op.variant() == 0 ? _mm_shuffle_ps(__m128(a), __m128(b), 0x88)
                                      : _mm_shuffle_ps(__m128(a), __m128(b), 0xDD));
      case mul_broad:
      case dot_pairs: return Bits == 16 ? _mm_madd_epi16(a, b) : broad_product(a, b);
      case add_broad: return Half(p + r);
      case zip_high: return zip(_mm_srli_si128(a, 8), _mm_srli_si128(b, 8), Bits << op.variant());
      default: return zip(a, b, Bits << op.variant());
    }
  }

  /// The signed products of the even 32-bit lanes.
  static POLYMUL_INLINE Half broad_product(Half a, Half b) {
    const Half excess = _mm_add_epi32(_mm_srai_epi32(a, 31) & b, _mm_srai_epi32(b, 31) & a);
    return _mm_sub_epi64(_mm_mul_epu32(a, b), _mm_slli_epi64(excess, 32));
  }

  template <int Bits>
  static POLYMUL_INLINE Half high_product(Half a, Half b) {
    if constexpr (Bits == 16) return _mm_mulhi_epi16(a, b);
    const Half odd = _mm_srli_epi64(broad_product(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32)), 32);
    return _mm_srli_epi64(broad_product(a, b), 32) | _mm_slli_epi64(odd, 32);
  }

  /// The even 16-bit lanes, and then the odd ones.
  static POLYMUL_INLINE Half evens_first(Half a) {
    return _mm_shuffle_epi32(_mm_shufflehi_epi16(_mm_shufflelo_epi16(a, 0xD8), 0xD8), 0xD8);
  }

  static POLYMUL_INLINE Half zip(Half a, Half b, int run_bits) {
    return run_bits == 16   ? _mm_unpacklo_epi16(a, b)
           : run_bits == 32 ? _mm_unpacklo_epi32(a, b)
                            : _mm_unpacklo_epi64(a, b);
  }

  /// Doubles the width of the elements in x.
  template <int Bits>
  static POLYMUL_INLINE Register widened(Half x, bool with_sign) {
    const Half negative = Bits == 8 ? _mm_cmpgt_epi8(Half{}, x) : _mm_cmpgt_epi16(Half{}, x),
               top = with_sign ? negative : Half{};
    if constexpr (Bits == 8) return Register{{_mm_unpacklo_epi8(x, top), _mm_unpackhi_epi8(x, top)}};
    return Register{{_mm_unpacklo_epi16(x, top), _mm_unpackhi_epi16(x, top)}};
  }

  template <class Lane>
  static POLYMUL_INLINE void read(Register& result, const char* from, Element element) {
    const auto* const halves = reinterpret_cast<const Half*>(from);
    const bool with_sign = is_signed(element);
    if (bytes_of(element) == sizeof(Lane)) {
      result = Register{{_mm_loadu_si128(halves), _mm_loadu_si128(halves + 1)}};
    } else if (sizeof(Lane) == 2 || bytes_of(element) == 2) {
      result = widened<4 * sizeof(Lane)>(_mm_loadu_si128(halves), with_sign);
    } else {
      result = widened<16>(widened<8>(_mm_loadu_si64(from), with_sign).half[0], with_sign);
    }
  }

  static POLYMUL_INLINE void write(char* to, const Register& x, bool narrows) {
    auto* const halves = reinterpret_cast<Half*>(to);
    if (narrows)
      return _mm_storeu_si128(halves, _mm_unpacklo_epi64(evens_first(x.half[0]), evens_first(x.half[1])));
    _mm_storeu_si128(halves, x.half[0]), _mm_storeu_si128(halves + 1, x.half[1]);
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
