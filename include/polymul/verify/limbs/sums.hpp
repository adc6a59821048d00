// Checks the loops of one limb of an RnsRing: its ways to and from the transformed domain, and its sums of
// every length. No input makes them overflow, and they are right at a random one.
#pragma once

#include <list>
#include <map>

#include <polymul/dynamic/rns/limbs.hpp>
#include <polymul/verify/chance.hpp>
#include <polymul/verify/limbs/machine.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

template <class Backend, int From = 0>
void find_word_steps(WordSteps& steps) {
  if constexpr (From < word_methods<Backend>.size) {
    constexpr LoopedMethod method = word_methods<Backend>[From];
    if (method == steps.method) steps = word_steps_of<CheckedMethod<method>>(method);
    find_word_steps<Backend, From + 1>(steps);
  }
}

/// Returns the steps of some back end's method, compiled for the checker.
inline WordSteps checked_word_steps(const LoopedMethod& method) {
  WordSteps steps{};
  steps.method = method;
  Backends::for_each([&]<class Backend>(Backend) { find_word_steps<Backend>(steps); });
  return steps;
}

/// A term of a sum is a limb, or any words. How it is read depends on its length in bits, so this returns the
/// greatest bound of each length.
inline std::vector<Huge> term_bounds(const Limbs& limbs) {
  std::map<int, Huge> by_length{{64, wide::two_to(64)}};
  for (std::size_t i = 0; i < limbs.count; ++i) {
    Huge& greatest = by_length[bit_length(limbs[i].prime())];
    greatest = larger<Huge>(greatest, limbs[i].prime());
  }
  std::vector<Huge> bounds;
  bounds.reserve(by_length.size());
  for (const auto& entry : by_length) bounds.push_back(entry.second);
  return bounds;
}

class LimbCheck {
  using Size = std::size_t;
  using Kind = WordMachine::Kind;

 public:
  LimbCheck(const WordSteps& steps, const Tree& tree, Word64 seed)
      : steps_(steps), tree_(tree), p_(tree.modulus.wide.q), machine_(steps.method, p_), random_(seed) {}

  // Each of these returns the first fault.

  /// Needs a tree for the steps' lanes.
  Message transforms_and_digits() {
    check_transforms();
    for (Size count = 1; count <= max_word_terms; ++count, arrays_.clear()) check_accumulation(count);
    return fault_;
  }

  Message sums(const std::vector<Huge>& term_bounds) {
    for (Size count = 1; count <= max_word_terms; ++count, arrays_.clear()) {
      for (const Huge bound : term_bounds) check_combination(count, bound);
      check_dot(count);
    }
    return fault_;
  }

 private:
  /// Both operands of a product go to the domain, one as residues and one as signed integers.
  void check_transforms() {
    const Size n = tree_.length();
    Residues table(tree_.table_lanes());
    steps_.fill(tree_, table.data());
    const Residues &a = input(n, p_), &b = input(n, p_);
    Residues &integers = output(n), &image = output(n), &left = output(n), &right = output(n);
    const Bounds within = Bounds{-Huge{p_}, p_ - 1}.meet(Bounds::of_word(64));
    for (Size i = 0; i < n; ++i) integers[i] = b[i] > p_ / 2 ? b[i] - p_ : b[i];
    machine_.assume(integers, {Kind::integer, within});

    steps_.to_image(tree_, table.data(), image.data(), a.data());
    any_image_ = machine_.found_in(image);
    steps_.leave(tree_, left.data(), image.data());
    steps_.centered_to_image(tree_, table.data(), image.data(),
                             reinterpret_cast<const Int*>(integers.data()));
    any_image_.range = any_image_.range.join(machine_.found_in(image).range);
    steps_.leave(tree_, right.data(), image.data());
    machine_.expect_residues(left);
    machine_.expect_residues(right);

    Residues expected = PlainProducts(p_, n)(a, b);
    for (Size i = 0; i < n; ++i) {
      left[i] = plain_multiply_add(left[i], right[i], 0, p_);
      expected[i] = plain_multiply_add(expected[n + i], p_ - 1, expected[i], p_);
    }
    expected.resize(n);
    Residues& product = output(n);
    steps_.inverse(tree_, table.data(), product.data(), image.data(), left.data(), wide::inverse_mod(n, p_));
    compare("a transform", product, expected);
  }

