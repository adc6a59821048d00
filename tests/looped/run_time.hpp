// Runs looped and binary plans that are made at run time, on the same code that compiled rings use.
#pragma once

#include <memory>

#include <polymul/planner.hpp>
#include <polymul/polymul.hpp>

#include "../support/wide_oracle.hpp"

namespace run_time {

namespace engine = polymul::detail;
using engine::Byte;
using wide_oracle::Word;
using wide_oracle::Words;

using Backend = engine::Taking<engine::Backends::Best, engine::OwnKernels, false>;
inline constexpr auto methods = Backend::looped_methods;

template <class Coefficient, int M = 0, int Degree = 1>
const engine::LoopedSteps<Coefficient>& steps_for(const engine::LoopedPlan& plan) {
  constexpr engine::LoopedMethod method = methods[M];
  if constexpr (8 * sizeof(Coefficient) <= method.bits) {
    if (plan.method.arithmetic == method.arithmetic && plan.method.lanes == method.lanes &&
        plan.method.radix_bits == method.radix_bits) {
      if constexpr (Degree < engine::max_looped_piece) {
        if (plan.channels[0].tree.degree != Degree) return steps_for<Coefficient, M, Degree + 1>(plan);
      }
      return engine::looped_steps<Backend, Coefficient, method, Degree>;
    }
  }
  if constexpr (M + 1 < methods.size && Degree == 1) return steps_for<Coefficient, M + 1>(plan);
  engine::fail("the plan has a method that the back end does not list");
}

/// Each buffer is an allocation of exactly the size that the plan states, so that a sanitizer sees an
/// overrun.
class Buffers {
 public:
  Byte* take(std::size_t bytes) {
    std::memset(held_.emplace_back(std::make_unique<engine::HeapBytes>(bytes))->data, 0xA5, bytes);
    return held_.back()->data;
  }

 private:
  std::vector<std::unique_ptr<engine::HeapBytes>> held_;
};

template <class Coefficient>
engine::LoopedProduct<Coefficient> product_for(const engine::LoopedPlan& plan, Buffers& buffers) {
  engine::LoopedProduct<Coefficient> product{&plan, &steps_for<Coefficient>(plan), {}};
  for (int c = 0; c < plan.channels.size; ++c) {
    Byte* const table = buffers.take(plan.table_bytes());
    product.steps->fill(plan.channels[c].tree, table);
    product.tables[c] = table;
  }
  return product;
}

/// A ring, with the limits of its right operand and the number of products in a sum.
struct Problem {
  Problem(const wide_oracle::Ring& ring, engine::Int bound, int weight, int count)
      : runs(engine::words_for(ring.f.size())), root(engine::find_binary_root(ring.q)) {
    engine::RunWriter f{runs.data()};
    for (const Word c : ring.f) f.append(c);
    const auto quotient = engine::WideQuotient::of(ring.q, static_cast<int>(ring.degree()), runs.data());
    const engine::Operand any = quotient.any_element();
    job = {quotient, any,       bound == 0 ? any : engine::Operand{bound, weight, true},
           count,    2 * count, 2 * count,
           false,    false};
  }

  engine::LoopedPlan plan(const engine::Request& request,
                          const engine::Target& target = engine::target_of<Backend>) const {
    return engine::LoopedSearch(job, root, target, request).plan(request.rank);
  }

  /// Returns `job.count` times a·b, as a sum of so many products, and the padding after it.
  Words sum(const engine::LoopedPlan& plan, const Words& a, const Words& b) const {
    const int bytes = engine::coefficient_bytes(job.ring.q);
    return bytes == 2   ? sum<std::uint16_t>(plan, a, b)
           : bytes == 4 ? sum<std::uint32_t>(plan, a, b)
                        : sum<Word>(plan, a, b);
  }

  /// The same by a binary plan.
  Words binary_sum(const Words& a, const Words& b) const {
    const engine::BinaryPlan plan(job, engine::target_of<Backend>),
        whole(engine::division_job(job.ring.q, job.ring.degree), engine::target_of<Backend>);
    using Product = engine::BinaryProduct<Backend::Carryless>;
    return sum_by(Product{&plan}, Product{&whole}, a, b);
  }

  Words runs;
  engine::BinaryRoot root;
  engine::WideJob job{};
  engine::Target divides_on = engine::target_of<Backend>;

 private:
  template <class Coefficient>
  Words sum(const engine::LoopedPlan& plan, const Words& a, const Words& b) const {
    const engine::LoopedPlan whole =
        engine::LoopedSearch(engine::division_job(job.ring.q, job.ring.degree), root, divides_on, {}).plan(0);
    Buffers tables;
    const auto product = product_for<Coefficient>(plan, tables);
    return sum_by(product, job.ring.dense ? product_for<Coefficient>(whole, tables) : product, a, b);
  }

  /// `whole` is used only if f is dense.
  template <class Product>
  Words sum_by(const Product& product, const Product& whole, const Words& a, const Words& b) const {
    using Coefficient = typename Product::Coefficient;
    const auto& plan = *product.plan;
    std::vector<Coefficient> x(plan.stored), y(plan.stored), z(plan.stored, 1);
    for (std::size_t i = 0; i < a.size(); ++i) {
      x[i] = static_cast<Coefficient>(a[i]);
      y[i] = static_cast<Coefficient>(job.right.centered ? wide_oracle::center(b[i], job.ring.q) : b[i]);
    }
    Buffers buffers;
    Byte* const sums = buffers.take(plan.sum_bytes(static_cast<std::size_t>(job.count),
                                                   job.ring.dense ? whole.plan->division_bytes() : 0));
    Byte* const rest = sums + plan.images_bytes();
    for (int i = 0; i < job.count; ++i)
      product.multiply(sums, i > 0, {x.data(), job.left, false}, {y.data(), job.right, false}, rest);
    if (job.ring.dense) {
      const engine::LoopedDivision<Product> division{whole, buffers.take(2 * whole.plan->images_bytes())};
      division.set_up(runs.data(), rest);
      division.settle(product, z.data(), sums, rest);
    } else {
      product.settle(z.data(), sums, rest);
    }
    return {z.begin(), z.end()};
  }
};

}  // namespace run_time
