// Symbolic residues. Arithmetic on them records primitives, with a reduction only where a sum could overflow.
#pragma once

#include <polymul/codelet/reducer.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Recorder;

/// A public factor: `scale`, times a power of the unit that a `Family` has in a row if it is `tabled`.
struct Constant {
  Int scale;
  bool tabled;
  int family;
  int row;
  int power;
};

constexpr Constant known(Int value) { return {value, false, 0, 0, 0}; }

/// A vector of residues. The default is zero, on which arithmetic records nothing.
struct Value {
  Recorder* recorder;
  int id;

  constexpr bool is_zero() const { return id == 0; }
};

class Recorder {
 public:
  constexpr Recorder(Emitter& emitter, Int q, const Policy& policy)
      : e(emitter), reducer(emitter, q, policy), z(reducer.z) {}

  Emitter& e;
  Reducer reducer;
  const Zq z;

  /// Returns the residue of the integers in a word.
  constexpr Value value(Word w) { return push({w, 0, {}}); }

  /// Returns integers that represent v. A product is recorded only now, so that its factors could merge.
  constexpr Word word(Value v) {
    if (v.id == 0) return e.literal(0);
    Term& term = terms_[v.id];
    if (term.word.id == 0) term.word = record_product(term.source, term.factor);
    return term.word;
  }

  constexpr Range range(Value v) { return e.range(word(v)); }

  constexpr Value multiply(Value v, Constant c) {
    c.scale = residue(c.scale, z.q);
    if (v.id == 0 || c.scale == 0) return {};
    if (const Term& term = terms_[v.id]; term.word.id == 0 && (!c.tabled || !term.factor.tabled)) {
      const Int scale = multiply_mod(c.scale, term.factor.scale, z.q);
      if (!c.tabled) c = term.factor;
      c.scale = scale;
      if (reducer.policy.in_lane) return multiply({this, term.source}, c);
      v.id = term.source;
    }
    // A sum takes the sign of a shift for nothing.
    if (reducer.policy.in_lane && !c.tabled && c.scale > 1 && c.scale < z.q - 1 &&
        is_power_of_two(z.q - c.scale))
      return push({{}, push({{}, v.id, known(z.q - c.scale)}).id, known(z.q - 1)});
    return !c.tabled && c.scale == 1 ? v : push({{}, v.id, c});
  }

  /// Returns a + b, or a - b.
  constexpr Value combine(Value a, Value b, bool subtract) {
    if (b.id == 0) return a;
    if (a.id == 0) return subtract ? multiply(b, known(-1)) : b;
    if (is_negation(b)) return combine(a, {this, terms_[b.id].source}, !subtract);
    if (is_negation(a) && !subtract) return combine(b, {this, terms_[a.id].source}, true);
    if (is_negation(a)) return multiply(combine({this, terms_[a.id].source}, b, false), known(-1));
    for (;;) {
      const Word x = word(a), y = word(b);
      const Range p = e.range(x), r = e.range(y);
      if (z.wraps()) return value(e.wrapping(subtract ? Primitive::sub : Primitive::add, x, y));
      if (e.any.contains(subtract ? p - r : p + r)) return value(subtract ? e.sub(x, y) : e.add(x, y));
      const bool first = p.magnitude() >= r.magnitude();
      const bool helps =
          reducer.worth_reducing(first ? x : y) && reducer.reachable(x) + reducer.reachable(y) <= e.any.high;
      if (!helps) return combine_canonical(a, b, subtract);
      reduce(first ? a : b);
    }
  }

  /// Returns a·b where lanes wrap.
  constexpr Value wrapping_product(Value a, Value b) {
    if (a.id == 0 || b.id == 0) return {};
    if (is_negation(b)) return multiply(wrapping_product(a, {this, terms_[b.id].source}), known(-1));
    const Word x = word(a);
    return value(e.mul_low(x, word(b)));
  }

