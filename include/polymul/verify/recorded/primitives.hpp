// What each primitive makes of symbols. It follows codelet/semantics.hpp, and also holds a primitive to the
// promises of its variant.
#pragma once

#include <utility>

#include <polymul/codelet/semantics.hpp>
#include <polymul/verify/recorded/algebra.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

struct Lane {
  enum class Holds : std::uint8_t {
    value,
    high_half,  ///< floor(symbol / R)
    sign,       ///< What extends a lone lane that holds the symbol.
  };

  Symbol symbol;
  Holds holds = Holds::value;
};

struct Register {
  Lane lane[max_lanes];
  bool is_set = true;
};

class SymbolicMeaning {
 public:
  SymbolicMeaning(Algebra& algebra, const Machine& machine, const Op& op, const Register& a,
                  const Register& b, const Register& c)
      : z_(algebra), m_(machine), bits_(machine.bits), op_(op), a_(a), b_(b), c_(c) {}

  void write(Register& r) {
    if (gives_broad_lanes(m_, op_)) {
      for (int l = 0; l < m_.lanes; l += 2) {
        const Symbol x = has(form::adds) ? z_.sum(broad(l), whole(c_, l), 1, 2 * bits_) : broad(l);
        r.lane[l] = {x};
        r.lane[l + 1] = {x, Lane::Holds::high_half};
      }
      return;
    }
    if (is_shuffle(op_.kind)) {
      shuffle(r);
    } else {
      for (int l = 0; l < m_.lanes; ++l) r.lane[l] = {arithmetic(l)};
    }
    if (m_.is_scalar()) {
      r.lane[0] = {value(r, 0)};
      r.lane[1] = {r.lane[0].symbol, Lane::Holds::sign};
    }
  }

  /// Returns what a lane holds, mod R.
  Symbol value(const Register& x, int l) {
    const Lane& lane = x.lane[l];
    if (lane.holds == Lane::Holds::value) return lane.symbol;
    if (lacks_high_half(lane)) return broken("takes a plain value for a broad one");
    return z_.floor(lane.holds == Lane::Holds::sign ? z_.low_bits(lane.symbol, bits_) : lane.symbol, bits_,
                    bits_);
  }

 private:
  bool has(int form) const { return (op_.variant & form) != 0; }
  int number() const { return op_.variant & form::number; }
  int factor_lane(int l) const { return has(form::by_lane) ? number() : l; }

  /// A lone lane of 32 bits may fill its register, and leave no room for its sign.
  bool lacks_high_half(const Lane& high) const { return high.holds == Lane::Holds::sign && bits_ == 32; }

  /// With one lane, a back end may read the whole of a broad value where the low half is meant.
  Symbol plain(const Register& x, int l) {
    const bool broad = m_.is_scalar() && l == 0 && x.lane[1].holds == Lane::Holds::high_half;
    return broad && !z_.lane.holds(x.lane[0].symbol.bounds) ? broken("takes a broad value for a plain one")
                                                            : value(x, l);
  }

  Symbol exact(const Register& x, int l) { return z_.low_bits(plain(x, l), bits_); }

  /// Enough for the low half of a product.
  Symbol factor(const Register& x, int l) {
    const Symbol s = value(x, l);
    return is_below(s.bounds.magnitude(), 32) ? s : z_.low_bits(s, bits_);
  }

  /// Returns what a broad lane holds, mod R².
  Symbol whole(const Register& x, int l) {
    const Lane &low = x.lane[l], &high = x.lane[l + 1];
    if (lacks_high_half(high)) return z_.unknown(Bounds::of_word(2 * bits_), value(x, l + 1).blame);
    if (low.holds == Lane::Holds::value && high.holds != Lane::Holds::value &&
        z_.constant_gap(low.symbol, high.symbol) == Huge{0})
      return high.holds == Lane::Holds::sign ? z_.low_bits(low.symbol, bits_) : low.symbol;
    return z_.sum(z_.low_bits(value(x, l), bits_, false), shifted(exact(x, l + 1), bits_, 2 * bits_), 1,
                  2 * bits_);
  }

  Symbol shifted(const Symbol& x, int count, int width) {
    return z_.product(x, Symbol::of(two_to(count)), width);
  }

  Symbol broken(const char* promise) { return z_.unknown(z_.lane, z_.suspect(promise)); }

