// What a building block is: a map from one ring to several smaller ones, with a way back.
#pragma once

#include <polymul/codelet/recorder.hpp>
#include <polymul/fft/shape.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A block's template arguments, such as a radix. Those that it does not use are 0.
struct Arguments {
  int first;
  int second;
  int third;
};

/// What one application of a block costs, before any reductions.
struct Work {
  int sums = 0;      ///< Additions and subtractions.
  int products = 0;  ///< Modular products by a constant, other than a radix's twiddles.
  int terms = 0;     ///< Products that are summed in broad lanes,
  int totals = 0;    ///< and how many such sums there are.
};

/// Where the planner may put a block by itself. `plan/catalog.hpp` lists those that it does.
enum class Category : std::uint8_t {
  cyclotomic,  ///< First, to split Φ_m(x^k) into binomials.
  radix,       ///< To split each x^m - w into as many smaller ones as its size.
  matrix,      ///< To turn a product into a Toeplitz matrix.
  bilinear,    ///< To turn a product into more products than it has parts, with no root of unity.
  chunks,      ///< To split each x^m ± 1 into twice its size of smaller x^m + 1, by shifts.
  stride,      ///< To let a bilinear step of its size split x^m ± 1.
  twist,       ///< To make each x^m - w cyclic.
  trinomial,   ///< To split x^m ± 1, or a trinomial, into two trinomials.
};

/// One way to use such a block.
struct Offer {
  Arguments arguments{};
  /// The most times that a plan should take it. A cyclotomic step with 0 is only for an f that asks for it.
  int repeats = max_steps;
  int index = 0;            ///< The m of a cyclotomic step.
  int points = 0;           ///< The products that a step makes, if they are more than its parts,
  int lost_bits = 0;        ///< and the bits that it loses mod a power of two.
  int parts = 0;            ///< What it divides the degree by, if that is not its `divisor`.
  bool transposes = false;  ///< True if its mapping strides, and so takes every vector apart.
};

/// How a block moves data. It cuts a piece into `parts` runs of equal length, takes one value from the same
/// place in each, and gives `outputs` values to each of `pieces` new pieces. A side of width 2 has twice the
/// runs.
struct Geometry {
  int parts;
  int pieces;
  int outputs = 1;
};

/// How a step is carried out.
enum class Method : std::uint8_t {
  values,       ///< By the block's `forward` and `inverse`.
  mapping,      ///< By its `mapping`, as a pass of its own.
  permutation,  ///< By its `mapping`, which only permutes, in the addresses of the next pass.
  none,         ///< The data stays as it is, and only its meaning changes.
};

/// What a block makes of a shape.
struct Split {
  Message refusal{};  ///< The condition that is missing, if the block does not apply.
  Shape piece;
  Geometry geometry;
  Roots twiddle{};  ///< A unit of each old piece, whose powers the block multiplies by.
  Int gain = 1;     ///< The factor that going forward and back leaves on a product.
  Method method = Method::values;
  /// If not 0, a mapping moves only whole runs of so many coefficients, from and to multiples of that. Short
  /// pieces then have it in their code, with its shifts in the addresses and its signs in the sums.
  int grain = 0;
  int links = 1;  ///< The factor by which that adds to the values that depend on each other.
};

/// Such a step shares its pass with no other.
inline constexpr int links_all = 1 << 10;

/// The most values that one application of a block reads or writes.
inline constexpr int max_site = 128;

/// One application of a block: the values that it reads and writes, and its constants.
class Site {
 public:
  constexpr Site(Recorder& to, const Shape& whole, const Family& twiddles, Arguments chosen, Side which)
      : recorder(to), shape(whole), arguments(chosen), side(which), family_(twiddles) {}

  Recorder& recorder;
  const Shape& shape;
  const Arguments arguments;
  const Side side;
  int row = 0;  ///< Which of the codelet's old pieces this is.
  Value in[max_site]{};
  Value out[max_site]{};

  /// Returns this piece's twiddle, raised to the power k.
  constexpr Constant twiddle(int k = 1) {
    if (k == 0) return known(1);
    Source& source = sources_[k < 0 ? 1 : 0];
    if (!is_current(source)) {
      Family family = family_;
      if (k < 0) family.roots = family_.roots.power(-1, family_.group.order);
      source = {resolve(family, family.roots.uniform()), row + 1};
    }
    const int power = k < 0 ? -k : k;
    if (source.constant.tabled) return {1, true, source.constant.family, row, power};
    return known(power_mod(source.constant.scale, power, shape.z.q));
  }

  /// Returns this piece's entry in a list that has one for each trinomial of the shape. `list` numbers the
  /// list.
  constexpr Constant per_trinomial(int list, const Int* values) {
    Source& source = sources_[2 + list];
    if (!is_current(source)) {
      Family family = family_;
      family.roots = {0, {}, family_.roots.depth};
      family.listed = 1 << shape.trinomials.levels;
      for (int i = 0; i < shape.trinomials.levels; ++i)
        family.roots.step[family.roots.depth - 1 - i] = 1 << i;
      bool uniform = true;
      for (int i = 0; i < family.listed; ++i) {
        family.list[i] = values[i];
        uniform = uniform && values[i] == values[0];
      }
      source = {resolve(family, uniform), row + 1};
    }
    source.constant.row = row;
    return source.constant;
  }

