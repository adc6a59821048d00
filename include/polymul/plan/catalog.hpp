// The blocks that the planner uses by itself. Each states its `category`, its `offers` and its `work`.
#pragma once

#include <polymul/fft/bruun.hpp>
#include <polymul/fft/schonhage.hpp>
#include <polymul/fft/striding.hpp>
#include <polymul/fft/toeplitz.hpp>
#include <polymul/fft/toom.hpp>
#include <polymul/fft/truncation.hpp>
#include <polymul/fft/twist.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// One offer of one block.
struct Move : Offer {
  const Block* block;
  Category category;
  Work (*work)(Arguments a, Form form, Side side);
  void (*push_rest)(Steps& steps, Arguments a);

  constexpr Step step() const { return {block, arguments}; }
  constexpr Geometry geometry() const { return {parts, points != 0 ? points : parts}; }
};

template <class... Blocks>
constexpr auto catalog_of() {
  List<Move, static_cast<int>(((sizeof Blocks::offers / sizeof(Offer)) + ...))> moves{};
  const auto add = [&]<class B>(B) {
    for (Offer offer : B::offers) {
      if (offer.parts == 0) offer.parts = B::divisor(offer.arguments);
      moves.push({offer, &block_of<B>, B::category, B::work, B::push_rest});
    }
  };
  (add(Blocks{}), ...);
  return moves;
}

/// Within a category, a plan takes its steps in this order. So the odd radices go first, where a cyclic ring
/// has no twiddles yet, and the bilinear step with the fewest parts goes last.
inline constexpr auto catalog =
    catalog_of<TrinomialSplit, TruncatedRader, Truncated, VectorRadix, CooleyTukey, Toeplitz, Toom,
               NussbaumerChunks, SchonhageChunks<false>, SchonhageChunks<true>, Stride, Twist, Bruun>();

/// Returns the place of the first move of a category, for a cyclotomic one with that index, or -1.
constexpr int find_move(Category category, int index = 0) {
  for (int i = 0; i < catalog.size; ++i) {
    if (catalog.items[i].category == category && catalog.items[i].index == index) return i;
  }
  return -1;
}

/// Returns the place of the last move of a category that has so many parts, or -1.
constexpr int find_size(Category category, int parts) {
  int i = catalog.size - 1;
  while (i >= 0 && (catalog.items[i].category != category || catalog.items[i].parts != parts)) --i;
  return i;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
