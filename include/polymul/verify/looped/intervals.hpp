// Runs a channel's steps on intervals. It also follows what each value depends on, which shows that the
// program is bilinear.
#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include <polymul/verify/looped/facts.hpp>
#include <polymul/verify/looped/lanes.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// A lane in memory holds a handle: the index of what is known of it.
class IntervalMachine final : public LaneMachine {
 public:
  enum class Kind : std::uint8_t {
    zero,
    bits,      ///< A lane's raw contents.
    constant,  ///< A vector of the table.
    raised,    ///< Congruent to a coefficient plus R/2.
    left,      ///< Linear in the left operand.
    right,
    sum,  ///< Of products, not yet finished.
    bilinear,
    result,  ///< Bilinear, and an integer in [0, p).
  };

  struct Known {
    Kind kind = Kind::zero;
    Bounds range{};
    UnsignedHuge sum = 0;
    const void* source = nullptr;  ///< Of a constant.
  };

  IntervalMachine(const LoopedMethod& method, Word64 p)
      : facts(method, p),
        p_(p),
        radix_(Huge{1} << method.bits),
        count_(method.lanes),
        bytes_(static_cast<std::size_t>(method.bits / 8)) {}

  LoopedFacts facts;
  std::string_view table, coefficients;  ///< The bytes that hold no handles.
  Bounds stored{};                       ///< Every coefficient, as it is stored,
  Bounds centered{};                     ///< and as it must be lifted.
  Bounds mixed{};                        ///< Covers the lifts of both signs.
  Kind operand = Kind::left;
  bool as_image = false;  ///< True if the coefficients are residues mod p, which need no lift.

  /// Widens each lane of `to` to cover that of `from` too. Returns true if any grew.
  bool widen(void* to, const void* from, std::size_t length) {
    bool grew = false;
    for (int i = 0; i < static_cast<int>(length); ++i) {
      const Word64 old = read_lane(to, bytes_, i), other = read_lane(from, bytes_, i);
      if (old == other && old < known_.size()) continue;
      const Word64 both = handle(join(at(old), at(other)));
      write_lane(to, bytes_, i, both);
      grew |= both != old;
    }
    return grew;
  }

  void expect_results(const void* at, std::size_t bytes, std::size_t length) {
    for (int i = 0; i < static_cast<int>(length); ++i)
      facts.need(read_lane(at, bytes, i) == result_handle, "a result is not fully reduced");
  }

  void enter(Word64 p, LaneShape /*shape*/) override { facts.need(p == p_, "a pass has another modulus"); }

  LaneRegister load(const void* from, std::size_t bytes, bool is_signed) override {
    if (holds(table, from)) return put({Kind::constant, {}, 0, from});
    if (holds(coefficients, from)) {
      facts.need(Bounds::of_word(8 * static_cast<int>(bytes), is_signed).holds(stored),
                 "a coefficient is loaded as the wrong type");
      return put(as_image ? Known{operand, facts.from_residues(stored)} : wrapped(stored));
    }
    Known x = at(read_lane(from, bytes, 0));
    for (int i = 1; i < count_; ++i) x = join(x, at(read_lane(from, bytes, i)));
    return put(x);
  }

  void store(void* to, std::size_t bytes, LaneRegister from) override {
    const Known x = get(from);
    facts.need(x.kind == Kind::result ? x.range.high >> 8 * bytes == 0 : bytes == bytes_,
               "a value does not fit where it is stored");
    const Word64 index = x.kind == Kind::result ? result_handle : handle(x);
    for (int i = 0; i < count_; ++i) write_lane(to, bytes, i, index);
  }

  void transpose(LaneRegister* rows) override {
    Known all = get(rows[0]);
    for (int i = 1; i < count_; ++i) all = join(all, get(rows[i]));
    for (int i = 0; i < count_; ++i) rows[i] = put(all);
  }

  LaneRegister splat(Word64 x) override { return put({Kind::bits, {x, x}}); }

  LaneRegister apply(LaneOp op, LaneRegister a, LaneRegister b, LaneRegister c, int bound) override {
    const Known &x = get(a), &y = get(b), &z = get(c);
    if (facts.broken != nullptr) return put({});
    return put(op <= LaneOp::negative ? on_bits(op, x, y) : on_residues(op, x, y, z, bound));
  }

 private:
  static constexpr Word64 result_handle = 1;

  /// The lanes' own operations serve only to lift a coefficient, whose sign is known.
  Known on_bits(LaneOp op, const Known& x, const Known& y) {
    const Bounds &a = x.range, &b = y.range;
    facts.need(x.kind == Kind::bits && y.kind == Kind::bits, "a residue is used as plain bits");
    if (op == LaneOp::wrapping_add) return wrapped(a.plus(b));
    if (op == LaneOp::wrapping_sub) return wrapped({a.low - b.high, a.high - b.low});
    if (op == LaneOp::negative) return wrapped(as_signed(a).low < 0 ? Bounds{-1, -1} : Bounds{});
    facts.need(op == LaneOp::bit_and && a.low == a.high && b.low == b.high, "a mask is not known");
    return wrapped({a.low & b.low, a.low & b.low});
  }

