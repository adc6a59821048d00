// Binds a looped or binary plan that is made at run time to its code and its tables. The code is that of
// compiled rings, for every method and degree that the planner may choose.
#pragma once

#include <polymul/binary/product.hpp>
#include <polymul/dynamic/word_ring.hpp>
#include <polymul/looped/product.hpp>
#include <polymul/looped/search.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Montgomery's lazy products are never the cheapest, and only a user could name them.
template <class Backend>
inline constexpr LoopedMethods product_methods = methods_where(
    Backend::looped_methods, [](const LoopedMethod& m) { return m.arithmetic != Arithmetic::montgomery; });

template <class Backend>
inline constexpr const char* back_end_name = target_of<Backend>.name();

template <class Backend>
inline constexpr Target dynamic_target = [] {
  Target target = target_of<Backend>;
  target.looped_methods = &product_methods<Backend>;
  // Only its name is read, so the code that describes a machine is left out.
  target.machine = [](int /*bits*/) {
    Machine named{};
    named.name = back_end_name<Backend>;
    return named;
  };
  return target;
}();

/// Writes the image of any words. Only a plan that works mod q and f, in lanes of 64 bits, can.
using ForwardWords = void (*)(const Tree& tree, const void* table, Word64* image, const Word64* a);

template <class P>
void forward_words(const Tree& tree, const void* table, Word64* image, const Word64* a) {
  using L = typename P::Lanes;
  const WordReader<P> given(tree.modulus);
  L::run([&] {
    const P p(tree.modulus);
    const WordReader<P> reader = given;
    const Word64* from = a;
    for (Word64 *to = image, *const end = to + tree.length(); to != end; to += L::count, from += L::count)
      L::store(to, within_bound<WordReader<P>::bound, steady<P::growth, false>>(p, reader(p, L::load(from))));
  });
  LoopedTransform<P, false>::run(tree, static_cast<const Word64*>(table), image, image);
}

template <class C>
class BoundLooped {
 public:
  LoopedPlan plan{};
  LoopedProduct<C> product{};
  ForwardWords forward_words = nullptr;

  /// Returns false if there is no memory.
  template <class Backend>
  bool bind(const WideJob& job, BinaryRoot root) {
    const Request request{};
    plan = LoopedSearch(job, root, dynamic_target<Backend>, request).plan(0);
    product.plan = &plan;
    find_steps<Backend>(std::make_integer_sequence<int, max_looped_piece>());
    tables_ = HeapBlock(plan.table_bytes() * static_cast<std::size_t>(plan.channels.size));
    for (int c = 0; tables_ && c < plan.channels.size; ++c) {
      Byte* const table = tables_.bytes() + static_cast<std::size_t>(c) * plan.table_bytes();
      product.steps->fill(plan.channels[c].tree, table);
      product.tables[c] = table;
    }
    return static_cast<bool>(tables_);
  }

  std::size_t tile() const { return tile_bytes(plan.method.lanes, plan.method.bits); }

 private:
  template <class Backend, LoopedMethod M, int Degree>
  static constexpr const LoopedSteps<C>* steps_of() {
    if constexpr (M.takes_pieces(Degree)) {
      return &looped_steps<Backend, C, M, Degree>;
    } else {
      return nullptr;
    }
  }

  template <class Backend, int Index = 0, int... D>
  void find_steps(std::integer_sequence<int, D...> less_one) {
    constexpr LoopedMethod m = product_methods<Backend>[Index];
    if constexpr (8 * sizeof(C) <= m.bits) {
      static constexpr const LoopedSteps<C>* by_degree[] = {steps_of<Backend, m, D + 1>()...};
      if (m == plan.method) product.steps = by_degree[plan.channels[0].tree.degree - 1];
    }
    if constexpr (m.bits == 64) {
      if (m == plan.method && !plan.switched && plan.ending == Ending::none)
        forward_words = detail::forward_words<PolicyOn<LanesFor<Backend, m>, m.arithmetic>>;
    }
    if constexpr (Index + 1 < product_methods<Backend>.size) find_steps<Backend, Index + 1>(less_one);
  }

  HeapBlock tables_;
};

template <class Base>
struct BoundBinary {
  BinaryPlan plan{WideJob{}, dynamic_target<Portable>};
  BinaryProduct<Base> product{};

  template <class Backend>
  bool bind(const WideJob& job, BinaryRoot /*root*/) {
    plan = BinaryPlan(job, dynamic_target<Backend>);
    product.plan = &plan;
    return true;
  }

  static std::size_t tile() { return 0; }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
