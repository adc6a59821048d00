// Sums of products of secrets, added in double width and reduced once, by Montgomery's or Plantard's method.
#pragma once

#include <polymul/codelet/recorder.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the largest Σ|a·b| whose reduction still fits a lane.
constexpr Int broad_limit(const Machine& m, Zq z) {
  if (BroadPlantard::suits(m)) return BroadPlantard::limit(m, z);
  return (two_to(z.bits - 1) - z.q / 2 - 2) * two_to(z.bits);
}

/// Returns the inverse of the factor that a `ProductSum` leaves on its result: R, -R², or 1 where lanes wrap.
constexpr Int product_radix(const Machine& m, Zq z) {
  const Int radix = two_to(z.bits) % z.q;
  return z.wraps() ? 1 : BroadPlantard::suits(m) ? residue(-radix * radix, z.q) : radix;
}

class ProductSum {
 public:
  /// Adds a·b, lane by lane.
  constexpr void add(Recorder& r, Value a, Value b) {
    if (a.is_zero() || b.is_zero()) return;
    if (r.z.wraps()) {
      done_ = done_ + r.wrapping_product(a, b);
      return;
    }
    if (r.reducer.policy.in_lane) return add_in_lane(r, a, b);
    make_room(r, a, b, 1, 0);
    const Word x = r.word(a), y = r.word(b);
    const Int bound = r.e.range(x).magnitude() * r.e.range(y).magnitude();
    bound_[0] += bound;
    bound_[1] += bound;
    const Machine& m = r.e.machine;
    // Two lanes can be multiplied where they are, and zips pay only if one side is zipped for nothing.
    if (m.broad == BroadProduct::none) {
      waiting_[0] = x, waiting_[1] = y;
      flush(r);
    } else if (m.broad != BroadProduct::pairs || (m.packed && !r.e.is_literal(y))) {
      add_one_broadly(r.e, x, y);
    } else if (waiting_[0].id == 0) {
      waiting_[0] = x, waiting_[1] = y;
    } else {
      add_two_broadly(r.e, x, y);
    }
  }

  /// Adds a[2i]·b[2i] + a[2i + 1]·b[2i + 1] to lane 2i + `parity`. Needs `dot_pairs`, and no `add`.
  constexpr void add_pairs(Recorder& r, int parity, Value a, Value b) {
    if (a.is_zero() || b.is_zero()) return;
    interleaved_ = true;
    if (!r.z.wraps()) {
      make_room(r, a, b, 2, parity);
      bound_[parity] += 2 * r.range(a).magnitude() * r.range(b).magnitude();
    }
    const Word x = r.word(a);
    add_dot(r.e, parity, x, r.word(b));
  }

  /// Returns the sum, divided by `product_radix`.
  constexpr Value finish(Recorder& r) {
    flush(r);
    return done_;
  }

 private:
  /// Needs a `product_radix` of 1. The operands leave room for a few products before their sum is reduced.
  constexpr void add_in_lane(Recorder& r, Value a, Value b) {
    const auto bound = [&] { return r.range(a).magnitude() * r.range(b).magnitude(); };
    while (bound() > r.e.any.high / 4) r.reduce(r.range(a).magnitude() > r.range(b).magnitude() ? a : b);
    const Word x = r.word(a);
    done_ = done_ + r.value(r.e.assume(r.e.mul_low(x, r.word(b)), symmetric(bound())));
  }

  constexpr void make_room(Recorder& r, Value a, Value b, int count, int parity) {
    const Int limit = broad_limit(r.e.machine, r.z);
    while (r.range(a).magnitude() * r.range(b).magnitude() > limit / count) {
      if (!r.reduce(r.range(a).magnitude() > r.range(b).magnitude() ? a : b))
        fail("a product cannot be kept within two lanes");
    }
    if (count * r.range(a).magnitude() * r.range(b).magnitude() > limit - bound_[parity]) flush(r);
  }

  constexpr void accumulate(Emitter& e, int half, Word product) {
    broad_[half] = broad_[half].id == 0 ? product : e.apply(Primitive::add_broad, broad_[half], product);
  }

  constexpr void add_dot(Emitter& e, int half, Word x, Word y) {
    if (e.machine.adds_pairs && broad_[half].id != 0) {
      broad_[half] = e.accumulate(Primitive::dot_pairs, broad_[half], x, y);
    } else {
      accumulate(e, half, e.apply(Primitive::dot_pairs, x, y));
    }
  }

  /// Adds x·y and the waiting product to the broad sums.
  constexpr void add_two_broadly(Emitter& e, Word x, Word y) {
    const Word u = waiting_[0], v = waiting_[1];
    waiting_[0] = {};
    for (int half = 0; half < 2; ++half) {
      const Primitive zip = half == 0 ? Primitive::zip_low : Primitive::zip_high;
      const Word left = e.shuffle(zip, u, x);
      add_dot(e, half, left, e.shuffle(zip, v, y));
    }
  }

