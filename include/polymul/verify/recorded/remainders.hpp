// Shows that a plan which works under other primes gets back the integers themselves, and reduces those mod f
// and q. No test at random points could: a prime that is too small is right on nearly all of them.
#pragma once

#include <polymul/plan/plan.hpp>
#include <polymul/verify/recorded/circuit.hpp>
#include <polymul/verify/recorded/reference.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Returns a bound on the magnitude of each coefficient of an integer product, or nothing if f's own make it
/// vast.
inline Array<Huge> integer_bounds(const Reference& ring, const Operand& a, const Operand& b) {
  const int n = ring.n, weight = smaller(a.weight, b.weight);
  constexpr Int vast = 1 << 20;
  Array<Array<Term>> sources(ring.length());
  bool fits = true;
  const auto unless_vast = [&](Huge c) {
    fits = fits && size_of(c) < vast;
    return fits ? static_cast<Int>(c) : 0;
  };
  ring.for_each_power(unless_vast, [&](int s, int k, Int c) { sources[k].push_back({s, absolute(c)}); });
  Array<Huge> bounds;
  for (int k = 0; fits && k < ring.length(); ++k) {
    // Either each power of x has at most so many pairs, or each of `weight` coefficients meets n powers.
    Int by_powers = 0, window = 0, widest = 0;
    for (const Term* first = sources[k].data(); const Term& source : sources[k]) {
      by_powers +=
          source.coefficient * smaller(weight, n - static_cast<int>(absolute(source.exponent - (n - 1))));
      for (window += source.coefficient; first->exponent <= source.exponent - n; ++first)
        window -= first->coefficient;
      widest = larger(widest, window);
    }
    bounds.push_back(Huge{a.bound} * b.bound * smaller(by_powers, widest * weight));
  }
  return bounds;
}

/// The integer X_k is known by its residues: input node `first` + c·length + k holds one mod prime c.
class Remainders {
 public:
  Remainders(const Circuit& circuit, int first, const Primes& primes, Array<Huge> bounds, Int q)
      : circuit_(circuit),
        first_(first),
        primes_(primes),
        bounds_(std::move(bounds)),
        q_(q),
        origin_(circuit.size(), -1) {
    for (int node = first; node < circuit.size(); ++node) {
      if (node < first + primes.size * bounds_.count()) origin_[node] = node - first;
      for (const Edge& edge : circuit.edges(node)) origin_[node] = larger(origin_[node], origin_[edge.node]);
    }
  }

  /// How much of the primes' range the integers take, in percent.
  int used = 0;

  /// Checks that output j is the sum of the X_k with the weights in `rows[j]`, mod q.
  Message examine(const Array<int>& outputs, const Array<Combination>& rows) {
    for (int i = 0; i < primes_.size; ++i) {
      for (int j = 0; j < i; ++j) {
        if (gcd(primes_[i], primes_[j]) != 1)
          return say("the moduli ", primes_[j], " and ", primes_[i], " are not coprime");
      }
    }
    for (int j = 0; j < outputs.count(); ++j) {
      std::map<int, Combination> groups;
      for (const auto& [node, weight] : circuit_.expand({{outputs[j], 1}}, q_)) {
        if (origin_[node] < 0) return not_garner(j);
        groups[origin_[node] % bounds_.count()][node] = weight;
      }
      Combination row;
      for (const auto& [k, digits] : groups) {
        if (const Message fault = check_digits(k, digits, row[k]); !fault.empty()) return fault;
      }
      if (row != rows[j]) return say("coefficient ", j, " is not reduced mod f as it should be");
    }
    return {};
  }

 private:
  static Message not_garner(int k) {
    return say("coefficient ", k, " is not put together from its residues as it should be");
  }

  int residue_node(int channel, int k) const { return first_ + channel * bounds_.count() + k; }

  /// A node, or its negative: a Montgomery product of a small value is 0 less a node.
  struct Digit {
    int node;
    Int sign;
  };

  Bounds bounds_of(const Digit& digit) const { return circuit_[digit.node].bounds().times(digit.sign); }

  /// Checks that the weighted nodes are a multiple of X_k mod q, and sets `multiple`. They must be the digits
  /// of Garner's form, S = d0 + p0·d1 + p0·p1·d2 + ….
  Message check_digits(int k, const Combination& weighted, Int& multiple) {
    const int lowest = weighted.begin()->first, channel = origin_[lowest] / bounds_.count();
    multiple = weighted.begin()->second;
    if (weighted.size() == 1 && lowest == residue_node(channel, k) && primes_[channel] % q_ == 0) return {};
    if (std::ssize(weighted) > primes_.size) return not_garner(k);
    Array<Digit> digits;
    Int radix = 0;
    for (const auto& [node, weight] : weighted) {
      digits.push_back({node, 1});
      if (!matches_residue(k, digits)) {
        digits.back().sign = -1;
        if (!matches_residue(k, digits)) return not_garner(k);
      }
      const Int of_digit = modulo(weight * digits.back().sign, q_);
      if (node == lowest) radix = multiple = of_digit;
      if (of_digit != radix) return not_garner(k);
      radix = radix * primes_[digits.count() - 1] % q_;
    }
    // If the next radix is 0, S and X differ by a multiple of q.
    return radix == 0 ? Message{} : check_last_digit(k, digits);
  }

  /// True if the digits so far give X_k mod the prime of the last.
  bool matches_residue(int k, const Array<Digit>& digits) const {
    const int i = digits.count() - 1;
    Combination difference{{residue_node(i, k), -1}};
    for (Int j = 0, radix = 1; j <= i; radix = radix * primes_.items[j++] % primes_[i])
      difference[digits[j].node] += digits[j].sign * radix;
    return circuit_.expand(difference, primes_[i]).empty();
  }

  /// Taking the lower digits off X leaves an integer that is congruent to the last. They are equal if they
  /// cannot lie a prime apart.
  Message check_last_digit(int k, const Array<Digit>& digits) {
    const int last = digits.count() - 1;
    Bounds rest{-bounds_[k], bounds_[k]};
    for (int i = 0; i < last; ++i) {
      rest = rest.plus(bounds_of(digits[i]).times(-1));
      rest = {rest.low / primes_[i], rest.high / primes_[i]};
    }
    const Bounds digit = bounds_of(digits[last]);
    if (rest.plus(digit.times(-1)).magnitude() >= primes_[last]) {
      return say("the primes are too small: coefficient ", k, " can reach ", bounds_[k], ", which leaves ",
                 rest.text(), " for a digit mod ", primes_[last], " in ", digit.text());
    }
    used = larger(used, static_cast<int>(200 * rest.magnitude() / primes_[last]));
    return {};
  }

  const Circuit& circuit_;
  int first_;
  Primes primes_;
  Array<Huge> bounds_;
  Int q_;
  Array<int> origin_;  ///< The last residue that each node depends on, counted from `first_`.
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
