// Shows that nodes of a circuit are the coefficients of a product. They are first shown to be bilinear, so
// that a basis settles it, and random points miss a difference only with the chance in chance.hpp.
#pragma once

#include <cmath>
#include <random>

#include <polymul/verify/chance.hpp>
#include <polymul/verify/recorded/circuit.hpp>
#include <polymul/verify/recorded/findings.hpp>
#include <polymul/verify/recorded/reference.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// The input nodes of every term's operands, one polynomial after another.
struct Variables {
  Array<int> left;
  Array<int> right;
};

/// Returns how many batches of random points miss a wrong product mod m with at most the chance that is
/// allowed.
inline Int random_batches(Int m, const VerifyOptions& options) {
  return static_cast<Int>(std::ceil(options.error_bits / bits_per_point(m, true) / batch_size));
}

inline Batch random_batch(std::mt19937_64& generator, Int m) {
  Batch batch{};
  for (std::uint32_t& x : batch)
    x = static_cast<std::uint32_t>(std::uniform_int_distribution<Int>(0, m - 1)(generator));
  return batch;
}

/// Returns coefficient i of the basis elements from number `first` on.
inline Batch basis_batch(Int i, Int first) {
  Batch batch{};
  if (i >= first && i < first + batch_size) batch[static_cast<std::size_t>(i - first)] = 1;
  return batch;
}

class Identity {
 public:
  Identity(const Circuit& circuit, const Variables& variables, const Reference& ring, Findings& findings)
      : circuit_(circuit), variables_(variables), ring_(ring), findings_(findings), slot_(circuit.size()) {}

  void examine(const Array<int>& outputs, const VerifyOptions& options) {
    if (findings_.sound()) select(outputs);
    if (findings_.sound()) findings_.note(Claim::product, check_degrees(outputs));
    const Int size = variables_.left.count(), basis = size * divide_up<Int>(size, batch_size),
              random = random_batches(ring_.m, options);
    const bool on_basis = options.exact || basis <= random || basis * steps_.count() <= affordable_steps;
    std::mt19937_64 generator(options.seed);
    for (Int round = 0; round < (on_basis ? basis : random) && findings_.sound(); ++round) {
      Array<Batch> a(size), b(size);
      for (Int i = 0; i < size; ++i) {
        a[i] = on_basis ? Batch{} : random_batch(generator, modulus());
        b[i] = on_basis ? basis_batch(i, round / size * batch_size) : random_batch(generator, modulus());
      }
      if (on_basis) a[round % size].fill(1);
      compare(a, b, outputs);
    }
    if (!on_basis) {
      findings_.on_basis = false;
      findings_.points = larger(findings_.points, random * batch_size);
    }
  }

 private:
  static constexpr Int affordable_steps = 100000;

  /// The degrees that a node has in the two operands, as a set.
  static constexpr int constant = 1, in_left = 2, in_right = 4, bilinear = 8, other = 16;

  struct Step {
    Node::Kind kind;
    int first_edge;
    int last_edge;
  };

  /// Mod a power of two, a quotient needs more bits than the result has, so the work is mod 2^32.
  bool wraps() const { return is_power_of_two(ring_.m); }
  Int modulus() const { return wraps() ? two_to(32) : ring_.m; }

  /// Lists the nodes that the outputs depend on, and checks that each holds under the modulus that it must.
  void select(const Array<int>& outputs) {
    Array<Int> needed(circuit_.size());
    needed[Circuit::one] = ring_.m;
    for (const int node : outputs) needed[node] = ring_.m;
    for (const int node : variables_.left) needed[node] = ring_.m;
    for (const int node : variables_.right) needed[node] = ring_.m;
    const auto matters = [&](int node, const Edge& edge) {
      return circuit_[node].kind != Node::Kind::sum || edge.weight % needed[node] != 0;
    };
    for (int node = circuit_.size() - 1; node >= 0; --node) {
      if (needed[node] == 0) continue;
      const Node& n = circuit_[node];
      if (!n.holds_mod(needed[node]) || needed[node] > modulus()) {
        return findings_.note(
            Claim::exactness,
            needed[node] == ring_.m
                ? say("a value that is needed mod ", ring_.m, " is known only mod ", n.modulus)
                : say("a division by ", needed[node] / ring_.m,
                      " leaves fewer valid bits than a residue mod ", ring_.m, " has"));
      }
      if (needed[node] > ring_.m && n.modulus != 0) {
        const int spare = twos_in(n.modulus) - twos_in(needed[node]);
        findings_.spare_bits = findings_.spare_bits < 0 ? spare : smaller(findings_.spare_bits, spare);
      }
      for (const Edge& edge : circuit_.edges(node)) {
        const Int factor = n.kind == Node::Kind::quotient ? edge.weight : 1;
        if (matters(node, edge))
          needed[edge.node] = larger(needed[edge.node], saturating_product(needed[node], factor));
      }
    }
    for (int node = 0; node < circuit_.size(); ++node) {
      if (needed[node] == 0) continue;
      const int first = edges_.count();
      for (const Edge& edge : circuit_.edges(node)) {
        if (matters(node, edge)) edges_.push_back({slot_[edge.node], residue(edge.weight, modulus())});
      }
      slot_[node] = steps_.count();
      steps_.push_back({circuit_[node].kind, first, edges_.count()});
    }
    values_.resize(steps_.size());
    values_[slot_[Circuit::one]].fill(1);
  }