  constexpr void add_one_broadly(Emitter& e, Word x, Word y) {
    const BroadProduct style = e.machine.broad;
    const Primitive kind = style == BroadProduct::halves ? Primitive::mul_half : Primitive::mul_broad;
    accumulate(e, 0, e.apply(kind, x, y));
    if (style == BroadProduct::even_odd) {
      // The odd lanes come by a shuffle or by a second load. One of each shares the work between the units.
      const Word odd = e.shuffle(Primitive::odd_lanes, e.keep(x), x, 1);
      accumulate(e, 1, e.apply(kind, odd, e.shuffle(Primitive::odd_lanes, y, y, 1)));
    } else if (style != BroadProduct::scalar) {
      accumulate(
          e, 1, e.apply(kind, x, y, style == BroadProduct::halves ? form::upper : form::odd_a | form::odd_b));
    }
  }

  /// Reduces the broad sums into `done_`.
  constexpr void flush(Recorder& r) {
    if (waiting_[0].id == 0 && broad_[0].id == 0 && broad_[1].id == 0) return;
    Emitter& e = r.e;
    Word word{};
    if (r.z.wraps()) {
      word = e.shuffle(Primitive::even_lanes, half(e, 0), half(e, 1));
    } else if (BroadPlantard::suits(e.machine)) {
      word = e.assume(plantard(e, r.z), r.z.center());
    } else {
      const Int magnitude = (larger(bound_[0], bound_[1]) + r.z.q * two_to(r.z.bits - 1)) >> r.z.bits;
      word = e.assume(montgomery(e, r.z), symmetric(magnitude));
    }
    broad_[0] = broad_[1] = waiting_[0] = {};
    bound_[0] = bound_[1] = 0;
    done_ = done_ + r.value(word);
  }

  constexpr Word half(Emitter& e, int index) const {
    return broad_[index].id == 0 ? e.literal(0) : broad_[index];
  }

  constexpr Word plantard(Emitter& e, Zq z) {
    if (waiting_[0].id != 0) add_one_broadly(e, waiting_[0], waiting_[1]);
    const Word even = BroadPlantard::reduce_broad(e, z, half(e, 0));
    const Word odd = e.machine.is_scalar() ? even : BroadPlantard::reduce_broad(e, z, half(e, 1));
    return e.shuffle(Primitive::odd_lanes, even, odd);
  }

  constexpr Word montgomery(Emitter& e, Zq z) {
    const Int inverse = Montgomery::inverse_of_modulus(z);
    const Word q = e.literal(z.q);
    switch (e.machine.broad) {
      case BroadProduct::by_parity: interleaved_ = true; [[fallthrough]];
      case BroadProduct::none:
      case BroadProduct::pairs: return from_pairs(e, q, e.literal(inverse));
      case BroadProduct::even_odd:
        for (Word& w : broad_)
          w = e.sub(w,
                    e.apply(Primitive::mul_broad, e.apply(Primitive::mul_broad, w, e.literal(inverse)), q));
        return e.shuffle(Primitive::odd_lanes, broad_[0], broad_[1]);
      case BroadProduct::halves: {
        const Word low = e.shuffle(Primitive::unzip, broad_[0], broad_[1], 0);
        add_one_broadly(e, e.mul_low(low, e.literal(-inverse)), q);
        return e.shuffle(Primitive::unzip, broad_[0], broad_[1], 1);
      }
      default: {
        const Word low = e.shuffle(Primitive::even_lanes, broad_[0], broad_[0]);
        add_one_broadly(e, e.mul_low(low, e.literal(-inverse)), q);
        return e.shuffle(Primitive::odd_lanes, broad_[0], broad_[0]);
      }
    }
  }

  constexpr Word from_pairs(Emitter& e, Word q, Word inverse) {
    Word low{}, high{};
    if (broad_[0].id == 0 && !interleaved_) {
      low = e.mul_low(waiting_[0], waiting_[1]);
      high = e.mul_high(waiting_[0], waiting_[1]);
    } else {
      if (waiting_[0].id != 0) add_two_broadly(e, e.literal(0), e.literal(0));
      const Word first = half(e, 0), second = half(e, 1);
      if (interleaved_) {
        low = e.shuffle(Primitive::even_lanes, first, second);
        high = e.shuffle(Primitive::odd_lanes, first, second);
      } else if (e.machine.has(Primitive::unzip)) {
        low = e.shuffle(Primitive::unzip, first, second, 0);
        high = e.shuffle(Primitive::unzip, first, second, 1);
      } else {
        const Word x = e.shuffle(Primitive::split_halves, first, first),
                   y = e.shuffle(Primitive::split_halves, second, second);
        const int level = floor_log2(e.machine.segment) - 1;
        low = e.shuffle(Primitive::zip_low, x, y, level);
        high = e.shuffle(Primitive::zip_high, x, y, level);
      }
    }
    return e.sub(high, e.mul_high(e.mul_low(low, inverse), q));
  }

  Value done_{};
  Word broad_[2]{};
  Word waiting_[2]{};  ///< A product kept back, to share a primitive with the next or to stay narrow.
  Int bound_[2]{};
  bool interleaved_ = false;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
