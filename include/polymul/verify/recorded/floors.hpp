// Quotients by powers of two, rounded down. Every reduction is made of these: the high half of a product, a
// shift, a mask, a comparison, and a lane that wraps.
//
// Each becomes a local atom t = floor(E / 2^k). As an integer, t shows a congruence: it may stay in a result
// only with a weight that the modulus divides. As (E - r) / 2^k, for some r in [0, 2^k), it gives the bounds.
#pragma once

#include <optional>

#include <polymul/verify/recorded/circuit.hpp>
#include <polymul/verify/recorded/form.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Its limits on bits and on counts keep every sum within a `Huge`. What is past one gets looser bounds, or
/// none.
class Floors {
 public:
  Floors(const Circuit& circuit, Forms& forms) : circuit_(circuit), forms_(forms), memo_(forms) {}

  void clear() {
    locals_.resize(1);
    memo_.clear();
  }

  /// Returns an integer of which nothing is known but its bounds.
  Form unknown(const Bounds& bounds) {
    locals_.push_back({bounds, {}, 0, {}});
    return forms_.single(1 - locals_.count());
  }

  /// Returns floor(e / 2^k) for k ≤ 64, or nothing if its numbers are too large. Whole multiples are taken
  /// out first, so that two values with the same low bits have the same atom.
  std::optional<Form> floor(const Form& e, int k) {
    const Form whole = forms_.mapped(e, e.constant >> k, [k](Huge w) { return nearest(w, k); });
    const Form rest = forms_.plus(e, whole, -wide::two_to(k));
    if (rest.count == 0) return whole;
    const std::optional<Form> part = floor_of_fraction(rest, k);
    return part ? std::optional(forms_.plus(whole, *part)) : part;
  }

  /// Returns bounds on f within those that are known already.
  Bounds tighten(const Form& f, Bounds known) {
    if (const auto plain = sum_of_bounds(f)) known = known.meet(*plain);
    if (!forms_.has_local(f)) return known;
    if (const auto exact = staircase(f)) return known.meet(*exact);
    const std::optional<Form> real = as_real(f, 0);
    const std::optional<Bounds> scaled = real ? sum_of_bounds(*real) : std::nullopt;
    return scaled ? known.meet({-(-scaled->low >> point), scaled->high >> point}) : known;
  }

  /// True if f, or the dividend of a quotient at any depth in it, has an atom of g.
  bool involves(const Form& f, const Form& g) const {
    for (int i = 0; i < f.count && forms_.at(f, i).atom < 0; ++i) {
      if (involves(locals_[-forms_.at(f, i).atom].dividend, g)) return true;
    }
    return forms_.share_an_atom(f, g);
  }

 private:
  /// A real form is an integer one over 2^point.
  static constexpr int point = 64;

  struct Local {
    Bounds bounds;
    Form dividend;
    int shift = 0;  ///< 0 if it is no quotient.
    std::optional<Form> real;
  };

  static Huge nearest(Huge w, int k) { return k == 0 ? w : (w + wide::two_to(k - 1)) >> k; }

  Bounds bounds_of(int atom) const { return atom < 0 ? locals_[-atom].bounds : circuit_[atom].bounds(); }

  std::optional<Bounds> sum_of_bounds(const Form& f) const {
    Bounds sum{f.constant, f.constant};
    for (int i = 0; i < f.count; ++i) {
      const Summand s = forms_.at(f, i);
      const Bounds b = bounds_of(s.atom);
      if (bit_length(s.weight) + bit_length(b.magnitude()) > 116) return {};
      sum = sum.plus(b.times(s.weight));
    }
    return sum;
  }