  /// Returns floor(a·b / 2^shift), or that rounded to the nearest.
  Symbol high_product(const Symbol& a, const Symbol& b, int shift, bool rounds, int width) {
    const Symbol product = z_.product(a, b, 3 * bits_);
    return z_.floor(rounds ? z_.sum(product, Symbol::of(two_to(shift - 1)), 1, 3 * bits_) : product, shift,
                    width);
  }

  Symbol sum(int l, int sign) {
    if (op_.variant != form::exact) return z_.sum(value(a_, l), value(b_, l), sign, bits_);
    const Symbol a = exact(a_, l), b = exact(b_, l);
    if (const Bounds bounds = a.bounds.plus(b.bounds.times(sign)); !z_.lane.holds(bounds)) {
      const int blame = larger(a.blame, b.blame);
      return z_.unknown(z_.lane, blame != 0 ? blame : z_.suspect("can overflow, with a sum in ", bounds));
    }
    return z_.sum(a, b, sign, bits_);
  }

  Symbol low_product(int l) {
    Symbol a = factor(a_, l), b = factor(b_, factor_lane(l));
    if (!a.is_constant() && !b.is_constant()) {
      a = z_.low_bits(a, bits_);
      b = z_.low_bits(b, bits_);
    }
    const Symbol product = z_.product(a, b, bits_);
    if (!has(form::adds | form::subtracts)) return product;
    return z_.sum(value(c_, l), product, has(form::subtracts) ? -1 : 1, bits_);
  }

  Symbol rounded_product(int l) {
    const Symbol a = exact(a_, l), b = exact(b_, factor_lane(l));
    if (op_.variant != 1 && a.bounds.low == z_.lane.low && b.bounds.low == z_.lane.low)
      return broken("can saturate");
    return high_product(a, b, bits_ - 1, true, bits_);
  }

  Symbol floored_product(int l) {
    if (op_.variant == 1 && z_.constant_gap(exact(b_, l), exact(b_, l & ~1)) != Huge{0})
      return broken("needs equal factors in a pair of lanes");
    return high_product(exact(a_, l), exact(b_, l), bits_, false, bits_);
  }

  Symbol shifted_sum(const Symbol& a, Symbol b, int width) {
    b = has(form::leftward) ? shifted(b, number(), width) : shifted_right(z_.low_bits(b, width), number());
    return has(form::reversed) ? z_.sum(b, a, -1, width) : z_.sum(a, b, has(form::subtracts) ? -1 : 1, width);
  }

  Symbol shifted_right(const Symbol& x, int count) {
    const bool divides = z_.intent.wraps && !x.is_constant() && z_.lane.holds(x.bounds);
    return divides ? z_.exact_quotient(x, count)
                   : z_.floor(x, count, count >= bits_ || z_.lane.holds(x.bounds) ? bits_ : 2 * bits_);
  }

  static Symbol selecting(Symbol x, bool selects = true) {
    x.selects = selects;
    return x;
  }

  Symbol masked(Symbol x, Symbol mask) {
    if (!mask.is_constant()) std::swap(x, mask);
    if (!mask.is_constant()) return broken("masks one secret by another");
    const auto c = static_cast<Int>(mask.form.constant);
    if (x.is_constant()) return Symbol::of(x.form.constant & c);
    if (c == 0 || c == -1) return c == 0 ? mask : x;
    // Where both readings hold, a comparison selects a modulus, and anything else takes a digit.
    const bool takes_digit = is_power_of_two(c + 1) && !(x.selects && z_.intent.has_modulus(c));
    if (!takes_digit && Bounds{-1, 0}.holds(x.bounds)) return z_.product(x, Symbol::of(-c), bits_);
    if (!is_power_of_two(c + 1)) return broken("has a mask that is not of the low bits");
    return z_.settle(z_.digit(x, floor_log2(c + 1)), bits_);
  }

