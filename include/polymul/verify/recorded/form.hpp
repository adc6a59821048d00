// Linear forms with integer weights, in a store that is emptied after each iteration of a pass.
#pragma once

#include <span>

#include <polymul/verify/bounds.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// A positive atom is a node of the circuit. A negative one is local, such as a quotient's estimate.
struct Summand {
  Huge weight;
  int atom;
};

/// A constant plus summands, whose atoms rise.
struct Form {
  int first = 0;
  int count = 0;
  Huge constant = 0;
};

class Forms {
 public:
  void clear() { store_.clear(); }

  Summand at(const Form& f, int i) const { return store_[f.first + i]; }

  Form single(int atom, Huge weight = 1) {
    store_.push_back({weight, atom});
    return {store_.count() - 1, 1, 0};
  }

  /// Returns f with each weight w replaced by `change(w)`, and with the given constant.
  template <class Change>
  Form mapped(const Form& f, Huge constant, const Change& change) {
    Form result{store_.count(), 0, constant};
    for (int i = 0; i < f.count; ++i) append(result, {change(at(f, i).weight), at(f, i).atom});
    return result;
  }

  Form times(const Form& f, Huge k) {
    return k == 1 ? f : mapped(f, f.constant * k, [k](Huge w) { return w * k; });
  }

  /// Returns f + k·g.
  Form plus(const Form& f, const Form& g, Huge k = 1) {
    Form sum{g.count == 0 ? f.first : store_.count(), g.count == 0 ? f.count : 0,
             f.constant + k * g.constant};
    for (int i = 0, j = 0; g.count != 0 && (i < f.count || j < g.count);) {
      const int atom =
          smaller(i < f.count ? at(f, i).atom : INT32_MAX, j < g.count ? at(g, j).atom : INT32_MAX);
      Huge weight = 0;
      if (i < f.count && at(f, i).atom == atom) weight += at(f, i++).weight;
      if (j < g.count && at(g, j).atom == atom) weight += k * at(g, j++).weight;
      append(sum, {weight, atom});
    }
    return sum;
  }

  /// Returns f with g in the place of one of its summands' atoms.
  Form substituted(const Form& f, const Summand& s, const Form& g) {
    return plus(plus(f, single(s.atom), -s.weight), g, s.weight);
  }

  bool has_local(const Form& f) const { return f.count != 0 && at(f, 0).atom < 0; }

  bool share_an_atom(const Form& f, const Form& g) const {
    for (int i = 0, j = 0; i < f.count && j < g.count;) {
      if (at(f, i).atom == at(g, j).atom) return true;
      ++(at(f, i).atom < at(g, j).atom ? i : j);
    }
    return false;
  }

  /// True if the constant and every weight are below 2^bits in magnitude.
  bool are_below(const Form& f, int bits) const {
    Huge all = size_of(f.constant);
    for (int i = 0; i < f.count; ++i) all |= size_of(at(f, i).weight);
    return all >> bits == 0;
  }

  bool equal(const Form& f, const Form& g) const {
    bool same = f.count == g.count && f.constant == g.constant;
    for (int i = 0; same && i < f.count; ++i)
      same = at(f, i).atom == at(g, i).atom && at(f, i).weight == at(g, i).weight;
    return same;
  }

  Word64 hash(const Form& f) const {
    auto h = static_cast<Word64>(f.constant);
    for (int i = 0; i < f.count; ++i) {
      h = (h + static_cast<Word64>(at(f, i).weight)) * 0x9E3779B97F4A7C15U;
      h = (h ^ h >> 29 ^ static_cast<Word64>(at(f, i).atom)) * 0x9E3779B97F4A7C15U;
    }
    return h >> 32;
  }

 private:
  void append(Form& last, const Summand& s) {
    if (s.weight != 0) {
      store_.push_back(s);
      ++last.count;
    }
  }

  Array<Summand> store_;
};

/// Remembers the atom that was made for a form and a tag, so that equal values have equal atoms.
class Memo {
 public:
  explicit Memo(const Forms& forms) : forms_(forms) {}

  void clear() {
    for (const Entry& entry : entries_) heads_[entry.bucket] = 0;
    entries_.resize(1);
  }

  /// Returns the atom, which `make()` gives the first time.
  template <class Make>
  int atom(const Form& f, int tag, const Make& make) {
    const auto bucket = static_cast<int>(forms_.hash(f) % buckets);
    for (int i = heads_[bucket]; i != 0; i = entries_[i].next) {
      if (entries_[i].tag == tag && forms_.equal(entries_[i].form, f)) return entries_[i].atom;
    }
    const int made = make();
    entries_.push_back({f, tag, made, bucket, heads_[bucket]});
    heads_[bucket] = entries_.count() - 1;
    return made;
  }

 private:
  static constexpr int buckets = 1 << 14;

  struct Entry {
    Form form;
    int tag = 0;
    int atom = 0;
    int bucket = 0;
    int next = 0;
  };

  const Forms& forms_;
  Array<int> heads_{buckets};
  Array<Entry> entries_{1};
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
