// What a building block is: a map from one ring to several smaller ones, with a way back.
#pragma once

#include <polymul/simd/recorder.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// The three things that a plan transforms.
enum class Side : std::uint8_t { left, right, result };

/// The product that each piece of a decomposition asks for.
enum class Form : std::uint8_t {
  binomial,  ///< Mod x^degree - weight.
};

/// The pieces at one level of a decomposition.
struct Shape {
  Zq z;
  RootGroup group;
  Form form;
  int degree;
  Roots weight;
  Int scale = 1;  ///< A factor of every piece's weight that is no power of the group's generator.
};

/// How a block moves data, and roughly what one application costs. It cuts a piece's coefficients into
/// `parts` runs of equal length, takes one value from the same place in each, and gives one value to each of
/// `pieces` new pieces.
struct Geometry {
  int parts;
  int pieces;
  int sums;      ///< Additions and subtractions.
  int products;  ///< Modular products by a constant.
};

/// What a block makes of a shape.
struct Split {
  Message refusal;  ///< The condition that is missing, if the block does not apply.
  Shape piece;
  Roots twiddle;  ///< A unit of each old piece, whose powers the block multiplies by.
  Int gain;       ///< The factor that going forward and back leaves on a product.
};

/// One application of a block: the values that it reads and writes, and its constants.
class Site {
 public:
  constexpr Site(Recorder& to, const Shape& whole, const Family& twiddles, int chosen, Side which)
      : recorder(to), shape(whole), parameter(chosen), side(which), family_(twiddles) {}

  Recorder& recorder;
  const Shape& shape;
  const int parameter;
  const Side side;
  int row = 0;  ///< Which of the codelet's old pieces this is.
  Value in[256]{};
  Value out[256]{};

  /// Returns this piece's twiddle, raised to the power k.
  constexpr Constant twiddle(int k = 1) {
    int i = 0;
    while (i < powers_.size && powers_.items[i].k != k) ++i;
    if (i == powers_.size) powers_.push({k, -1, -1, 0});
    Power& power = powers_.items[i];
    if (power.family >= 0) return {1, true, power.family, row};
    if (power.row == row) return known(power.value);
    Family raised = family_;
    if (k != 1) raised.roots = family_.roots.power(k, family_.group.order);
    // Where no loop or lane changes the piece, the twiddle is known now, and ±1 costs nothing.
    if (raised.roots.uniform() || (recorder.e.iterations() == 1 && raised.across == 1)) {
      power.row = row;
      power.value = raised.at(row);
      return known(power.value);
    }
    power.family = recorder.e.add_family(raised);
    return {1, true, power.family, row};
  }

  /// Returns the principal r-th root of unity, raised to the power k.
  constexpr Int unity(int r, int k = 1) const { return shape.group.power(shape.group.order / r * k); }

 private:
  struct Power {
    int k;
    int family;
    int row;
    Int value;
  };

  const Family& family_;
  List<Power, 48> powers_{};
};

struct Block {
  const char* name;
  Geometry (*geometry)(int parameter);
  Split (*split)(const Shape& shape, int parameter);
  void (*forward)(Site& site);
  void (*inverse)(Site& site);
};

template <class B>
inline constexpr Block block_of = {B::name, B::geometry, B::split, B::forward, B::inverse};

/// A block with its parameter, such as a radix.
struct Step {
  const Block* block;
  int parameter;

  /// Compares by name: under its sanitizers, g++ cannot compare addresses at compile time.
  constexpr bool same_as(const Step& other) const {
    const char *a = block->name, *b = other.block->name;
    while (*a != 0 && *a == *b) ++a, ++b;
    return *a == *b && parameter == other.parameter;
  }
  constexpr Geometry geometry() const { return block->geometry(parameter); }
};

using Steps = List<Step, max_steps>;

template <class... Parts>
constexpr Split refuse(const Parts&... parts) {
  return {say(parts...), {}, {}, 0};
}

/// Returns "st", "nd", "rd" or "th".
constexpr const char* ordinal(Int n) {
  if (n % 100 / 10 == 1) return "th";
  return n % 10 == 1 ? "st" : n % 10 == 2 ? "nd" : n % 10 == 3 ? "rd" : "th";
}

}  // namespace polymul::detail::inline POLYMUL_ISA
