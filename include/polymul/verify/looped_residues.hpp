// Runs a looped plan on residues: each operation gives what its policy's result is congruent to.
#pragma once

#include <array>
#include <memory>
#include <span>

#include <polymul/plan/looped_product.hpp>
#include <polymul/verify/looped_overflow.hpp>
#include <polymul/verify/looped_reference.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class ResidueMachine final : public LaneMachine {
 public:
  void enter(Word64 p, LaneShape shape) override {
    ring_ = PlainOddRing(p), count_ = static_cast<std::size_t>(shape.count), unused_bits_ = 64 - shape.bits;
    // Products here are over 2^64, those of doubles over 1, and those of integers over the lane's radix.
    finish_ = ring_.raised(shape.doubles ? ring_.raised(1) : Word64{1} << unused_bits_);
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
                     int /*bound*/) override {
    using Size = std::size_t;
    const PlainOddRing r = ring_;
    const Word64 *const a = get(first), *const b = get(second), *const c = get(third);
    switch (op) {
      case LaneOp::wrapping_add: return each([&](Size i) { return cut(a[i] + b[i]); });
      case LaneOp::wrapping_sub: return each([&](Size i) { return cut(a[i] - b[i]); });
      case LaneOp::bit_and: return each([&](Size i) { return a[i] & b[i]; });
      case LaneOp::negative: return each([&](Size i) { return cut(as_signed(a[i]) < 0 ? ~Word64{0} : 0); });
      case LaneOp::from_integers:
        return each([&](Size i) { return cut(a[i] + (r.p & static_cast<Word64>(as_signed(a[i]) >> 63))); });
      case LaneOp::from_any_integers:
        return each([&](Size i) { return wide::residue(as_signed(a[i]), r.p); });
      case LaneOp::add: return each([&](Size i) { return r.add(a[i], b[i]); });
      case LaneOp::subtract: return each([&](Size i) { return r.subtract(a[i], b[i]); });
      case LaneOp::times:
      case LaneOp::product: return each([&](Size i) { return r.lowered(a[i], b[i]); });
      case LaneOp::add_product: return each([&](Size i) { return r.add(c[i], r.lowered(a[i], b[i])); });
      case LaneOp::finish: return each([&](Size i) { return r.lowered(a[i], finish_); });
      default: return first;
    }
  }

 private:
  static constexpr std::size_t most_lanes = 8;

  const Word64* get(LaneRegister x) { return results_[x].data(); }

  template <class Value>
  LaneRegister each(const Value& value) {
    const LaneRegister fresh = results_.fresh();
    Word64* const out = results_[fresh].data();
    for (std::size_t i = 0, count = count_; i < count; ++i) out[i] = value(i);
    return fresh;
  }

  Word64 cut(Word64 x) const { return x << unused_bits_ >> unused_bits_; }
  Int as_signed(Word64 x) const { return static_cast<Int>(x << unused_bits_) >> unused_bits_; }

  PlainOddRing ring_{1};
  std::size_t count_ = 1;
  int unused_bits_ = 0;
  Word64 finish_ = 0;
  RecentResults<std::array<Word64, most_lanes>> results_;
};

/// The library's own driver and endings, over the checker's steps. It needs a `ResidueMachine`.
class LoopedRunner {
 public:
  virtual ~LoopedRunner() = default;

  /// Returns a·b + a·c with its padding: as the channels give it, or if `settles`, mod f.
  virtual Residues sum(const Residues& a, const Residues& b, const Residues& c, bool settles) = 0;
  /// Reduces 2n - 1 coefficients mod f, as the plan's ending does.
  virtual Residues end(const Residues& whole) = 0;
  /// Returns the coefficient mod q for one result of each channel.
  virtual Word64 combine(const Residues& results) = 0;
};

