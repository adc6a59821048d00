// Runs a channel's steps on residues: each operation gives what its policy's result is congruent to.
#pragma once

#include <algorithm>
#include <array>

#include <polymul/verify/looped/lanes.hpp>
#include <polymul/verify/looped/reference.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class ResidueMachine : public LaneMachine {
 public:
  void enter(Word64 p, LaneShape shape) override {
    ring_ = PlainOddRing(p);
    count_ = static_cast<std::size_t>(shape.count);
    unused_bits_ = 64 - shape.bits;
    read_by_products_ = ~Word64{0} >> (-shape.stray_bits & 63);
    // Products here are over 2^64, and a policy's over its own stray factor.
    finish_ = ring_.raised(static_cast<Word64>((UnsignedHuge{1} << (64 - shape.stray_bits)) % p));
  }

  LaneRegister load(const void* from, std::size_t bytes, bool is_signed) override {
    const Word64 sign = is_signed ? Word64{1} << (8 * bytes - 1) : 0;
    return each(
        [&](std::size_t i) { return cut((read_lane(from, bytes, static_cast<int>(i)) ^ sign) - sign); });
  }

  void store(void* to, std::size_t bytes, LaneRegister from) override {
    const Word64* const x = get(from);
    for (std::size_t i = 0; i < count_; ++i) write_lane(to, bytes, static_cast<int>(i), x[i]);
  }

  LaneRegister splat(Word64 x) override {
    return each([&](std::size_t /*lane*/) { return x; });
  }

  void transpose(LaneRegister* rows) override {
    LaneRegister old[most_lanes];
    std::copy_n(rows, count_, old);
    for (std::size_t k = 0; k < count_; ++k) rows[k] = each([&](std::size_t i) { return get(old[i])[k]; });
  }

  LaneRegister apply(LaneOp op, LaneRegister first, LaneRegister second, LaneRegister third,
                     int bound) override {
    using Size = std::size_t;
    const PlainOddRing r = ring_;
    const Word64 *const a = get(first), *const b = get(second), *const c = get(third);
    switch (op) {
      case LaneOp::wrapping_add: return each([&](Size i) { return cut(a[i] + b[i]); });
      case LaneOp::wrapping_sub: return each([&](Size i) { return cut(a[i] - b[i]); });
      case LaneOp::bit_and: return each([&](Size i) { return a[i] & b[i]; });
      case LaneOp::shift_right:
        return each([&](Size i) { return cut(static_cast<Word64>(as_signed(a[i]) >> bound)); });
      case LaneOp::negative: return each([&](Size i) { return cut(as_signed(a[i]) < 0 ? ~Word64{0} : 0); });
      case LaneOp::from_integers:
      case LaneOp::from_any_integers: return each([&](Size i) { return residue_of(as_signed(a[i])); });
      case LaneOp::from_words: return each([&](Size i) { return a[i] % r.p; });
      case LaneOp::add: return each([&](Size i) { return r.add(a[i], b[i]); });
      case LaneOp::subtract: return each([&](Size i) { return r.subtract(a[i], b[i]); });
      case LaneOp::times: return each([&](Size i) { return r.lowered(a[i] & read_by_products_, b[i]); });
      case LaneOp::product: return each([&](Size i) { return r.lowered(a[i], b[i]); });
      case LaneOp::add_product: return each([&](Size i) { return r.add(c[i], r.lowered(a[i], b[i])); });
      case LaneOp::finish: return each([&](Size i) { return r.lowered(a[i], finish_); });
      default: return first;
    }
  }

 protected:
  const Word64* get(LaneRegister x) { return results_[x].data(); }

 private:
  static constexpr std::size_t most_lanes = 16;

  template <class Value>
  LaneRegister each(const Value& value) {
    const LaneRegister fresh = results_.fresh();
    Word64* const out = results_[fresh].data();
    for (std::size_t i = 0, count = count_; i < count; ++i) out[i] = value(i);
    return fresh;
  }

  /// Most integers are within ±p, and need no division.
  Word64 residue_of(Int x) const {
    const Word64 raised = static_cast<Word64>(x) + (ring_.p & static_cast<Word64>(x >> 63));
    return raised < ring_.p ? raised : wide::residue(x, ring_.p);
  }

  Word64 cut(Word64 x) const { return x << unused_bits_ >> unused_bits_; }
  Int as_signed(Word64 x) const { return static_cast<Int>(x << unused_bits_) >> unused_bits_; }

  PlainOddRing ring_{1};
  std::size_t count_ = 1;
  int unused_bits_ = 0;
  Word64 finish_ = 0, read_by_products_ = 0;
  RecentResults<std::array<Word64, most_lanes>> results_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
