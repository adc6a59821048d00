// Runs a whole looped or binary plan on residues, through the library's own products and endings.
#pragma once

#include <memory>
#include <span>

#include <polymul/looped/division.hpp>
#include <polymul/looped/product.hpp>
#include <polymul/verify/looped/residues.hpp>
#include <polymul/verify/looped/steps.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

class Runner {
 public:
  virtual ~Runner() = default;

  /// Returns a·b + a·c with its padding: as the channels give it, or if `settles`, mod f.
  virtual Residues sum(const Residues& a, const Residues& b, const Residues& c, bool settles) = 0;
  /// Reduces 2n - 1 coefficients mod f, as the plan's ending does.
  virtual Residues end(const Residues& whole) = 0;
};

/// `Bound` is made from a plan and some `parts`. It has the `product`, and can `fold` a whole one mod a
/// sparse f.
template <class Bound>
class RunnerOf final : public Runner {
  using Product = decltype(Bound::product);
  using C = typename Product::Coefficient;
  using AnyPlan = std::remove_pointer_t<decltype(Product::plan)>;

 public:
  template <class... Parts>
  RunnerOf(const AnyPlan& plan, const AnyPlan* division, std::span<const Word64> f, const Parts&... parts)
      : plan_(plan),
        own_(plan, parts...),
        scratch_(plan.sum_bytes(2, division != nullptr ? division->division_bytes() : 0)),
        images_(division != nullptr ? 2 * division->images_bytes() : 0) {
    if (division == nullptr) return;
    whole_ = std::make_unique<Bound>(*division, parts...);
    Residues runs(2 * f.size());
    RunWriter writer{runs.data()};
    for (const Word64 coefficient : f) writer.append(coefficient);
    divider().set_up(runs.data(), scratch_.data);
  }

  Residues sum(const Residues& a, const Residues& b, const Residues& c, bool settles) override {
    const WideJob& job = plan_.job;
    Byte *const sums = scratch_.data, *const rest = sums + plan_.images_bytes();
    const std::vector<C> x = stored(a, job.left.centered);
    for (const bool adds : {false, true}) {
      const std::vector<C> y = stored(adds ? c : b, job.right.centered);
      own_.product.multiply(sums, adds, {x.data(), job.left, false},
                            {y.data(), job.right, false, false, Side::right}, rest);
    }
    std::vector<C> out((settles || plan_.ending == Ending::none ? 1 : 2) * plan_.stored, 1);
    if (!settles) {
      own_.product.invert(out.data(), sums);
    } else if (plan_.ending == Ending::divide) {
      divider().settle(own_.product, out.data(), sums, rest);
    } else {
      own_.product.settle(out.data(), sums, rest);
    }
    return {out.begin(), out.end()};
  }

  Residues end(const Residues& whole) override {
    std::vector<C> c = stored(whole, false), out(plan_.stored);
    if (plan_.ending == Ending::divide) {
      divider().reduce(out.data(), c.data(), scratch_.data);
    } else {
      own_.fold(out.data(), c.data(), scratch_.data);
    }
    return {out.begin(), out.end()};
  }

 private:
  LoopedDivision<Product> divider() const { return {whole_->product, images_.data}; }

  std::vector<C> stored(const Residues& a, bool centered) const {
    std::vector<C> x(2 * plan_.stored);
    for (std::size_t i = 0; i < a.size(); ++i)
      x[i] = static_cast<C>(centered ? static_cast<Word64>(wide::centered(a[i], plan_.job.ring.q)) : a[i]);
    return x;
  }

  const AnyPlan& plan_;
  Bound own_;
  std::unique_ptr<Bound> whole_;
  FilledBytes scratch_, images_;
};

/// A looped plan with its checked steps and its tables. It needs a `ResidueMachine` while it runs.
template <class C>
struct BoundLoops {
  BoundLoops(const LoopedPlan& plan, StepsFor steps_for)
      : steps(steps_for(plan)->for_plan<C>(plan)),
        tables(plan.table_bytes() * static_cast<std::size_t>(plan.channels.size)),
        product{&plan, &steps, {}} {
    for (int c = 0; c < plan.channels.size; ++c) {
      Byte* const table = tables.data + static_cast<std::size_t>(c) * plan.table_bytes();
      steps.fill(plan.channels[c].tree, table);
      product.tables[c] = table;
    }
  }

  void fold(C* out, C* whole, Byte* /*scratch*/) const {
    fold_whole(*product.plan, whole);
    copy_elements(out, whole, product.plan->degree());
  }

  LoopedSteps<C> steps;
  FilledBytes tables;
  LoopedProduct<C> product;
};

inline std::unique_ptr<Runner> looped_runner(const LoopedPlan& plan, StepsFor steps,
                                             const LoopedPlan* division = nullptr,
                                             std::span<const Word64> f = {}) {
  return with_coefficient(plan.job.ring.q, [&]<class C>(C) -> std::unique_ptr<Runner> {
    return std::make_unique<RunnerOf<BoundLoops<C>>>(plan, division, f, steps);
  });
}

/// Returns the coefficient mod q for one result of each channel. `images` has room for the plan's.
inline Word64 combined(const LoopedPlan& plan, const Residues& results, Byte* images) {
  const auto combine = [&]<class Lane, class C>(Lane* lanes, C out) -> Word64 {
    for (std::size_t c = 0; c < results.size(); ++c)
      lanes[c * plan.image_bytes / sizeof(Lane)] = static_cast<Lane>(results[c]);
    if constexpr (sizeof(Lane) >= sizeof(C)) combine_channels<Lane>(plan, &out, images, 1);
    return out;
  };
  return with_coefficient(plan.job.ring.q, [&](auto zero) {
    return plan.method.bits == 16   ? combine(reinterpret_cast<std::uint16_t*>(images), zero)
           : plan.method.bits == 32 ? combine(reinterpret_cast<std::uint32_t*>(images), zero)
                                    : combine(reinterpret_cast<Word64*>(images), zero);
  });
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
