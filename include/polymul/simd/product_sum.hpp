// Sums of products of secrets, added in double width and reduced once, by Montgomery's method.
#pragma once

#include <polymul/simd/recorder.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// Returns the largest Σ|a·b| whose reduction still fits a lane.
constexpr Int wide_limit(Zq z) { return (two_to(z.bits - 1) - z.q / 2 - 2) * two_to(z.bits); }

/// Returns the factor that a `ProductSum` leaves on its result: 1/R, or 1 where lanes wrap.
constexpr Int product_stray(Zq z) { return z.wraps() ? 1 : inverse_mod(two_to(z.bits), z.q); }

class ProductSum {
 public:
  /// Adds a·b, lane by lane.
  constexpr void add(Recorder& r, Value a, Value b) {
    if (a.is_zero() || b.is_zero()) return;
    if (r.z.wraps()) {
      const Word x = r.word(a);
      done_ = done_ + r.value(r.e.mul_low(x, r.word(b)));
      return;
    }
    make_room(r, a, b, 1, 0);
    const Word x = r.word(a), y = r.word(b);
    const Int bound = r.e.range(x).magnitude() * r.e.range(y).magnitude();
    bound_[0] += bound;
    bound_[1] += bound;
    if (waiting_[0].id == 0 && (r.e.machine.wide == WideProduct::pairs || wide_[0].id == 0)) {
      waiting_[0] = x, waiting_[1] = y;
    } else {
      widen(r.e, x, y);
    }
  }

  /// Adds a[2i]·b[2i] + a[2i + 1]·b[2i + 1] to lane 2i + `parity`. Needs `dot_pairs`, odd q, and no `add`.
  constexpr void add_pairs(Recorder& r, int parity, Value a, Value b) {
    if (a.is_zero() || b.is_zero()) return;
    interleaved_ = true;
    make_room(r, a, b, 2, parity);
    bound_[parity] += 2 * r.range(a).magnitude() * r.range(b).magnitude();
    const Word x = r.word(a);
    accumulate(r.e, parity, r.e.apply(Primitive::dot_pairs, x, r.word(b), r.e.any));
  }

  /// Returns the sum, times `product_stray`.
  constexpr Value finish(Recorder& r) {
    flush(r);
    return done_;
  }

 private:
  constexpr void make_room(Recorder& r, Value a, Value b, int count, int parity) {
    const Int limit = wide_limit(r.z);
    while (r.range(a).magnitude() * r.range(b).magnitude() > limit / count) {
      if (!r.reduce(r.range(a).magnitude() > r.range(b).magnitude() ? a : b))
        fail("a product cannot be kept within two lanes");
    }
    if (count * r.range(a).magnitude() * r.range(b).magnitude() > limit - bound_[parity]) flush(r);
  }

  constexpr void accumulate(Emitter& e, int half, Word product) {
    wide_[half] = wide_[half].id == 0 ? product : e.apply(Primitive::add_wide, wide_[half], product, e.any);
  }

  /// Adds x·y and the waiting product, if any, to the wide sums.
  constexpr void widen(Emitter& e, Word x, Word y) {
    const Word u = waiting_[0], v = waiting_[1];
    waiting_[0] = {};
    if (e.machine.wide != WideProduct::pairs) {
      if (u.id != 0) widen_one(e, u, v);
      if (x.id != 0) widen_one(e, x, y);
      return;
    }
    if (x.id == 0) x = y = e.literal(0);
    for (int half = 0; half < 2; ++half) {
      const Primitive zip = half == 0 ? Primitive::zip_low : Primitive::zip_high;
      const Word left = e.shuffle(zip, u, x);
      accumulate(e, half, e.apply(Primitive::dot_pairs, left, e.shuffle(zip, v, y), e.any));
    }
  }

  constexpr void widen_one(Emitter& e, Word x, Word y) {
    accumulate(e, 0, e.apply(Primitive::mul_wide, x, y, e.any));
    if (e.machine.wide == WideProduct::scalar) return;
    const Word odd = e.shuffle(Primitive::odd_lanes, x, x, 1);
    accumulate(e, 1, e.apply(Primitive::mul_wide, odd, e.shuffle(Primitive::odd_lanes, y, y, 1), e.any));
  }

  /// Reduces the wide sums into `done_`.
  constexpr void flush(Recorder& r) {
    if (waiting_[0].id == 0 && wide_[0].id == 0 && wide_[1].id == 0) return;
    Emitter& e = r.e;
    const Int magnitude = (larger(bound_[0], bound_[1]) + r.z.q * two_to(r.z.bits - 1)) >> r.z.bits;
    const Value sum = r.value(e.assume(montgomery(e, r.z), symmetric(magnitude)));
    wide_[0] = wide_[1] = waiting_[0] = {};
    bound_[0] = bound_[1] = 0;
    done_ = done_ + sum;
  }

  constexpr Word half(Emitter& e, int index) const {
    return wide_[index].id == 0 ? e.literal(0) : wide_[index];
  }

  constexpr Word montgomery(Emitter& e, Zq z) {
    const Word q = e.literal(z.q), inverse = e.literal(Montgomery::inverse_of_modulus(z));
    const WideProduct style = e.machine.wide;
    Word low{}, high{};
    if (style == WideProduct::pairs && wide_[0].id == 0 && !interleaved_) {
      low = e.mul_low(waiting_[0], waiting_[1]);
      high = e.mul_high(waiting_[0], waiting_[1]);
    } else {
      if (waiting_[0].id != 0) widen(e, {}, {});
      if (style == WideProduct::even_odd) {
        for (Word& w : wide_)
          w = e.sub(w,
                    e.apply(Primitive::mul_wide, e.apply(Primitive::mul_wide, w, inverse, e.any), q, e.any));
        return e.shuffle(Primitive::odd_lanes, wide_[0], wide_[1]);
      }
      const Word first = half(e, 0), second = style == WideProduct::scalar ? first : half(e, 1);
      if (style == WideProduct::scalar || interleaved_) {
        low = e.shuffle(Primitive::even_lanes, first, second);
        high = e.shuffle(Primitive::odd_lanes, first, second);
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
  Word wide_[2]{};
  Word waiting_[2]{};  ///< A product kept back, to share a primitive with the next or to stay narrow.
  Int bound_[2]{};
  bool interleaved_ = false;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
