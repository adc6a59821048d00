// Every primitive, in every variant, that a back end may be asked for. `primitives.hpp` compares each with
// the interpreter's, and every plan that the tests interpret must keep to them.
#pragma once

#include <algorithm>
#include <initializer_list>

#include <polymul/codelet/routine.hpp>
#include <polymul/support/text.hpp>

namespace primitives {

namespace engine = polymul::detail;
using engine::Int;
using engine::Machine;
using engine::Primitive;

struct Form {
  Primitive kind;
  int variant;
  int shift;

  friend constexpr bool operator==(const Form&, const Form&) = default;
};

class Forms {
 public:
  constexpr explicit Forms(const Machine& m) : m_(m) {
    add_moves();
    add_arithmetic();
    add_shuffles();
    add_wide_arithmetic();
  }

  engine::List<Form, 400> all{};

  /// Names the first operation of a routine whose form is not listed, or returns an empty message.
  engine::Message first_missing(const engine::Routine& routine) const {
    for (const engine::Op& op : routine.ops) {
      // A seek's variant is only a factor of the index.
      const Form form{op.kind, op.kind == seek ? 0 : op.variant,
                      op.kind == shift_left || op.kind == shift_right ? static_cast<int>(op.immediate) : 0};
      if (std::find(all.begin(), all.end(), form) == all.end()) {
        return engine::say("primitive ", static_cast<int>(op.kind), " with variant ", op.variant, " in ",
                           m_.bits, " bits on ", m_.name, " is never compared with the interpreter's");
      }
    }
    return {};
  }

 private:
  using enum Primitive;

  constexpr void list(Primitive kind, std::initializer_list<int> variants = {0}) {
    for (const int variant : variants) all.push({kind, variant, 0});
  }

  constexpr void list_product(Primitive kind, int variant) {
    list(kind, {variant});
    for (int l = 0; m_.has(lane) && l < m_.lanes; ++l) list(kind, {variant | engine::form::by_lane | l});
  }

  constexpr void list_wide_product(Primitive kind, int variant) {
    list_product(kind, variant);
    if ((m_.fuses() && m_.scalar_registers == 0) || m_.adds_pairs)
      list_product(kind, variant | engine::form::adds);
  }

  constexpr void add_moves() {
    using engine::Element;
    const int own = static_cast<int>(m_.lane());
    for (int element = 0; element <= own + 1; ++element) list(load, {element});
    if (m_.folds_loads) list(load, {own | engine::form::kept});
    list(store, {own, own + 1});
    if (m_.bits == 32) list(store, {static_cast<int>(Element::u16)});
    list(seek);
    for (int broad = 0; broad <= (m_.has(mul_low_broad) ? 1 : 0); ++broad) {
      list(broadcast, {broad});
      if (!m_.pools_literals) list(literal, {broad});
    }
    if (m_.registers > 0) list(spill), list(unspill);
    if (m_.fuses() && m_.lanes == 1 && m_.bits == 32) list(spill, {1}), list(unspill, {1});
  }

  constexpr void add_arithmetic() {
    namespace form = engine::form;
    for (const Primitive kind : {add, sub, mul_high}) list(kind, {0, 1});
    for (const Primitive kind : {bit_and, min_unsigned, greater}) list(kind);
    for (const Primitive kind : {add, sub, greater}) {
      if (m_.fuses() && m_.lanes == 1) list(kind, {form::exact});
    }
    list_product(mul_low, 0);
    if (m_.scalar_registers > 0) {
      for (const Primitive kind : {add, sub, mul_round}) list(kind, {form::by_lane});
      list(mul_low, {form::by_lane, form::by_lane | form::adds, form::by_lane | form::subtracts});
      list(broadcast, {form::kept});
    } else if (m_.fuses() && m_.lanes != 2) {
      list_product(mul_low, form::adds), list_product(mul_low, form::subtracts);
    }
    list_product(mul_round, 0);
    list(mul_round, {1});
    if (m_.has(mul_nearest)) list(mul_nearest);
    for (int count = 0; count < m_.bits; ++count)
      all.push({shift_left, 0, count}), all.push({shift_right, 0, count});
    if (!m_.has(add_shifted)) return;
    for (const int sign : {0, form::subtracts, form::reversed}) {
      if (m_.bits == 16) list(add_shifted, {sign | 16});
      for (int count = 1; m_.bits == 32 && count < 32; ++count)
        list(add_shifted, {sign | count, sign | count | form::leftward});
    }
  }

  constexpr void add_shuffles() {
    using enum engine::BroadProduct;
    for (int level = 0; 1 << level < m_.lanes; ++level) list(zip_low, {level}), list(zip_high, {level});
    if (m_.broad == scalar || m_.broad == pairs || m_.broad == by_parity) list(even_lanes);
    if (m_.broad != halves) list(odd_lanes);
    if (m_.broad == even_odd) list(odd_lanes, {1});
    if (m_.broad == pairs) list(blend), list(swap_pairs);
    if (m_.broad == pairs && m_.lanes > 2 && !m_.has(unzip)) list(split_halves);
    if (m_.has(unzip)) list(unzip, {0, 1});
    if (m_.has(unzip_words)) list(unzip_words, {0, 1});
    for (int l = 0; m_.has(lane) && l < m_.lanes; ++l) list(lane, {l}), list(extract, {l});
  }

  constexpr void add_wide_arithmetic() {
    using enum engine::BroadProduct;
    namespace form = engine::form;
    if (m_.broad != none) list(add_broad);
    if (m_.broad == by_parity) list(mul_broad, {0, form::odd_a | form::odd_b});
    if (m_.broad == halves) list_wide_product(mul_half, 0), list_wide_product(mul_half, form::upper);
    if (m_.broad == pairs) list_wide_product(dot_pairs, 0);
    if (m_.broad == scalar || m_.broad == even_odd) list_wide_product(mul_broad, 0);
    if (m_.has(mul_low_broad)) list(mul_low_broad);
    if (!m_.has(mul_high_broad)) return;
    list(mul_high_broad, {0, form::odd_a});
    list_wide_product(dot_pairs, form::odd_a);
    for (const int halves_taken : {0, form::odd_a, form::odd_a | form::odd_b})
      list_wide_product(mul_broad, halves_taken);
  }

  Machine m_;
};

}  // namespace primitives