  /// Shrinks v's representatives, for every later use of it too. Returns false if they are least already.
  constexpr bool reduce(Value v) {
    const Word w = word(v);
    if (!reducer.can_reduce(w)) return false;
    terms_[v.id].word = reducer.reduce(w);
    return true;
  }

  /// Reduces v if it exceeds `limit` and one cheap reduction gains much.
  constexpr void tidy(Value v, Int limit) {
    if (v.id != 0 && range(v).magnitude() > limit && reducer.worth_reducing(word(v))) reduce(v);
  }

  /// Reduces v until it is within ±limit, or centered.
  constexpr Word within(Value v, Int limit) {
    while (range(v).magnitude() > limit && reduce(v)) {
    }
    return word(v);
  }

  constexpr Word canonical(Value v) { return reducer.canonical(word(v)); }
  constexpr Word center(Value v) { return reducer.center(word(v)); }

  /// Returns v. If it is only a load, or a multiple of one, the result does not share that.
  constexpr Value apart(Value v) {
    if (v.id == 0) return v;
    const Term term = terms_[v.id];
    if (term.word.id == 0) return multiply(apart({this, term.source}), term.factor);
    const Word copy = e.again(term.word);
    return copy.id == term.word.id ? v : value(copy);
  }

  constexpr Value shuffle(Primitive kind, Value a, Value b, int variant = 0) {
    if (a.id == 0 && b.id == 0) return {};
    const Word x = word(a);
    return value(e.shuffle(kind, x, word(b), variant));
  }

 private:
  /// Either a word, or `source` times `factor` and not recorded yet.
  struct Term {
    Word word;
    int source;
    Constant factor;
  };

  constexpr Value push(const Term& term) {
    if (size_ == max_codelet) fail("a step of the plan is too large for one codelet");
    terms_[size_] = term;
    return {this, size_++};
  }

  /// For a q so large that no estimate helps. Residues in [0, q) have a difference within ±q, and a sum too,
  /// less q.
  constexpr Value combine_canonical(Value a, Value b, bool subtract) {
    const Word x = terms_[a.id].word = canonical(a), y = terms_[b.id].word = canonical(b);
    return value(subtract ? e.sub(x, y) : e.add(x, e.sub(y, e.literal(z.q))));
  }

  constexpr bool is_negation(Value v) const {
    const Term& term = terms_[v.id];
    return term.word.id == 0 && !term.factor.tabled && term.factor.scale == z.q - 1;
  }

  constexpr Word record_product(int source, Constant c) {
    const Value v{this, source};
    while (!reducer.takes(word(v)) && reduce(v)) {
    }
    const Word a = word(v);
    if (c.tabled) {
      Word parts[2] = {};
      e.constant(c.family, c.row, c.power, c.scale, reducer.policy.precompute, reducer.policy.broad_constant,
                 parts);
      return reducer.multiply(a, parts);
    }
    const Int b = centered(c.scale, z.q);
    if (b == -1) return e.sub(e.literal(0), z.wraps() ? a : within(v, e.any.high));
    // A small multiple that stays far from overflow needs no reduction.
    const Int magnitude = e.range(a).magnitude() * absolute(b);
    if (z.wraps() ? is_power_of_two(b) : magnitude <= larger(z.q, e.any.high / 16)) {
      if (is_power_of_two(b)) return e.shift_left(a, floor_log2(b));
      return e.assume(e.mul_low(a, e.literal(b)), symmetric(magnitude));
    }
    return reducer.multiply(a, b);
  }

  Term terms_[max_codelet]{};
  int size_ = 1;
};

constexpr Value operator+(Value a, Value b) { return a.id == 0 ? b : a.recorder->combine(a, b, false); }
constexpr Value operator-(Value a, Value b) { return b.id == 0 ? a : b.recorder->combine(a, b, true); }
constexpr Value operator*(Value a, Constant c) { return a.id == 0 ? a : a.recorder->multiply(a, c); }
constexpr Value operator*(Value a, Int c) { return a * known(c); }
constexpr Value operator-(Value a) { return a * -1; }

}  // namespace polymul::detail::inline POLYMUL_ISA