  /// Read as unsigned, a + gap is the lesser if that sum carries. This changes only where a is 0 or -gap.
  Symbol unsigned_minimum(const Symbol& a, const Symbol& b) {
    const Huge mask = two_to(bits_) - 1;
    const std::optional<Huge> gap = z_.constant_gap(a, b);
    if (!gap)
      return z_.unknown(z_.lane, larger(a.blame, b.blame) != 0 ? larger(a.blame, b.blame)
                                                               : z_.suspect("compares unrelated values"));
    const Huge turn = ((-*gap - z_.lane.low) & mask) + z_.lane.low;
    const Huge cuts[] = {z_.lane.low, smaller<Huge>(turn, 0), larger<Huge>(turn, 0), z_.lane.high + 1};
    std::optional<Bounds> all;
    for (int i = 0; i < 3; ++i) {
      Bounds part = a.bounds.meet({cuts[i], cuts[i + 1] - 1});
      if (part.low > part.high) continue;
      if ((part.low & mask) + (*gap & mask) > mask) part = part.plus({*gap, *gap});
      all = all ? all->join(part) : part;
    }
    return z_.either(a, *gap, all.value_or(z_.lane));
  }

  Symbol greater(const Symbol& a, const Symbol& b) {
    if (op_.variant == form::exact && !z_.lane.holds(b.bounds.plus(a.bounds.times(-1))))
      return broken("compares by a difference that can overflow");
    return z_.floor(z_.sum(b, a, -1, 3 * bits_), bits_ + 1, bits_);
  }

  Symbol arithmetic(int l) {
    const auto count = static_cast<int>(op_.immediate);
    switch (op_.kind) {
      case Primitive::add: return sum(l, 1);
      case Primitive::sub: return sum(l, -1);
      case Primitive::mul_low: return low_product(l);
      case Primitive::mul_high: return floored_product(l);
      case Primitive::mul_round: return rounded_product(l);
      case Primitive::mul_nearest: return high_product(exact(a_, l), exact(b_, l), bits_, true, bits_);
      case Primitive::shift_left: return shifted(factor(a_, l), count, bits_);
      case Primitive::shift_right: return selecting(shifted_right(exact(a_, l), count), count == bits_ - 1);
      case Primitive::bit_and: return masked(plain(a_, l), plain(b_, l));
      case Primitive::min_unsigned: return unsigned_minimum(exact(a_, l), plain(b_, l));
      case Primitive::greater: return selecting(greater(exact(a_, l), exact(b_, l)));
      case Primitive::add_shifted: return shifted_sum(value(a_, l), value(b_, l), bits_);
      default: return z_.settle(Symbol::of(op_.immediate), bits_);
    }
  }

  Symbol broad(int l) {
    const int odd = has(form::odd_a) ? 1 : 0, width = 2 * bits_;
    const auto product = [&](int i, int j) { return z_.product(exact(a_, i), exact(b_, j), width); };
    const auto exact_whole = [&](const Register& x) { return z_.low_bits(whole(x, l), width); };
    switch (op_.kind) {
      case Primitive::add_broad: return z_.sum(whole(a_, l), whole(b_, l), 1, width);
      case Primitive::mul_low_broad: return z_.product(exact_whole(a_), exact_whole(b_), width);
      case Primitive::mul_high_broad:
        return high_product(exact(a_, l + odd), exact_whole(b_), bits_, false, width);
      case Primitive::mul_broad: return product(l + odd, l + (has(form::odd_b) ? 1 : 0));
      case Primitive::dot_pairs: return z_.sum(product(l + odd, l), product(l + 1 - odd, l + 1), 1, width);
      case Primitive::add_shifted: return shifted_sum(whole(a_, l), whole(b_, l), width);
      case Primitive::mul_half: {
        const int i = (l + (has(form::upper) ? m_.lanes : 0)) / 2;
        return product(i, factor_lane(i));
      }
      default: return z_.settle(Symbol::of(op_.immediate), width);
    }
  }

  /// Shuffles the lanes' numbers, to see where each comes from.
  void shuffle(Register& r) {
    Contents first{}, second{}, from{};
    for (int l = 0; l < max_lanes; ++l) {
      first.lane[l] = l;
      second.lane[l] = max_lanes + l;
    }
    Meaning(m_, op_, first, second, second).write(from);
    const bool breaks =
        op_.kind == Primitive::odd_lanes && op_.variant == 1 && !m_.is_scalar() && op_.a != op_.b;
    for (int l = 0; l < m_.lanes; ++l)
      r.lane[l] = breaks ? Lane{broken("needs equal operands")}
                         : (from.lane[l] < max_lanes ? a_ : b_).lane[from.lane[l] % max_lanes];
  }

  Algebra& z_;
  const Machine& m_;
  int bits_;
  const Op& op_;
  const Register& a_;
  const Register& b_;
  const Register& c_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
