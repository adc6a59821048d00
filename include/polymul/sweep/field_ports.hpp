// The port of a little-endian string of fields of a few bits.
#pragma once

#include <polymul/simd/kernels/bit_fields.hpp>
#include <polymul/sweep/ports.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Moves a block's fields through an array, a back end's group at a time.
template <class Pace, class Base, class Group, int Bits>
struct GroupedFields : Base {
  using W = typename Pace::W;
  using Lane = FieldLane<Bits>;
  using Base::Base;

  POLYMUL_INLINE void fetch() {
    if constexpr (!Base::writes) {
#pragma GCC unroll 4
      for (std::size_t g = 0; g < Pace::block / Group::count; ++g)
        Group::read(lanes + g * Group::count, this->at + g * Group::step);
    }
  }
  POLYMUL_INLINE W get(std::size_t k) const { return W::template load<Lane>(lanes + k); }
  POLYMUL_INLINE void put(std::size_t k, const W& x) { put_halves(+lanes, k, x, earlier); }
  POLYMUL_INLINE void advance() {
    if constexpr (Base::writes) {
#pragma GCC unroll 4
      for (std::size_t g = 0; g < Pace::block / Group::count; ++g)
        Group::write(this->at + g * Group::step, lanes + g * Group::count);
    }
    Base::advance();
  }

  Lane lanes[Pace::block];
  W earlier = 0;
};

/// Without vectors, that array would not fit the registers. So the fields go straight to and from words of
/// the string, at places that are constants once a block is unrolled. A block has whole halves of words.
template <class Pace, class Base, int Bits>
struct StreamedFields : Base {
  using W = typename Pace::W;
  using Lane = typename W::Lane;
  using Base::Base;

  /// Two lanes share a word, the first in its lower half.
  POLYMUL_INLINE W get(std::size_t k) {
    UnsignedOfBits<W::count * W::bits> lanes = 0;
#pragma GCC unroll 2
    for (std::size_t i = 0; i < W::count; ++i) {
      const std::size_t first = (k + i) * Bits, place = first & 31;
      if (place == 0) word = read(first >> 3);
      std::uint32_t field = word >> place;
      if (place + Bits > 32) {
        word = read((first + Bits) >> 5 << 2);
        field |= word << (32 - place);
      }
      lanes |= (field & field_mask<Bits>) << 16 * i;
    }
    return W::template load<Lane>(&lanes);
  }

  POLYMUL_INLINE void put(std::size_t k, const W& x) {
    Lane fields[W::count];
    x.template store<Lane>(fields);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < W::count; ++i) {
      const std::size_t first = (k + i) * Bits, place = first & 31;
      const auto field = static_cast<std::uint32_t>(fields[i]);
      word = place == 0 ? field : word | field << place;
      if (place + Bits >= 32) {
        write<4>(first >> 5 << 2);
        word = field >> 1 >> (31 - place);  // In two steps, since the whole shift may be of 32 bits.
      }
    }
  }

  POLYMUL_INLINE void advance() {
    if constexpr (Base::writes && bytes % 4 != 0) write<2>(bytes - 2);
    Base::advance();
  }

 private:
  static constexpr std::size_t bytes = Pace::block * Bits / 8;

  static POLYMUL_INLINE std::uint32_t little_endian(std::uint32_t x) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? x : __builtin_bswap32(x);
  }
  POLYMUL_INLINE std::uint32_t read(std::size_t offset) const {
    std::uint32_t x = 0;
    offset + 4 <= bytes ? std::memcpy(&x, this->at + offset, 4) : std::memcpy(&x, this->at + offset, 2);
    return little_endian(x);
  }
  template <std::size_t Count>
  POLYMUL_INLINE void write(std::size_t offset) {
    const std::uint32_t x = little_endian(word);
    std::memcpy(this->at + offset, &x, Count);
  }

  std::uint32_t word = 0;
};

/// It is written unless `Memory` is const. What is written must fit its field. A string of single bits may be
/// padded to `Length` bytes, and may be both read and written.
template <int Bits, class Memory, std::size_t Length = 0>
struct FieldPort {
  using Lane = FieldLane<Bits>;
  template <class Backend>
  using Group = typename std::conditional_t<Bits <= max_vector_field_bits, Backend,
                                            Portable>::template Fields<Lane, Bits>;
  template <class Backend>
  static constexpr bool streams = Bits <= 32 && Words<typename Backend::Unit, 32>::count == 1;

  static constexpr int bits = 8 * sizeof(Lane);
  template <class Backend, class G = Group<Backend>>
  static constexpr Demands demands =
      streams<Backend> ? Demands{Bits < 16 || Bits % 2 != 0 ? 16U : 8U, 0}
                       : Demands{G::count, round_up<std::size_t>(
                                               divide_up<std::size_t>(8 * (G::reach - G::step), Bits), 8)};

  template <class Pace, class Backend = typename Pace::Backend,
            class Moving = MemoryCursor<Pace, Memory, Bits, Length, demands<Backend>.overhang>,
            class Base = std::conditional_t<streams<Backend>, StreamedFields<Pace, Moving, Bits>,
                                            GroupedFields<Pace, Moving, Group<Backend>, Bits>>>
  struct Cursor : Base {
    POLYMUL_INLINE explicit Cursor(const FieldPort& port) : Base(port.start) {}
  };

  Memory* start;
};

template <int Bits, class Memory>
POLYMUL_INLINE FieldPort<Bits, Memory> fields_at(Memory* bytes) {
  return {bytes};
}

}  // namespace polymul::detail::inline POLYMUL_ISA