template <class C>
class LoopedRunnerOf final : public LoopedRunner {
 public:
  LoopedRunnerOf(const LoopedPlan& plan, StepsFor steps, const LoopedPlan* division,
                 std::span<const Word64> f)
      : plan_(plan),
        engine_(steps(plan)->engine<C>(plan)),
        tables_(plan.table_bytes() * static_cast<std::size_t>(plan.channels.size)),
        scratch_(plan.sum_bytes(2, division != nullptr ? division->division_bytes() : 0)),
        images_(division != nullptr ? 2 * division->images_bytes() : 0),
        product_{&plan, &engine_, {}} {
    for (int c = 0; plan.table_bytes() != 0 && c < plan.channels.size; ++c) {
      Byte* const table = tables_.data + static_cast<std::size_t>(c) * plan.table_bytes();
      engine_.fill(plan.channels[c].tree, table), product_.tables[c] = table;
    }
    if (division == nullptr) return;
    whole_ = std::make_unique<LoopedRunnerOf>(*division, steps, nullptr, f);
    Residues runs(2 * f.size());
    RunWriter writer{runs.data()};
    for (const Word64 coefficient : f) writer.append(coefficient);
    divider().set_up(runs.data(), scratch_.data);
  }

  Residues sum(const Residues& a, const Residues& b, const Residues& c, bool settles) override {
    const WideJob& job = plan_.job;
    Byte *const sums = scratch_.data, *const rest = sums + plan_.images_bytes();
    const std::vector<C> x = stored(a, job.left.centred);
    for (const bool adds : {false, true})
      product_.multiply(sums, adds, {job.left, false}, x.data(), {job.right, false},
                        stored(adds ? c : b, job.right.centred).data(), rest);
    std::vector<C> out((settles || plan_.ending == Ending::none ? 1 : 2) * plan_.stored, 1);
    if (settles) {
      product_.settle(out.data(), sums, rest,
                      [&](C* to, const C* whole, Byte* scratch) { divider()(to, whole, scratch); });
    } else {
      product_.invert(out.data(), sums);
    }
    return {out.begin(), out.end()};
  }

  Residues end(const Residues& whole) override {
    std::vector<C> c = stored(whole, false), out(plan_.stored);
    plan_.ending == Ending::divide ? divider()(out.data(), c.data(), scratch_.data)
                                   : fold_whole(plan_, c.data());
    const C* const result = plan_.ending == Ending::divide ? out.data() : c.data();
    return {result, result + plan_.degree()};
  }

  Word64 combine(const Residues& results) override {
    const auto run = [&]<class Lane>(Lane* lanes) {
      C out = 0;
      for (std::size_t c = 0; c < results.size(); ++c)
        lanes[c * plan_.image_bytes / sizeof(Lane)] = static_cast<Lane>(results[c]);
      if constexpr (sizeof(Lane) >= sizeof(C)) combine_channels<Lane>(plan_, &out, scratch_.data, 1);
      return out;
    };
    return plan_.method.bits == 32 ? run(reinterpret_cast<std::uint32_t*>(scratch_.data))
                                   : run(reinterpret_cast<Word64*>(scratch_.data));
  }

 private:
  LoopedDivision<C> divider() const { return {whole_->product_, images_.data}; }

  std::vector<C> stored(const Residues& a, bool centred) const {
    std::vector<C> x(2 * plan_.stored);
    for (std::size_t i = 0; i < a.size(); ++i)
      x[i] = static_cast<C>(centred ? static_cast<Word64>(wide::centred(a[i], plan_.job.ring.q)) : a[i]);
    return x;
  }

  const LoopedPlan& plan_;
  LoopedEngine<C> engine_;
  FilledBytes tables_, scratch_, images_;
  LoopedProduct<C> product_;
  std::unique_ptr<LoopedRunnerOf> whole_;
};

inline std::unique_ptr<LoopedRunner> looped_runner(const LoopedPlan& plan, StepsFor steps,
                                                   const LoopedPlan* division = nullptr,
                                                   std::span<const Word64> f = {}) {
  return with_coefficient(plan.job.ring.q, [&]<class C>(C) -> std::unique_ptr<LoopedRunner> {
    return std::make_unique<LoopedRunnerOf<C>>(plan, steps, division, f);
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
