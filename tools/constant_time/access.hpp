// Finds what an x86-64 instruction is about to touch, from its bytes and the registers that a signal saved.
#pragma once

#include <cpuid.h>
#include <ucontext.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace stepper {

using Word = std::uint64_t;

/// What must not depend on a secret. Displacements are left out, since they are part of the instruction.
struct Access {
  Word instruction, stack, address, other;

  friend bool operator==(const Access&, const Access&) = default;
};

class Instruction {
 public:
  explicit Instruction(const mcontext_t& context)
      : context_(context), next_(bytes_at(context.gregs[REG_RIP])) {
    // The prefixes of segment, size, lock and repetition come first, and then perhaps REX.
    using namespace std::string_view_literals;
    while ("\x26\x2E\x36\x3E\x64\x65\x66\x67\xF0\xF2\xF3"sv.find(static_cast<char>(*next_)) != ""sv.npos)
      ++next_;
    if (*next_ >> 4 == 4) extensions_ = *next_++;
    read_opcode_map();
    opcode_ = *next_++;
  }

  static unsigned char* bytes_at(greg_t address) {
    return reinterpret_cast<unsigned char*>(address);  // NOLINT(performance-no-int-to-ptr): it is a register
  }

  Access access() const {
    Access a{saved(REG_RIP), saved(REG_RSP), 0, 0};
    const bool is_test = opcode_ == 0xA8 || opcode_ == 0xA9;
    if (map_ == 0 && opcode_ >= 0xA4 && opcode_ <= 0xAF && !is_test) {
      // A string instruction, which traps after each element.
      const bool both = opcode_ < 0xA8, reads = opcode_ == 0xAC || opcode_ == 0xAD;
      a.address = saved(reads ? REG_RSI : REG_RDI);
      a.other = both ? saved(REG_RSI) : 0;
    } else if (has_operand() && *next_ >> 6 != 3) {
      a.address = address();
      a.other = mask();
    }
    return a;
  }

 private:
  void read_opcode_map() {
    const unsigned first = next_[0];
    if (first == 0x62 || first == 0xC4) {  // EVEX, and the longer VEX
      extensions_ = ~unsigned{next_[1]} >> 5;
      map_ = next_[1] & 7U;
      quadwords_ = next_[2] >> 7 != 0;
      if (first == 0x62) {
        mask_ = next_[3] & 7U;
        vector_bytes_ = 16U << (next_[3] >> 5 & 3);
        high_index_ = (next_[3] & 8) == 0;
      } else {
        vector_mask_ = (~unsigned{next_[2]} >> 3 & 15);
        vector_bytes_ = 16U << (next_[2] >> 2 & 1);
      }
      next_ += first == 0x62 ? 4 : 3;
    } else if (first == 0xC5) {  // The shorter VEX
      map_ = 1;
      next_ += 2;
    } else if (first == 0x0F) {
      map_ = next_[1] == 0x38 ? 2 : next_[1] == 0x3A ? 3 : 1;
      next_ += map_ == 1 ? 1 : 2;
    }
  }

  /// True if a ModR/M byte follows, and any memory that it names is touched, as by `lea` and `nop` it is not.
  bool has_operand() const {
    // A bit for each opcode of the first two maps.
    constexpr Word touching[2][4] = {
        {0x0F0F0F0F0F0F0F0F, 0x00000A0800000000, 0x000000000000DFFF, 0xC0C00000FF0F00C3},
        {0x0000FF0001FF200F, 0xFF7FFFFFFFFFFFFF, 0xFFFFF838FFFF0000, 0xFFFFFFFFFFFF00FF}};
    return map_ > 1 || (touching[map_][opcode_ / 64] >> opcode_ % 64 & 1) != 0;
  }

  Word address() const {
    const bool has_index = (next_[0] & 7) == 4, has_displacement = next_[0] >> 6 != 0;
    const unsigned base = next_[has_index ? 1 : 0] & 7U;
    const Word start = base == 5 && !has_displacement ? 0 : numbered(base + 8 * (extensions_ & 1));
    const unsigned index = has_index ? (next_[1] >> 3 & 7U) + 4 * (extensions_ & 2) : 4;
    if (gathers_or_scatters()) {
      const bool short_indices = quadwords_ && opcode_ % 2 == 0;
      return start + digest(index + (high_index_ ? 16 : 0), vector_bytes_ >> (short_indices ? 1 : 0));
    }
    return index == 4 ? start : start + (numbered(index) << (next_[1] >> 6));
  }

  /// These take their addresses from a vector.
  bool gathers_or_scatters() const {
    return map_ == 2 && (opcode_ >> 2 == 0x90 >> 2 || opcode_ >> 2 == 0xA0 >> 2);
  }

  /// The lanes that an AVX-512 instruction, or a gather, touches.
  Word mask() const {
    if (vector_mask_ && gathers_or_scatters()) return digest(*vector_mask_, vector_bytes_);
    if (mask_ == 0) return 0;
    // A compiler may leave anything in the bits past the last lane. For these broadcasts the lanes are known.
    const bool broadcasts = map_ == 2 && (opcode_ & ~0x41U) == 0x18;
    const Word lanes = broadcasts ? (Word{1} << (vector_bytes_ >> (quadwords_ ? 3 : 2))) - 1 : ~Word{0};
    return extended(masks, 8 * mask_) & lanes;
  }

  /// Mixes the first bytes of a vector register.
  Word digest(unsigned number, unsigned bytes) const {
    Word sum = 0;
    for (unsigned at = 0; at < bytes; at += 8) {
      const Word word = number >= 16 ? extended(last_vectors, 64 * (number - 16) + at)
                        : at >= 32
                            ? extended(upper_halves, 32 * number + at - 32)
                            : extended(at < 16 ? first_quarters : second_quarters, 16 * number + at % 16);
      sum = (std::rotl(sum, 29) ^ word) * 0x9E3779B97F4A7C15;
    }
    return sum;
  }

  /// The components of the state that XSAVE writes.
  enum Component : std::uint8_t {
    first_quarters = 1,
    second_quarters,
    masks = 5,
    upper_halves,
    last_vectors
  };

  Word extended(Component component, unsigned at) const {
    constexpr unsigned components_in_use = 512, legacy_vectors = 160;
    static const auto offsets = [] {
      std::array<unsigned, last_vectors + 1> found{0, legacy_vectors};
      unsigned size = 0, flags = 0, unused = 0;
      for (unsigned c = second_quarters; c < found.size(); ++c)
        __cpuid_count(0xD, c, size, found[c], flags, unused);
      return found;
    }();
    const auto* const area = reinterpret_cast<const unsigned char*>(context_.fpregs);
    Word bits = 0;
    if ((area[components_in_use] >> component & 1) != 0)
      std::memcpy(&bits, area + offsets[component] + at, 8);
    return bits;
  }

  Word saved(int name) const { return static_cast<Word>(context_.gregs[name]); }
  Word numbered(unsigned number) const {
    constexpr int first_eight[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI};
    return saved(number < 8 ? first_eight[number] : REG_R8 + static_cast<int>(number - 8));
  }

  const mcontext_t& context_;
  const unsigned char* next_;
  unsigned extensions_ = 0;  ///< Bit 0 is the base register's fourth, and bit 1 the index's.
  unsigned map_ = 0, opcode_ = 0, mask_ = 0, vector_bytes_ = 0;
  std::optional<unsigned> vector_mask_;  ///< The register that masks a gather of AVX2.
  bool quadwords_ = false, high_index_ = false;
};

}  // namespace stepper
