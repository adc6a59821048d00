// Exact integer arithmetic on symbols. A result that fits its lane, and is congruent to a sum of the
// circuit's nodes, becomes a node itself. Nothing is assumed of how a policy gets there.
#pragma once

#include <array>

#include <polymul/verify/recorded/floors.hpp>
#include <polymul/verify/recorded/symbol.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class Algebra {
 public:
  explicit Algebra(int lane_bits) : bits(lane_bits), lane(Bounds::of_word(lane_bits)) {}

  const int bits;
  const Bounds lane;
  Circuit circuit;
  Intent intent;
  Place place;
  Array<Suspicion> suspicions{1};
  Huge peak = 0;  ///< The largest magnitude of a node that was meant to fit a lane.

  /// Ends the life of every symbol but the constants.
  void forget() {
    forms_.clear();
    floors_.clear();
    memo_.clear();
    definitions_.clear();
    first_defined_ = circuit.size();
  }

  int suspect(const char* what, std::optional<Bounds> bounds = {}) {
    suspicions.push_back({place, what, bounds});
    return suspicions.count() - 1;
  }

  Symbol of_node(int node) {
    const Bounds bounds = circuit[node].bounds();
    return bounds.is_point() ? Symbol::of(bounds.low) : Symbol{forms_.single(node), bounds};
  }

  /// Returns the node that s is, or 0.
  int plain_node(const Symbol& s) const { return is_node(s.form) ? forms_.at(s.form, 0).atom : 0; }

  Symbol unknown(const Bounds& bounds, int blame) { return {floors_.unknown(bounds), bounds, blame}; }

  /// Returns a + sign·b, for a word of `width` bits.
  Symbol sum(const Symbol& a, const Symbol& b, int sign, int width) {
    Symbol s{forms_.plus(a.form, b.form, sign), a.bounds.plus(b.bounds.times(sign)), blame_of(a, b)};
    if (a.is_constant() || b.is_constant()) return settle(s, width);
    if (s.form.count < a.form.count + b.form.count || forms_.has_local(s.form))
      s.bounds = floors_.tighten(s.form, s.bounds);
    std::optional<Form> open = opened(s.form);
    if (open) {
      s.bounds = floors_.tighten(*open, s.bounds);
      if (!keeps_residue(s.form, false)) s.form = *open;
    }
    if (intent.moduli.count() > 1 && width == bits) {
      // Writing a node out can hide what is reduced, as in c + u·(x - c) - t·p.
      std::optional<Form> apart = open ? regrouped(*open) : std::nullopt;
      if (!apart) apart = regrouped(s.form);
      if (apart) {
        s.form = *apart;
        open.reset();
      }
    }
    const Bounds word = Bounds::of_word(width);
    if (s.blame == 0 && !intent.wraps && !word.holds(s.bounds) && word.holds(a.bounds) &&
        word.holds(b.bounds) && !forms_.has_local(s.form))
      s.blame = suspect("can overflow, with a sum in ", s.bounds);
    return settle(s, width, false, open);
  }

  /// Returns a·b, for a word of `width` bits. Needs both below 2^56, and one that is no larger than 2^32.
  Symbol product(const Symbol& a, const Symbol& b, int width) {
    if (a.is_constant() && !b.is_constant()) return product(b, a, width);
    const Bounds bounds = a.bounds.times(b.bounds);
    if (b.is_constant()) return settle({forms_.times(a.form, b.form.constant), bounds, a.blame}, width);
    const int x = node_of(a, bits), y = node_of(b, bits);
    if (x < 0 || y < 0) return unknown(bounds, -(x < 0 ? x : y));
    const Edge edges[] = {{x, 1}, {y, 1}};
    const int node = memo_.atom(forms_.plus(forms_.single(x), forms_.single(y)), product_tag,
                                [&] { return circuit.add(Node::Kind::product, bounds, 0, edges); });
    return settle({forms_.single(node), bounds}, width);
  }

  /// Returns floor(a / 2^k).
  Symbol floor(const Symbol& a, int k, int width) { return settle(raw_floor(a, k), width); }

  /// Returns a / 2^k where lanes wrap. That the division is exact, and leaves enough bits, is checked later.
  Symbol exact_quotient(const Symbol& a, int k) {
    const Bounds bounds{a.bounds.low >> k, a.bounds.high >> k};
    const int node = node_of(a, bits);
    if (node < 0) return unknown(bounds, -node);
    const Edge edge[] = {{node, two_to(k)}};
    return of_node(circuit.add(Node::Kind::quotient, bounds, 0, edge));
  }

  /// Returns the integer that a's low bits stand for.
  Symbol low_bits(const Symbol& a, int count, bool with_sign = true) {
    return Bounds::of_word(count, with_sign).holds(a.bounds) ? a : digit(a, count, with_sign);
  }

  /// The same in terms of the quotient, which a shift of a may bring in too.
  Symbol digit(const Symbol& a, int count, bool with_sign = false) {
    const Bounds word = Bounds::of_word(count, with_sign);
    Symbol raised = a;
    raised.form.constant -= word.low;
    raised.bounds = a.bounds.plus({-word.low, -word.low});
    const Form form = forms_.plus(a.form, raw_floor(raised, count).form, -wide::two_to(count));
    return admitted({form, floors_.tighten(form, word), a.blame}, word);
  }

  /// Returns b - a if that is a constant.
  std::optional<Huge> constant_gap(const Symbol& a, const Symbol& b) {
    const Form gap = forms_.plus(b.form, a.form, -1);
    return gap.count == 0 ? std::optional(gap.constant) : std::nullopt;
  }

  /// Returns a value within `bounds` that is a, or a + gap. For a constant the bounds must say which.
  Symbol either(const Symbol& a, Huge gap, const Bounds& bounds) {
    if (a.is_constant()) return settle(Symbol::of(bounds.low), bits);
    return settle({forms_.plus(a.form, floors_.unknown({0, 1}), gap), bounds, a.blame}, bits, true);
  }

  /// Makes s a node if it can be one, or if lanes wrap, the same mod 2^width. A value that could be midway
  /// through a reduction is left as it is, unless it is `complete`.
  Symbol settle(Symbol s, int width, bool complete = false, const std::optional<Form>& definition = {}) {
    const Bounds word = Bounds::of_word(width);
    s = admitted(s, word);
    if (s.is_constant()) return s;
    if (const int lift = lift_of(s); lift != 0) return of_node(lift);
    if (!word.holds(s.bounds)) {
      if (!intent.wraps || modulus_of(s.form) % two_to(bits) != 0) return s;
      return of_node(memo_.atom(s.form, width, [&] { return add_sum(s.form, word, two_to(bits)); }));
    }
    if (forms_.has_local(s.form) ? (width > bits && !complete) || !keeps_residue(s.form, complete)
                                 : s.form.count == 1 && (!complete || is_node(s.form)))
      return s;
    if (!forms_.are_below(s.form, 63)) return s;
    if (width == bits && !intent.wraps) peak = larger(peak, s.bounds.magnitude());
    const int node = memo_.atom(s.form, 0, [&] {
      const int made = add_sum(s.form, s.bounds, modulus_of(s.form));
      definitions_.resize(static_cast<std::size_t>(made - first_defined_));
      definitions_.push_back({s.form, definition.value_or(Form{})});
      return made;
    });
    return {forms_.single(node), s.bounds};
  }

  /// Returns the node that equals s, or minus the number of a suspicion.
  int node_of(const Symbol& s, int width) {
    const Symbol settled = settle(s, width, true);
    if (settled.is_constant())
      return settled.form.constant == 0 ? Circuit::zero : add_sum(settled.form, settled.bounds, 0);
    if (is_node(settled.form)) return forms_.at(settled.form, 0).atom;
    return -(s.blame != 0
                 ? s.blame
                 : suspect("takes a value that has overflowed, or is not congruent to what it stands for"));
  }

 private:
  static constexpr int product_tag = -1, longest_form = 48, largest_bits = 90;

  static int blame_of(const Symbol& a, const Symbol& b) { return a.blame != 0 ? a.blame : b.blame; }

  bool is_node(const Form& f) const {
    return f.count == 1 && f.constant == 0 && forms_.at(f, 0).weight == 1 && forms_.at(f, 0).atom > 0;
  }

  /// Keeps every number small enough for one more product by a lane, or else gives the value up.
  Symbol admitted(const Symbol& s, const Bounds& word) {
    if (s.is_constant())
      return Symbol::of(((s.form.constant - word.low) & (word.high - word.low)) + word.low);
    if (s.form.count <= longest_form && forms_.are_below(s.form, largest_bits) &&
        is_below(s.bounds.magnitude(), largest_bits))
      return s;
    return unknown(word, s.blame != 0 ? s.blame : suspect("gives a value that the checker cannot follow"));
  }

  Symbol raw_floor(const Symbol& a, int k) {
    const Bounds bounds{a.bounds.low >> k, a.bounds.high >> k};
    const std::optional<Form> form = floors_.floor(a.form, k);
    if (!form) return unknown(bounds, a.blame);
    return {*form, floors_.tighten(*form, bounds), a.blame};
  }

  /// Returns the greatest modulus under which f's local atoms vanish: 0 if there are none.
  Int modulus_of(const Form& f) const {
    Huge m = 0;
    for (int i = 0; i < f.count && forms_.at(f, i).atom < 0; ++i) {
      const Huge weight = size_of(forms_.at(f, i).weight);
      m = m == 0 ? weight : wide::gcd(m, weight);
    }
    return is_below(m, 63) ? static_cast<Int>(m) : 1;
  }

  /// Masks make many a value congruent mod a power of two, or mod that times a constant, which an even q may
  /// divide by chance. A multiple of q is congruent to 0. None of these is the end of a reduction.
  bool keeps_residue(const Form& f, bool complete) const {
    const Int m = modulus_of(f);
    for (const Int q : intent.moduli) {
      if (m % q != 0) continue;
      if (complete || m == 0) return true;
      for (int i = 0; i < f.count && m == q && !is_power_of_two(q); ++i) {
        if (modulo(forms_.at(f, i).weight, q) != 0) return true;
      }
    }
    return false;
  }

  /// Only one integer of a residue class is centered, however it was found.
  int lift_of(const Symbol& s) const {
    const Intent::Lifts& lifts = intent.lifts;
    if (lifts.q == 0) return 0;
    const Summand last = forms_.at(s.form, s.form.count - 1);
    const int i = last.atom - lifts.first_stored;
    bool same = i >= 0 && i < lifts.count && Bounds::centered(lifts.q).holds(s.bounds) &&
                modulo(last.weight - 1, lifts.q) == 0 && modulo(s.form.constant, lifts.q) == 0;
    for (int k = 0; same && k + 1 < s.form.count; ++k)
      same = modulo(forms_.at(s.form, k).weight, lifts.q) == 0;
    return same ? lifts.first_lift + i : 0;
  }

  /// Returns f with one node written out, if that could cancel against the rest, as in 2a - (a + p).
  std::optional<Form> opened(const Form& f) {
    for (int i = f.count - 1; i >= 0 && forms_.at(f, i).atom >= first_defined_; --i) {
      const Summand s = forms_.at(f, i);
      if (s.atom - first_defined_ >= definitions_.count() || !is_below(s.weight, 32)) continue;
      for (const Form& definition : definitions_[s.atom - first_defined_]) {
        if (definition.count <= 8 && forms_.are_below(definition, 63) && floors_.involves(f, definition))
          return forms_.substituted(f, s, definition);
      }
    }
    return {};
  }

  /// Returns c + u·v - t·p as c plus a node for the rest. An accumulating multiply may fuse a reduction mod p
  /// with a sum that is meant mod q.
  std::optional<Form> regrouped(const Form& f) {
    if (!forms_.has_local(f) || !keeps_residue(f, false)) return {};
    const Form estimate = forms_.single(forms_.at(f, 0).atom);
    Form others;
    for (int i = 1; i < f.count; ++i) {
      const Form term = forms_.single(forms_.at(f, i).atom, forms_.at(f, i).weight);
      if (!floors_.involves(estimate, term)) others = forms_.plus(others, term);
    }
    if (others.count == 0 || forms_.has_local(others)) return {};
    const Form rest = forms_.plus(f, others, -1);
    const Symbol reduced = settle({rest, floors_.tighten(rest, Bounds::of_word(120))}, bits);
    return is_node(reduced.form) ? std::optional(forms_.plus(others, reduced.form)) : std::nullopt;
  }

  int add_sum(const Form& f, const Bounds& bounds, Int modulus) {
    edges_.clear();
    const auto add = [&](int node, Huge weight) {
      const Int reduced = modulus == 0 ? static_cast<Int>(weight) : modulo(weight, modulus);
      if (reduced != 0) edges_.push_back({node, reduced});
    };
    add(Circuit::one, f.constant);
    for (int i = 0; i < f.count; ++i) {
      if (forms_.at(f, i).atom > 0) add(forms_.at(f, i).atom, forms_.at(f, i).weight);
    }
    return circuit.add(Node::Kind::sum, bounds, modulus, edges_);
  }

  Forms forms_;
  Floors floors_{circuit, forms_};
  Memo memo_{forms_};
  /// What each node from `first_defined_` on equals, as it was made and with a node written out. Either may
  /// be empty.
  Array<std::array<Form, 2>> definitions_;
  int first_defined_ = 0;
  Array<Edge> edges_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