  /// Needs weights in [-2^k / 2, 2^k / 2), and a constant in [0, 2^k).
  std::optional<Form> floor_of_fraction(const Form& e, int k) {
    Huge bits = 0;
    for (int i = 0; i < e.count; ++i) bits |= forms_.at(e, i).weight;
    if (bits % 2 == 0)
      return floor_of_fraction(forms_.mapped(e, e.constant >> 1, [](Huge w) { return w >> 1; }), k - 1);

    // floor((floor(x / m) + y) / n) = floor((x + m·y) / (m·n))
    if (const Summand s = forms_.at(e, 0); s.atom < 0 && s.weight == 1) {
      if (const Local inner = locals_[-s.atom]; inner.shift != 0 && inner.shift + k <= point) {
        const Form others{e.first + 1, e.count - 1, e.constant};
        return floor(forms_.plus(inner.dividend, others, wide::two_to(inner.shift)), inner.shift + k);
      }
    }

    // If the fraction is a sum of integers and a small rest, the quotient is known. Plantard's method is so.
    const std::optional<Form> real = as_real(e, k);
    if (real) {
      Form rounded = forms_.mapped(*real, 0, [](Huge w) { return nearest(w, point); });
      const auto rest = sum_of_bounds(forms_.plus(*real, rounded, -wide::two_to(point)));
      if (rest && rest->low >> point == rest->high >> point) {
        rounded.constant = rest->low >> point;
        return rounded;
      }
    }

    const std::optional<Bounds> plain = sum_of_bounds(e);
    if (!plain) return {};
    return forms_.single(memo_.atom(e, k, [&] {
      Local t{{plain->low >> k, plain->high >> k}, e, k, {}};
      if (real) t.real = forms_.plus(*real, unknown(Bounds::of_word(k, false)), -wide::two_to(point - k));
      locals_.push_back(t);
      return 1 - locals_.count();
    }));
  }

  /// Returns f / 2^k as a real form, with its quotients written out.
  std::optional<Form> as_real(const Form& f, int k) {
    if (!forms_.are_below(f, k + 48) || f.count > 64) return {};
    const Huge unit = wide::two_to(point - k);
    Form real = forms_.times(f, unit);
    for (int i = 0; i < f.count && forms_.at(f, i).atom < 0; ++i) {
      const Summand s = forms_.at(f, i);
      const std::optional<Form> inner = locals_[-s.atom].real;
      if (!inner || !is_below(s.weight, 48) || !forms_.are_below(*inner, point + 4)) continue;
      const Form scaled = forms_.times(*inner, s.weight);
      Huge bits = scaled.constant;
      for (int j = 0; j < scaled.count; ++j) bits |= forms_.at(scaled, j).weight;
      const Form part = forms_.mapped(scaled, scaled.constant >> k, [k](Huge w) { return w >> k; });
      if (bits % wide::two_to(k) == 0)
        real = forms_.plus(forms_.plus(real, forms_.single(s.atom), -s.weight * unit), part);
    }
    return real.count <= 256 ? std::optional(real) : std::nullopt;
  }

  /// Bounds u·y + v·floor(y / 2^k) + w, which is linear along each step and from one step to the next. So
  /// its extremes are at the ends of the first two and the last two.
  std::optional<Bounds> staircase(const Form& f) const {
    if (f.count != 2 || !forms_.are_below(f, 48)) return {};
    const Summand step = forms_.at(f, 0), x = forms_.at(f, 1);
    const Local& t = locals_[-step.atom];
    if (t.dividend.count != 1 || t.shift > 48) return {};
    const Summand slope = forms_.at(t.dividend, 0);
    if (slope.atom != x.atom || size_of(slope.weight) > size_of(x.weight) || x.weight % slope.weight != 0)
      return {};
    const std::optional<Bounds> y = sum_of_bounds(t.dividend);
    if (!y || !is_below(y->magnitude(), 68)) return {};
    const Huge u = x.weight / slope.weight;
    const auto at = [&](Huge place) {
      place = smaller(larger(place, y->low), y->high);
      const Huge value = u * (place - t.dividend.constant) + step.weight * (place >> t.shift) + f.constant;
      return Bounds{value, value};
    };
    const Huge second = ((y->low >> t.shift) + 1) << t.shift, last = y->high >> t.shift << t.shift;
    return at(y->low)
        .join(at(second - 1))
        .join(at(second))
        .join(at(last - 1))
        .join(at(last))
        .join(at(y->high));
  }

  const Circuit& circuit_;
  Forms& forms_;
  Memo memo_;
  Array<Local> locals_{1};
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
