// Sums of products in a ring that is chosen at run time, from any words to residues in [0, q).
#pragma once

#include <memory>
#include <variant>

#include <polymul/dynamic/polynomial.hpp>
#include <polymul/dynamic/product_steps.hpp>
#include <polymul/engine/decision.hpp>
#include <polymul/looped/division.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct DynamicFactor {
  const void* data;
  bool transformed;  ///< True if `data` is its images, and false if it is its n words.
};

class Multiplier {
 public:
  using Size = std::size_t;

  Multiplier() = default;
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;
  virtual ~Multiplier() = default;

  Size images_bytes = 0;
  /// For a dense f, it is also the plan of the division's products.
  std::variant<const LoopedPlan*, const BinaryPlan*> planned;

  /// These two return false if there is no memory.
  bool prepare(Byte* images, const Word64* a) const {
    return with_memory(staged_bytes, [&](Byte* scratch, Depth& depth) {
      transform(images, a, scratch);
      depth.reach(Depth::here(frames));
    });
  }

  /// out = Σ a(i)·b(i), for i below a `count` of at least 1. `out` may overlap the operands.
  template <class GetA, class GetB>
  bool sum(Word64* out, Size count, const GetA& a, const GetB& b) const {
    // A sum that is too long for the primes is settled in parts.
    const Size own = staged_bytes + plan_bytes[count > 1 ? 1 : 0], parts = count > capacity ? 2 : 0;
    return with_memory(own + parts * n * sizeof(Word64), [&](Byte* scratch, Depth& depth) {
      Word64* const total = parts != 0 ? reinterpret_cast<Word64*>(scratch + own) : out;
      for (Size first = 0; first < count; first += capacity) {
        for (Size i = first; i < smaller(count, first + capacity); ++i)
          accumulate(scratch, i != first, a(i), b(i));
        settle(first == 0 ? total : total + n, scratch);
        if (first != 0) add_words(modulus.q, SumKind::a_plus_b, total, total, total + n, n);
      }
      if (total != out) copy_elements(out, total, n);
      depth.reach(Depth::here(frames));
    });
  }

  bool multiply(Word64* out, DynamicFactor a, DynamicFactor b) const {
    return sum(out, 1, [a](Size /*i*/) { return a; }, [b](Size /*i*/) { return b; });
  }
  bool multiply(Word64* out, const Word64* a, const Word64* b) const {
    return multiply(out, {a, false}, {b, false});
  }

 protected:
  /// The scratch starts with `staged_bytes` for two stored polynomials. The plan's own follows.
  virtual void transform(Byte* images, const Word64* a, Byte* scratch) const = 0;
  virtual void accumulate(Byte* scratch, bool adds, DynamicFactor a, DynamicFactor b) const = 0;
  virtual void settle(Word64* out, Byte* scratch) const = 0;

  WideModulus modulus{};
  Size n = 0, capacity = 0, frames = 0, staged_bytes = 0;
  Size plan_bytes[2] = {};  ///< For one product, and for more.
};

/// `Bound` is a `BoundLooped` or a `BoundBinary`.
template <class Bound>
class MultiplierOf final : public Multiplier {
  using Product = decltype(Bound::product);
  using C = typename Product::Coefficient;

 public:
  /// Returns null if there is no memory. `job` may be that of a longer f, which this one divides.
  template <class Backend>
  static std::unique_ptr<Multiplier> make(const DynamicQuotient& f, const WideJob& job, BinaryRoot root) {
    std::unique_ptr<MultiplierOf> made(new (std::nothrow) MultiplierOf());
    if (made == nullptr || !made->template bind<Backend>(f, job, root)) return nullptr;
    return made;
  }

 private:
  template <class Backend>
  bool bind(const DynamicQuotient& f, const WideJob& job, BinaryRoot root) {
    const auto& plan = own_.plan;
    const bool divides = job.ring.dense;
    if (!own_.template bind<Backend>(job, root)) return false;

    planned = &plan;
    modulus = plan.modulus;
    n = f.degree();
    capacity = static_cast<Size>(plan.capacity);
    images_bytes = plan.images_bytes();
    frames = looped_frames(job.ring.degree, own_.tile());
    staged_bytes = reads_words() && writes_words() ? 0 : 2 * plan.poly_bytes;
    const Size division = divides ? plan.division_bytes() : 0;
    plan_bytes[0] = plan.sum_bytes(1, division);
    plan_bytes[1] = plan.sum_bytes(2, division);
    if (!divides) return true;

    divisor_ = HeapBlock(2 * images_bytes);
    const HeapBlock scratch(division);
    if (divisor_ && scratch) divider().set_up(f.runs(), scratch.bytes());
    return divisor_ && scratch;
  }