  void check_combination(Size count, Huge bound) {
    const Residues& addend = input(length(), p_);
    Residues& out = output(length());
    Residues expected = addend;
    std::vector<ScaledWords> terms(count);
    for (ScaledWords& term : terms) {
      term = {input(length(), bound).data(), random_.below(p_), static_cast<Word64>(bound)};
      for (Size i = 0; i < length(); ++i)
        expected[i] = plain_multiply_add(term.words[i], term.weight, expected[i], p_);
    }
    steps_.combine(tree_.modulus, {out.data(), terms, addend.data(), length()});
    compare("a sum of multiples", out, expected);
  }

  void check_dot(Size count) {
    const Residues& addend = input(length(), p_);
    Residues& out = output(length());
    Residues expected = addend;
    std::vector<WordFactors> terms(count);
    for (WordFactors& term : terms) {
      term = {input(length(), p_).data(), input(length(), p_).data()};
      add_products(expected, term.a, term.b);
    }
    steps_.dot(tree_.modulus, {out.data(), terms, addend.data(), length()});
    compare("a sum of products", out, expected);
  }

  /// Takes one square of vectors, since all are treated alike.
  void check_accumulation(Size count) {
    Tree square = tree_;
    square.layers = 2 * floor_log2(tree_.lanes);
    const Size n = square.length();
    Residues &first = output(n), &second = output(n), &in_order = output(n);
    Residues expected[] = {Residues(n), Residues(n)};
    for (Size index = 0; index < count; ++index) {
      const Residues& image = input(n, p_);
      machine_.assume(image, any_image_);
      const ImageTerm term{.image = image.data(),
                           .sums = 2,
                           .factors = {input(n, p_).data(), input(n, p_).data()},
                           .totals = {first.data(), second.data()},
                           .index = index,
                           .count = count};
      steps_.accumulate(square, term);
      steps_.leave(square, in_order.data(), image.data());
      for (Size k = 0; k < term.sums; ++k) add_products(expected[k], in_order.data(), term.factors[k]);
    }
    compare("a sum of digits", first, expected[0]);
    compare("a sum of digits", second, expected[1]);
  }

  void compare(const char* what, const Residues& got, const Residues& expected) {
    if (!fault_.empty()) return;
    machine_.expect_residues(got);
    if (const char* const cause = machine_.facts.broken) {
      fault_ = say("overflow: ", what, " mod ", p_, ": ", cause);
    } else if (got != expected) {
      fault_ = say("product: ", what, " mod ", p_, " is wrong");
    }
  }

  void add_products(Residues& sum, const Word64* a, const Word64* b) const {
    for (Size i = 0; i < sum.size(); ++i) sum[i] = plain_multiply_add(a[i], b[i], sum[i], p_);
  }

  /// The most words that a sum takes in one round.
  Size length() const { return 4 * static_cast<Size>(steps_.method.lanes); }

  Residues& output(Size size) {
    machine_.assume(arrays_.emplace_back(size), {});
    return arrays_.back();
  }

  /// Returns random words, which stand for any below the bound.
  Residues& input(Size size, Huge bound) {
    Residues& words = arrays_.emplace_back(size);
    for (Word64& x : words) x = random_.below(bound);
    machine_.assume(words, {Kind::integer, {0, bound - 1}});
    return words;
  }

  WordSteps steps_;
  Tree tree_;
  Word64 p_;
  WordMachine machine_;
  RandomWords random_;
  std::list<Residues> arrays_;
  WordMachine::Known any_image_;  ///< Covers what a forward transform leaves.
  Message fault_{};
};

/// A short transform takes fewer lanes than the sums do, so each has a method of its own.
inline Message check_limb_loops(const Limbs& limbs, std::size_t place, Word64 seed) {
  const Limb& limb = limbs[place];
  const auto under = [&](const LoopedMethod& method) {
    return LimbCheck(checked_word_steps(method), limb.transform.tree(), seed);
  };
  const Message cause = under(limb.transform.method()).transforms_and_digits();
  return !cause.empty() ? cause : under(limb.modulus.method()).sums(term_bounds(limbs));
}

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
