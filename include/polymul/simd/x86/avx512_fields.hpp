// Groups of fields on AVX-512, and a sieve for them. kernels/bit_fields.hpp and kernels/rejection.hpp have
// the contracts.
#pragma once

#include <polymul/simd/kernels/rejection.hpp>
#include <polymul/simd/x86/avx512_instructions.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// True if the fields of 64 bits of lanes always lie within 8 bytes of the string. Two of 31 bits may not.
constexpr bool fields_fit_words(int stride) { return stride != 31; }

#ifdef POLYMUL_AVX512
/// A word here is 64 bits of lanes. Needs `fields_fit_words`.
template <class Lane, int Bits, int Stride = Bits>
struct Avx512Fields {
  static constexpr std::size_t count = 64 / sizeof(Lane), step = count * Stride / 8, reach = step;

  POLYMUL_AVX512 static zmm::Vector load(const std::uint8_t* in) {
    const zmm::Vector words = zmm::vpermb(zmm::load(tables.byte_of_word), zmm::load_first<step>(in));
    return zmm::Vector(zmm::Of<Lane>(zmm::vpmultishiftqb(zmm::load(tables.bit_of_byte), words)) &
                       Lane{field_mask<Bits>});
  }

  POLYMUL_AVX512 static void read(Lane* out, const std::uint8_t* in) { zmm::store(out, load(in)); }

  /// Closes the gaps within each word. Neighboring words may share a byte, so the even and odd go apart.
  POLYMUL_AVX512 static void write(std::uint8_t* out, const Lane* in) {
    zmm::Vector x = zmm::load(in);
    if constexpr (sizeof(Lane) == 2) {
      const auto pairs = zmm::Of<std::uint32_t>(x);
      x = zmm::Vector((pairs & UINT16_MAX) | pairs >> 16 << Bits);
    }
    x = ((x & UINT32_MAX) | x >> 32 << word_bits / 2) << zmm::load(tables.skipped);
    const zmm::Vector even = zmm::vpermb(zmm::Vector{}, zmm::lanes(tables.covered[0]),
                                         zmm::load(tables.source[0]), x),
                      odd = zmm::vpermb(zmm::Vector{}, zmm::lanes(tables.covered[1]),
                                        zmm::load(tables.source[1]), x);
    zmm::store_first<step>(out, even | odd);
  }

 private:
  static constexpr int width = sizeof(Lane), word_bits = Stride * 8 / width;

  struct alignas(64) Tables {
    std::uint8_t byte_of_word[64];  ///< Where in the string each byte of a word comes from,
    std::uint8_t bit_of_byte[64];   ///< and where in that word each byte of a lane starts.
    std::uint64_t skipped[8];       ///< The bits of a word's first byte that come before its fields.
    std::uint8_t source[2][64];     ///< The way back, for even words and odd ones,
    std::uint64_t covered[2];       ///< and the bytes of the string that those reach.
  };

  static constexpr Tables tables = [] {
    Tables t{};
    for (int word = 0; word < 8; ++word) {
      const int first = word * word_bits / 8, skipped = word * word_bits % 8;
      t.skipped[word] = static_cast<std::uint64_t>(skipped);
      for (int j = 0; j < 8; ++j) {
        t.byte_of_word[8 * word + j] = static_cast<std::uint8_t>(first + j);
        t.bit_of_byte[8 * word + j] = static_cast<std::uint8_t>(skipped + j / width * Stride + j % width * 8);
        if (8 * j >= skipped + word_bits) continue;
        t.source[word % 2][first + j] = static_cast<std::uint8_t>(8 * word + j);
        t.covered[word % 2] |= std::uint64_t{1} << (first + j);
      }
    }
    return t;
  }();
};

template <class T, Huge Limit, int Bits, int Stride>
struct Avx512Sieve {
  using Lane = std::conditional_t<sizeof(T) == 2, FieldLane<Stride>, std::uint32_t>;
  using Fields = Avx512Fields<Lane, Bits, Stride>;

  POLYMUL_AVX512 static std::size_t keep(T* out, const std::uint8_t* in) {
    const zmm::Vector x = Fields::load(in),
                      highest = zmm::Vector(zmm::Of<Lane>{} + static_cast<Lane>(Limit - 1));
    const zmm::LaneMask good = sizeof(Lane) == 2 ? zmm::vpcmpleuw(x, highest) : zmm::vpcmpleud(x, highest);
    const zmm::Vector kept = sizeof(Lane) == 2 ? zmm::vpcompressw(x, good, x) : zmm::vpcompressd(x, good, x);
    zmm::store_truncated<8 * sizeof(Lane)>(out, kept);
    return static_cast<std::size_t>(__builtin_popcountll(published(good.bits)));
  }
};
#endif

}  // namespace polymul::detail::inline POLYMUL_ISA