  bool reads_words() const {
    if constexpr (requires { own_.forward_words; })
      return own_.forward_words != nullptr && n == own_.plan.degree();
    return false;
  }
  bool writes_words() const { return sizeof(C) == sizeof(Word64) && n == own_.plan.stored; }

  LoopedDivision<Product> divider() const { return {own_.product, divisor_.bytes()}; }

  /// `image` has room for an image, and `staged` for a stored polynomial.
  OperandData operand(DynamicFactor a, [[maybe_unused]] Byte* image, Byte* staged) const {
    const Operand& any = own_.plan.job.left;
    if (a.transformed) return {a.data, any, true};
    const auto* const words = static_cast<const Word64*>(a.data);
    if constexpr (requires { own_.forward_words; }) {
      if (reads_words()) {
        own_.forward_words(own_.plan.channels[0].tree, own_.product.tables[0],
                           reinterpret_cast<Word64*>(image), words);
        return {image, any, true};
      }
    }
    C* const stored = reinterpret_cast<C*>(staged);
    reduce_words(modulus, stored, words, n);
    clear_elements(stored + n, own_.plan.stored - n);
    return {stored, any, false};
  }

  void transform(Byte* images, const Word64* a, Byte* scratch) const override {
    if (const OperandData x = operand({a, false}, images, scratch); !x.transformed)
      own_.product.transform(images, x);
  }

  void accumulate(Byte* scratch, bool adds, DynamicFactor a, DynamicFactor b) const override {
    Byte *const sums = scratch + staged_bytes, *const rest = sums + images_bytes;
    const OperandData y = operand(b, rest, scratch + (staged_bytes >> 1));
    const OperandData x = operand(a, adds ? rest + images_bytes : sums, scratch);
    own_.product.multiply(sums, adds, x, y, rest);
  }

  void settle(Word64* out, Byte* scratch) const override {
    Byte *const sums = scratch + staged_bytes, *const rest = sums + images_bytes;
    C* const c = static_cast<C*>(writes_words() ? static_cast<void*>(out) : scratch);
    if (divisor_) {
      divider().settle(own_.product, c, sums, rest);
    } else {
      own_.product.settle(c, sums, rest);
    }
    if (writes_words()) return;
    if (n == own_.plan.degree()) return sweep_count(n, ArrayPort(out), Unaltered(), ArrayPort<const C>(c));
    // x^n is -1 - x - … - x^(n - 1).
    const auto less_top = [q = modulus.q, top = Word64{c[n]}]<class W>(const W& x) {
      return x - top + (borrow_of(x, W(top)) & q);
    };
    sweep_count(n, ArrayPort(out), less_top, ArrayPort<const C>(c));
  }

  Bound own_;
  HeapBlock divisor_;  ///< The images that a division by a dense f takes.
};

/// Where f is 1 + x + … + x^n, products are taken mod x^(n + 1) - 1, which is sparse.
inline WideJob dynamic_job(const WideQuotient& ring) {
  // The runs of x^(n + 1) - 1: each coefficient, and how often it stands.
  const Word64 cyclic[] = {static_cast<Word64>(ring.q - 1), 1, 0, static_cast<Word64>(ring.degree), 1, 1};
  const bool extends = ring.all_ones && ring.degree > 1 && ring.degree < max_degree;
  const WideQuotient taken = extends ? WideQuotient::of(ring.q, ring.degree + 1, cyclic) : ring;
  return job_of(taken, taken.any_element(), taken.any_element());
}

/// Returns null if there is no memory.
template <class Backend>
std::unique_ptr<Multiplier> multiplier_on(const DynamicQuotient& f) {
  const WideJob job = dynamic_job(f.ring);
  const BinaryRoot root = find_binary_root(job.ring.q);
  const auto make = [&]<class Bound>() { return MultiplierOf<Bound>::template make<Backend>(f, job, root); };
  if (job.ring.q == 2) return make.template operator()<BoundBinary<typename Backend::Carryless>>();
  switch (coefficient_bytes(job.ring.q)) {
    case 2: return make.template operator()<BoundLooped<std::uint16_t>>();
    case 4: return make.template operator()<BoundLooped<std::uint32_t>>();
    default: return make.template operator()<BoundLooped<Word64>>();
  }
}

template <class Backend>
struct AnyCarryless {
  static constexpr Needs needs{.extensions = {.carryless = true}};
};

/// The same on this processor's best back end.
inline std::unique_ptr<Multiplier> best_multiplier(const DynamicQuotient& f) {
  const auto on = [&]<class Backend>(Backend) { return multiplier_on<Backend>(f); };
  return f.ring.q == 2 ? dispatch<AnyCarryless>(on) : dispatch<AnyLoops>(on);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