  Known on_residues(LaneOp op, const Known& a, const Known& b, const Known& c, int bound) {
    switch (op) {
      case LaneOp::from_integers: return {operand, facts.from_integers(lifted(a, as_signed(a.range)))};
      case LaneOp::from_any_integers:
        lifted(a, as_signed(a.range));
        return {operand, facts.from_any_integers()};
      case LaneOp::to_integers: expect(a, Kind::bilinear); return {Kind::result, facts.to_integers(a.range)};
      case LaneOp::add:
        if (a.kind != Kind::raised) return {common(a, b), facts.add(a.range, b.range)};
        facts.need(
            b.kind == Kind::bits && b.range.low == b.range.high && (b.range.low + radix_ / 2) % p_ == 0,
            "a lift does not take back the R/2 that it added");
        return {operand, facts.add(a.range, b.range)};
      case LaneOp::subtract: return {common(a, b), facts.subtract(a.range, b.range, bound)};
      case LaneOp::reduce: return {common(a, a), facts.reduce(a.range, bound)};
      case LaneOp::times: return times(a, b, c, bound != 0);
      case LaneOp::finish: expect(a, Kind::sum); return {Kind::bilinear, facts.finish(a.sum)};
      default:
        expect(a, Kind::left);
        expect(b, Kind::right);
        if (op == LaneOp::add_product) expect(c, Kind::sum);
        return {Kind::sum, {}, facts.add_product(op == LaneOp::add_product ? c.sum : 0, a.range, b.range)};
    }
  }

  Known times(const Known& a, const Known& first, const Known& second, bool uniform) {
    facts.need(!uniform || first.kind == Kind::bits,
               "a constant is promised to be the same in all lanes, and is not");
    for (int i = 0; i < count_; ++i)
      facts.need(part(first, i) + part(second, i) == radix_ - 1, "a factor is not a precomputed constant");
    if (a.kind != Kind::bits) return {common(a, a), facts.times(a.range)};
    lifted(a, {a.range.low - radix_ / 2, a.range.high - radix_ / 2});
    facts.need(part(first, 0) == (Huge{1} << 64) % p_,
               "a lift reduces by a product with a constant other than 1");
    return {Kind::raised, facts.times(a.range)};
  }

  Huge part(const Known& x, int lane) const {
    return x.kind == Kind::constant                              ? read_lane(x.source, bytes_, lane)
           : x.kind == Kind::bits && x.range.low == x.range.high ? x.range.low
                                                                 : -radix_;
  }

  Bounds lifted(const Known& x, const Bounds& value) {
    facts.need(x.kind == Kind::bits && value.low == centered.low && value.high == centered.high,
               "a coefficient is not lifted to its centered value");
    return mixed;
  }

  Known wrapped(const Bounds& x) {
    const Huge low = x.low & (radix_ - 1), high = low + (x.high - x.low);
    facts.need(high < radix_, "a lift wraps for some coefficients of one sign and not for others");
    return {Kind::bits, {low, high}};
  }

  Bounds as_signed(const Bounds& x) {
    if (x.high < radix_ / 2) return x;
    facts.need(x.low >= radix_ / 2, "a lift mistakes the sign of some coefficients");
    return {x.low - radix_, x.high - radix_};
  }

  void expect(const Known& x, Kind kind) {
    facts.need(x.kind == kind || x.kind == Kind::zero, "the program is not bilinear");
  }

  Kind common(const Known& a, const Known& b) {
    const Kind kind = a.kind == Kind::zero ? b.kind : a.kind;
    expect(b, kind);
    if (kind != Kind::left && kind != Kind::right) expect({kind}, Kind::bilinear);
    return kind;
  }

  Known join(const Known& a, const Known& b) { return {common(a, b), a.range.join(b.range)}; }

  static bool holds(std::string_view bytes, const void* at) {
    return reinterpret_cast<std::uintptr_t>(at) - reinterpret_cast<std::uintptr_t>(bytes.data()) <
           bytes.size();
  }

  Known at(Word64 index) {
    facts.need(index < known_.size(), "a lane is read that was never written");
    return index < known_.size() ? known_[index] : Known{};
  }

  Word64 handle(const Known& x) {
    const auto [place, added] = handles_.try_emplace({x.kind, x.range.low, x.range.high}, known_.size());
    if (added) known_.push_back({common(x, x), x.range});
    return place->second;
  }

  const Known& get(LaneRegister x) { return results_[x]; }

  LaneRegister put(const Known& x) {
    const LaneRegister fresh = results_.fresh();
    results_[fresh] = x;
    return fresh;
  }

  Huge p_, radix_;
  int count_;
  std::size_t bytes_;
  RecentResults<Known> results_;
  /// Handle 0 is what `memset` writes.
  std::vector<Known> known_{{}, {Kind::result}};
  std::map<std::tuple<Kind, Huge, Huge>, Word64> handles_{{{Kind::zero, 0, 0}, 0}};
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
