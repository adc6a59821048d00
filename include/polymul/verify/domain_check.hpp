// Checks the routines of a transformed domain, called as its kernel calls them.
#pragma once

#include <memory>

#include <polymul/plan/domain.hpp>
#include <polymul/verify/identity.hpp>
#include <polymul/verify/workbench.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// Each routine is checked on any stored values, since users may write the pieces. Together they must give
/// the sum of `count` products.
class DomainCheck {
 public:
  DomainCheck(const Plan& plan, Findings& findings)
      : plan_(plan),
        q_(plan.job.ring.q),
        n_(plan.job.ring.degree),
        findings_(findings),
        bench_(plan.machine.bits, findings) {}

  /// The operands are Polys, or on the right Smalls if `small`. A longer sum than one pass takes adds single
  /// products.
  void run(std::span<const Word64> f, int count, bool small, const VerifyOptions& options) {
    const Layout products = lay_out(plan_, 0);
    if (count > largest_domain_group(products)) count = 1;
    Variables variables;
    std::vector<Memory> arguments{polynomial()};
    for (int i = 0; i < 2 * count; ++i) {
      const bool right = i % 2 != 0, centred = right && small;
      const Array<int> a = bench_.inputs(n_, centred ? Bounds::centred(q_) : Bounds{0, q_ - 1});
      Array<int>& side = right ? variables.right : variables.left;
      side.insert(side.end(), a.begin(), a.end());
      arguments.push_back(any_residues(forward(bench_.stored(a, q_), centred)));
    }
    if (multiplies_in_order(products)) {
      run("base product", arguments, [&](Routine& r) { record_ordered_products(r, products, count); });
      clear_padding(arguments[0]);
    } else {
      sum_reordered(products, arguments);
    }
    const Array<int> c = residues(inverse(any_residues(arguments[0])));
    Identity(bench_.circuit, variables, Reference::of(f, q_, q_, true), findings_).check(c, options);
  }

 private:
  Memory polynomial() { return bench_.buffer(Int{padded(n_)} * coefficient_bytes(q_)); }
  void clear_padding(const Memory& out) const {
    out.clear(Int{n_} * coefficient_bytes(q_), Int{padded(n_) - n_} * coefficient_bytes(q_));
  }
  Memory image(const Layout& layout) { return bench_.buffer(layout.image_bytes(Side::left)); }
  Memory spare(const Layout& layout) { return bench_.buffer(spare_bytes(layout)); }
  Array<int> residues(const Memory& memory) { return bench_.read_stored(memory, n_, q_); }

  Memory any_residues(const Memory& memory) {
    Array<int> nodes = residues(memory);
    for (int& node : nodes)
      node = bench_.circuit.add(Node::Kind::sum, {0, q_ - 1}, q_, std::array{Edge{node, 1}});
    return bench_.stored(nodes, q_);
  }

  template <class Record>
  Range run(const char* name, const std::vector<Memory>& arguments, const Record& record) {
    const auto routine = std::make_unique<Routine>();
    record(*routine);
    bench_.run(name, *routine, Array<Int>(1, q_), arguments);
    return routine->output;
  }

  Range enter(const Layout& layout, const Memory& to, const Memory& from, bool centred = false,
              const Memory* ordered = nullptr) {
    return run(
        "forward transform", {to, from, spare(layout), ordered != nullptr ? *ordered : Memory{}},
        [&](Routine& r) {
          Transform(r, plan_, layout, Side::left, ordered != nullptr).forward({q_ / 2, n_, centred}, int_max);
        });
  }

  void leave(const Layout& layout, const Memory& to, const Memory& from, Range range,
             const Memory* ordered = nullptr) {
    run("inverse transform", {to, from, spare(layout), ordered != nullptr ? *ordered : Memory{}},
        [&](Routine& r) {
          Transform(r, plan_, layout, Side::result, ordered != nullptr).inverse(range, true);
        });
  }

  Memory forward(const Memory& a, bool centred) {
    const Memory out = polynomial(), work = image(transforms_);
    const Range range = enter(transforms_, work, a, centred, ordered_ ? &out : nullptr);
    ordered_ ? clear_padding(out) : leave(moves_of(transforms_, 1), out, work, range);
    return out;
  }

  Memory inverse(const Memory& a) {
    const Memory out = polynomial(), work = image(transforms_);
    leave(transforms_, out, work, ordered_ ? Range{} : enter(moves_of(transforms_, 1), work, a),
          ordered_ ? &a : nullptr);
    return out;
  }

  void sum_reordered(const Layout& products, const std::vector<Memory>& arguments) {
    const Layout moves = product_moves_of(products);
    const Memory total = image(moves), left = image(moves), right = image(moves);
    total.clear(0, moves.image_bytes(Side::left));
    Range range{};
    for (std::size_t i = 1; i < arguments.size(); i += 2) {
      enter(moves, left, arguments[i]);
      const Image each{enter(moves, right, arguments[i + 1]), false};
      range = run("running sum", {total, left, right},
                  [&](Routine& r) { record_pointwise(r, products, each, each, 1, true); });
    }
    leave(moves, arguments[0], total, range);
  }

  const Plan& plan_;
  Int q_;
  int n_;
  Findings& findings_;
  Workbench bench_;
  Layout transforms_ = transform_layout(plan_);
  bool ordered_ = orders_in_passing(transforms_);
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
