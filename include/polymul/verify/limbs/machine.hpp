// Runs loops on 64-bit words at one input, as a `ResidueMachine` does. Beside each vector it keeps the range
// that any input could give it.
#pragma once

#include <span>
#include <unordered_map>

#include <polymul/verify/looped/facts.hpp>
#include <polymul/verify/looped/residues.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class WordMachine final : public ResidueMachine {
 public:
  enum class Kind : std::uint8_t {
    unknown,   ///< Was in memory all along, as a table is.
    constant,  ///< The same in every lane.
    integer,
    real,  ///< A double that holds an integer.
    sum,   ///< Of products, not yet finished.
  };

  struct Known {
    Kind kind = Kind::unknown;
    Bounds range{};
    UnsignedHuge sum = 0;
  };

  WordMachine(const LoopedMethod& method, Word64 p)
      : facts(method, p),
        p_(p),
        lanes_(static_cast<std::size_t>(method.lanes)),
        value_(method.arithmetic == Arithmetic::floating_point ? Kind::real : Kind::integer) {}

  LoopedFacts facts;

  /// Says what these words may be.
  void assume(std::span<const Word64> words, const Known& known) {
    for (std::size_t i = 0; i < words.size(); i += lanes_) memory_[&words[i]] = known;
  }

  /// Returns what covers all these words.
  Known found_in(std::span<const Word64> words) {
    Known all = memory_[words.data()];
    for (std::size_t i = 0; i < words.size(); i += lanes_) all = join(all, memory_[&words[i]]);
    return all;
  }

  void expect_residues(std::span<const Word64> words) {
    const Known all = found_in(words);
    facts.need(all.kind == Kind::integer && Bounds{0, p_ - 1}.holds(all.range),
               "a result is not fully reduced");
  }

  LaneRegister load(const void* from, std::size_t bytes, bool is_signed) override {
    const auto found = memory_.find(from);
    return put(ResidueMachine::load(from, bytes, is_signed),
               found == memory_.end() ? Known{} : found->second);
  }

  void store(void* to, std::size_t bytes, LaneRegister from) override {
    ResidueMachine::store(to, bytes, from);
    memory_[to] = of(from);
  }

  LaneRegister splat(Word64 x) override { return put(ResidueMachine::splat(x), {Kind::constant, {x, x}}); }

  void transpose(LaneRegister* rows) override {
    Known all = of(rows[0]);
    for (std::size_t i = 1; i < lanes_; ++i) all = join(all, of(rows[i]));
    ResidueMachine::transpose(rows);
    for (std::size_t i = 0; i < lanes_; ++i) put(rows[i], all);
  }

  LaneRegister apply(LaneOp op, LaneRegister a, LaneRegister b, LaneRegister c, int bound) override {
    for (std::size_t i = 0; op == LaneOp::times && i < lanes_; ++i)
      facts.need(get(b)[i] == ~get(c)[i], "a factor is not a precomputed constant");
    const Known result = facts.broken != nullptr ? Known{} : follow(op, of(a), of(b), of(c), bound);
    // A reduction leaves a residue as it is, but its range needs a register of its own.
    return put(op == LaneOp::reduce || op == LaneOp::to_integers ? copy(a)
                                                                 : ResidueMachine::apply(op, a, b, c, bound),
               result);
  }

 private:
  static constexpr Word64 kept = RecentResults<Known>::kept;

  Known follow(LaneOp op, const Known& a, const Known& b, const Known& c, int bound) {
    switch (op) {
      case LaneOp::shift_right: as(Kind::integer, a); return {Kind::integer, Bounds::of_word(64, false)};
      case LaneOp::bit_and: as(Kind::integer, a); return {Kind::integer, {0, as(Kind::constant, b).high}};
      case LaneOp::from_integers: return {value_, facts.from_integers(as(Kind::integer, a))};
      case LaneOp::from_words: as(Kind::integer, a); return {value_, facts.from_words()};
      case LaneOp::to_integers: return {Kind::integer, facts.to_integers(value(a))};
      case LaneOp::add: return {value_, facts.add(value(a), value(b))};
      case LaneOp::subtract: return {value_, facts.subtract(value(a), value(b), bound)};
      case LaneOp::reduce: return {value_, facts.reduce(value(a), bound)};
      case LaneOp::times:
        if (bound != 0) as(Kind::constant, b);
        return {value_, facts.times(value(a))};
      case LaneOp::product: return {Kind::sum, {}, facts.add_product(0, value(a), value(b))};
      case LaneOp::add_product:
        as(Kind::sum, c);
        return {Kind::sum, {}, facts.add_product(c.sum, value(a), value(b))};
      case LaneOp::finish: as(Kind::sum, a); return {value_, facts.finish(a.sum)};
      default: facts.need(false, "a residue is used as plain bits"); return {};
    }
  }

  /// Zero has the same bits in every form.
  Bounds as(Kind kind, const Known& x) {
    facts.need(x.kind == kind || (x.kind == Kind::constant && x.range.high == 0),
               "a value is used in the wrong form, or was never written");
    return x.range;
  }

  Bounds value(const Known& x) {
    facts.need(value_ == Kind::real || x.range.low >= 0, "a signed integer is used as a residue");
    return as(value_, x);
  }

  Known join(const Known& a, const Known& b) { return {a.kind, a.range.join(as(a.kind, b))}; }

  const Known& of(LaneRegister x) const { return known_[static_cast<Word64>(x) % kept]; }

  LaneRegister put(LaneRegister x, const Known& known) {
    known_[static_cast<Word64>(x) % kept] = known;
    return x;
  }

  LaneRegister copy(LaneRegister x) { return ResidueMachine::apply(LaneOp::bit_and, x, x, x, 0); }

  Huge p_;
  std::size_t lanes_;
  Kind value_;  ///< What the policy computes with.
  std::vector<Known> known_{kept};
  std::unordered_map<const void*, Known> memory_;  ///< By the address of a vector.
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