  /// Constant terms are followed exactly, since they can cancel: mod 2^31 - 1, the halves of a Montgomery
  /// product by 1 are congruent to -1 and -1 - a.
  Message check_degrees(const Array<int>& outputs) const {
    Array<int> degree_of(steps_.count());
    Array<Int> constant_of(steps_.count());
    for (const int node : variables_.left) degree_of[slot_[node]] = in_left;
    for (const int node : variables_.right) degree_of[slot_[node]] = in_right;
    degree_of[slot_[Circuit::one]] = constant;
    constant_of[slot_[Circuit::one]] = 1;
    for (int s = 0; s < steps_.count(); ++s) {
      const Step& step = steps_[s];
      int& degree = degree_of[s];
      for (int e = step.first_edge; e < step.last_edge; ++e) degree |= degree_of[edges_[e].node];
      switch (step.kind) {
        case Node::Kind::input: degree = degree == 0 ? other : degree; break;
        case Node::Kind::quotient: degree = (degree & constant) != 0 ? other : degree; break;
        case Node::Kind::sum:
          for (int e = step.first_edge; e < step.last_edge && (degree & constant) != 0; ++e)
            constant_of[s] =
                modulo(constant_of[s] + Huge{edges_[e].weight} * constant_of[edges_[e].node], modulus());
          if (constant_of[s] == 0) degree &= ~constant;
          break;
        case Node::Kind::product: {
          const int x = degree_of[edges_[step.first_edge].node],
                    y = degree_of[edges_[step.first_edge + 1].node];
          const bool one_of_each = smaller(x, y) == in_left && larger(x, y) == in_right;
          degree = x == 0 || y == 0 ? 0 : one_of_each ? bilinear : other;
        }
      }
    }
    for (int k = 0; k < outputs.count(); ++k) {
      const int slot = slot_[outputs[k]],
                allowed = constant_of[slot] % ring_.m == 0 ? bilinear | constant : bilinear;
      if ((degree_of[slot] & ~allowed) != 0)
        return say("coefficient ", k, " mod ", ring_.m, " is not bilinear in the operands");
    }
    return {};
  }

  void compare(const Array<Batch>& a, const Array<Batch>& b, const Array<int>& outputs) {
    for (int i = 0; i < a.count(); ++i) {
      values_[slot_[variables_.left[i]]] = a[i];
      values_[slot_[variables_.right[i]]] = b[i];
    }
    const auto m = static_cast<Word64>(ring_.m);
    const bool divisible = wraps() ? evaluate([](Word64 x) { return x & 0xFFFFFFFFU; })
                                   : evaluate([m](Word64 x) { return x % m; });
    if (!divisible) return findings_.note(Claim::exactness, say("a division by a power of two is not exact"));
    const auto reduced = [&](Array<Batch> x) {
      for (Batch& batch : x) {
        for (std::uint32_t& c : batch) c = static_cast<std::uint32_t>(c % m);
      }
      return x;
    };
    const Array<Batch> expected = ring_.multiply(reduced(a), reduced(b));
    for (int k = 0; k < outputs.count(); ++k) {
      for (std::size_t t = 0; t < batch_size; ++t) {
        if (values_[slot_[outputs[k]]][t] % m != expected[k][t])
          return findings_.note(Claim::product, say("coefficient ", k, " is wrong mod ", ring_.m));
      }
    }
  }

  /// Returns false if a quotient has a remainder. Two terms of a sum fit a word, or wrap as they may.
  template <class Reduce>
  bool evaluate(const Reduce& reduce) {
    Word64 remainders = 0;
    for (int s = 0; s < steps_.count(); ++s) {
      const Step& step = steps_[s];
      if (step.kind == Node::Kind::input) continue;
      Word64 sum[batch_size] = {};
      for (int e = step.first_edge; e < step.last_edge; ++e) {
        const Batch& x = values_[edges_[e].node];
        const auto weight = static_cast<Word64>(edges_[e].weight);
        const int place = e - step.first_edge;
        for (std::size_t t = 0; t < batch_size; ++t) {
          if (step.kind == Node::Kind::sum) {
            sum[t] = (place >= 2 && place % 2 == 0 ? reduce(sum[t]) : sum[t]) + weight * x[t];
          } else if (step.kind == Node::Kind::product) {
            sum[t] = place == 0 ? x[t] : sum[t] * x[t];
          } else {
            sum[t] = x[t] / weight;
            remainders |= x[t] % weight;
          }
        }
      }
      for (std::size_t t = 0; t < batch_size; ++t) values_[s][t] = static_cast<std::uint32_t>(reduce(sum[t]));
    }
    return remainders == 0;
  }

  const Circuit& circuit_;
  const Variables& variables_;
  const Reference& ring_;
  Findings& findings_;
  Array<int> slot_;  ///< Of each node among the steps.
  Array<Step> steps_;
  Array<Edge> edges_;
  Array<Batch> values_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