  /// True if `per_trinomial` has seen every list for this row, and will not read its argument.
  constexpr bool has_trinomial_constants() const {
    for (int list = 2; list < 8; ++list) {
      if (!is_current(sources_[list])) return false;
    }
    return true;
  }

  /// Returns the principal r-th root of unity, raised to the power k.
  constexpr Int unity(int r, int k = 1) const { return shape.group.power(shape.group.order / r * k); }

 private:
  struct Source {
    Constant constant;
    int row;  ///< One more than the row that a known constant is for.
  };

  constexpr bool is_current(const Source& source) const {
    return source.row == row + 1 || source.constant.tabled;
  }

  /// Where no loop or lane changes the piece, a constant is known now, and 0 and ±1 cost nothing.
  constexpr Constant resolve(const Family& family, bool uniform) {
    if (uniform || (family.across == 1 && (recorder.e.iterations() == 1 || family.repeats())))
      return known(family.at(row));
    return {1, true, recorder.e.add_family(family), row, 1};
  }

  const Family& family_;
  Source sources_[8]{};  ///< The twiddle, its inverse, and six lists for trinomials.
};

/// What a plan must start from, if a block is its first step.
enum class Opening : std::uint8_t {
  modulus,    ///< f, or a longer polynomial modulus.
  embedding,  ///< Room for the whole product, under a modulus that the block chooses, unless f is that.
  product,    ///< The operands, padded, and no modulus.
  matrix,     ///< f's multiplication matrix, padded.
};

struct Step;
using Steps = List<Step, max_steps>;

/// The members that a block may leave out.
struct BlockDefaults {
  static constexpr Opening opening = Opening::modulus;

  /// True if it splits x^m - w into the factors x^(m/divisor) - w', and does nothing else.
  static constexpr bool is_transform = false;

  /// What the degree must be a multiple of, so that the planner can choose a length.
  static constexpr int divisor(Arguments a) { return a.first; }

  /// Appends the steps that must follow it.
  static constexpr void push_rest(Steps& /*steps*/, Arguments /*a*/) {}

  /// A block has either these two, or a mapping, as its `Method` says.
  static constexpr void forward(Site& /*site*/) {}
  static constexpr void inverse(Site& /*site*/) {}
  static constexpr Mapping mapping(const Shape& /*shape*/, Arguments /*a*/, Side /*side*/) { return {}; }
};

struct Block {
  const char* name;
  Opening opening;
  bool is_transform;
  int (*divisor)(Arguments a);
  Split (*split)(const Shape& shape, Arguments a);
  void (*forward)(Site& site);
  void (*inverse)(Site& site);
  Mapping (*mapping)(const Shape& shape, Arguments a, Side side);
};

template <class B>
inline constexpr Block block_of = {B::name,  B::opening, B::is_transform, B::divisor,
                                   B::split, B::forward, B::inverse,      B::mapping};

struct Step {
  const Block* block;
  Arguments arguments;

  /// Returns the step as a user spells it.
  constexpr Message name() const {
    const auto [a, b, c] = arguments;
    if (a == 0) return say(block->name);
    if (b == 0) return say(block->name, "<", a, ">");
    return c == 0 ? say(block->name, "<", a, ", ", b, ">") : say(block->name, "<", a, ", ", b, ", ", c, ">");
  }
};

constexpr Split refuse(const Message& cause) { return {cause, {}, {}}; }

template <class... Parts>
constexpr Split refuse(const char* first, const Parts&... parts) {
  return refuse(say(first, parts...));
}

/// Returns "st", "nd", "rd" or "th".
constexpr const char* ordinal(Int n) {
  if (n % 100 / 10 == 1) return "th";
  return n % 10 == 1 ? "st" : n % 10 == 2 ? "nd" : n % 10 == 3 ? "rd" : "th";
}

constexpr Message needs_unity(const Shape& shape, int r) {
  if (shape.group.order % r == 0 && smooth_part(r) == r) return {};
  if (smooth_part(r) != r) return say("needs a size whose prime factors are at most 41");
  if ((shape.z.q - 1) % r != 0) {
    return say("needs a ", r, ordinal(r), " root of unity, and ", r,
               " does not divide q - 1 = ", shape.z.q - 1);
  }
  return say("needs a principal ", r, ordinal(r), " root of unity, and there is none mod ", shape.z.q);
}

constexpr Message needs_multiple(const Shape& shape, int r) {
  if (r > 0 && shape.degree % r == 0) return {};
  return say("needs a degree that ", r, " divides, and the pieces have degree ", shape.degree);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
