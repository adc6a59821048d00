// Records the way from the channels' results to a stored polynomial: the Chinese remainder theorem, and then
// reduction mod a sparse f.
#pragma once

#include <polymul/plan/primes.hpp>
#include <polymul/plan/usage.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// False if the inverse transform writes the stored polynomial itself.
constexpr bool needs_finish(const Plan& plan) { return plan.switched || plan.ending != Ending::none; }

/// The most vectors that an iteration takes.
constexpr int finish_unroll(const Machine& m) {
  return m.fuses() ? smaller(storage_multiple / m.lanes, 8) : m.registers > 0 ? 4 : 1;
}

/// The room for one channel's result. Unaligned loads may run an iteration past its end.
constexpr int result_bytes(const Plan& plan) {
  const Machine& m = plan.machine;
  const int written = round_up(plan.start.degree, m.lanes) * width_of(plan.start.form, Side::result);
  const int overrun = m.lanes * finish_unroll(m) + (plan.ending == Ending::cycle ? 1 : 0);
  return round_up((written + overrun) * m.lane_bytes(), m.alignment());
}

/// The room for the high part of a product, between zeros.
constexpr int fold_bytes(const Plan& plan) {
  const Quotient& ring = plan.job.ring;
  return plan.ending == Ending::fold
             ? (2 * padded(ring.top_exponent()) + padded(ring.degree) + storage_multiple) *
                   plan.machine.lane_bytes()
             : 0;
}

/// How many coefficients `Finish` stores.
constexpr int finished_length(const Plan& plan) {
  return plan.ending == Ending::divide ? 2 * plan.job.ring.degree - 1 : plan.job.ring.degree;
}

/// Argument 0 gets the polynomial. Argument 1 has the results, `result_bytes` apart, and is overwritten.
/// Argument 2 has `fold_bytes`.
class Finish {
 public:
  constexpr Finish(Routine& routine, const Plan& plan, const Output& output = {})
      : routine_(routine),
        plan_(plan),
        ring_(plan.job.ring),
        m_(plan.machine),
        policy_(best_policy(m_, ring_.q)),
        output_(output) {
    routine.machine = m_;
  }

  /// `ranges` holds each channel's result, which is a sum of at most `count` products.
  constexpr void record(const Range* ranges, int count) {
    const int n = ring_.degree;
    int length = plan_.start.embedded ? 2 * n - 1 : n;
    const bool cycles = plan_.ending == Ending::cycle,
               folds = cycles || (plan_.ending == Ending::fold && n > 1);
    routine_.output = ranges[0];
    const bool exact =
        !plan_.switched || (plan_.channels.size == 1 && ranges[0].magnitude() <= last_digit_limit(count));
    if (!exact || !folds) combine(ranges, count, length, !folds);
    while (folds && length > n) length = cycles ? cycle(length) : fold(length);
    const int bytes = coefficient_bytes(ring_.q);
    routine_.clear(0, finished_length(plan_) * bytes, padded(finished_length(plan_)) * bytes);
  }

 private:
  /// The last digit is the true integer if it is within this.
  constexpr Int last_digit_limit(int count) const {
    Primes primes{};
    for (const Channel& channel : plan_.channels) primes.push(channel.q);
    return primes.back() - 1 - last_digit_bound(product_bound(plan_.job, plan_.start), count, primes);
  }

  /// Returns how many vectors an iteration takes, to cover `length` coefficients where `written` may be read.
  constexpr int unrolled(int length, int written) const {
    int each = plan_.channels.size > 2 ? 1 : finish_unroll(m_);
    while (each > 1 && round_up(length, each * m_.lanes) > smaller(written, padded(length))) each /= 2;
    return each;
  }

  constexpr int add_output(Emitter& e, bool last, int each) const {
    return e.add_stream(
        {last ? 0 : 1, 0, each * m_.lanes * (last ? coefficient_bytes(ring_.q) : m_.lane_bytes()), 0});
  }

  constexpr Range store(Recorder& r, int stream, int vector, Value v, bool last) const {
    const Element element = last ? element_of(coefficient_bytes(ring_.q), output_.centered) : m_.lane();
    if (last) v = v * static_cast<Int>(output_.factor);
    const Word word = last ? r.reducer.result(r.word(v), output_.centered) : r.word(v);
    r.e.store({stream, vector * m_.lanes * bytes_of(element)}, element, word);
    return r.e.range(word);
  }

  /// Garner's mixed-radix form, x = v0 + p0·v1 + p0·p1·v2 + …, summed mod q. Only the last digit must be the
  /// true integer: any choice of the others is made up for by it.
  constexpr void combine(const Range* ranges, int count, int length, bool last) {
    const int each = unrolled(length, plan_.start.degree * width_of(plan_.start.form, Side::result));
    Emitter e(routine_, divide_up(length, each * m_.lanes), 1);
    Recorder mod_q(e, ring_.q, policy_);
    const int in = e.add_stream({1, 0, each * m_.vector_bytes(), 0}), out = add_output(e, last, each);
    const int channels = plan_.channels.size;
    const Int limit = plan_.switched ? last_digit_limit(count) : 0;
    const Buffer<Word> digits(Int{each} * channels);
    for (int i = 0; i < channels; ++i) {
      const Channel& channel = plan_.channels[i];
      Recorder mod_p(e, channel.q, channel.policy);
      for (int v = 0; v < each; ++v) {
        Word* const digit = digits.data + Int{v} * channels;
        digit[i] = e.load({in, i * result_bytes(plan_) + v * m_.vector_bytes()}, m_.lane(), ranges[i]);
        if (!plan_.switched) continue;
        Value x = mod_p.value(digit[i]);
        for (int j = 0; j < i; ++j)
          x = (x - mod_p.value(digit[j])) * inverse_mod(plan_.channels[j].q, channel.q);
        digit[i] = mod_p.within(x, i + 1 == channels ? limit : channel.q);
      }
    }
    for (int v = 0; v < each; ++v) {
      Value sum{};
      Int radix = 1;
      for (int i = 0; i < channels; ++i) {
        sum = sum + mod_q.value(digits.data[Int{v} * channels + i]) * radix;
        radix = radix * plan_.channels.items[i].q % ring_.q;
      }
      routine_.output = store(mod_q, out, v, sum, last);
    }
    e.finish();
  }

  /// Replaces x^n·h by h times f's lower terms, and returns the new length.
  constexpr int fold(int length) {
    const int n = ring_.degree, high = length - n, margin = padded(ring_.top_exponent()),
              lane = m_.lane_bytes();
    const int next = larger(n, high + ring_.top_exponent()), each = unrolled(next, length);
    const int vectors = round_up(divide_up(next, m_.lanes), each), bytes = m_.vector_bytes();
    const bool last = next == n;
    const Range range = routine_.output | Range{0, 0};
    Stream shifted{1, n * lane, each * bytes, 0};
    if (margin == 0) {
      routine_.clear(1, length * lane, (n + vectors * m_.lanes) * lane);
    } else {
      shifted = {2, margin * lane, each * bytes, 0};
      copy_high(high, margin * lane);
      routine_.clear(2, 0, margin * lane);
      routine_.clear(2, (margin + high) * lane, (margin + vectors * m_.lanes) * lane);
      if (!last) routine_.clear(1, n * lane, vectors * m_.vector_bytes());
    }
    Emitter e(routine_, vectors / each, 1);
    Recorder r(e, ring_.q, policy_);
    const int low = e.add_stream({1, 0, each * bytes, 0}), in = e.add_stream(shifted),
              out = add_output(e, last, each);
    for (int v = 0; v < each; ++v) {
      Value sum = r.value(e.load({low, v * bytes}, m_.lane(), range));
      for (int t = 0; t < ring_.term_count; ++t) {
        sum = sum + r.value(e.load({in, v * bytes - ring_.terms[t].exponent * lane}, m_.lane(), range)) *
                        ring_.terms[t].coefficient;
      }
      routine_.output = store(r, out, v, sum, last);
    }
    e.finish();
    return next;
  }

  /// Coefficient k is c[k] + c[k + n + 1] - c[n].
  constexpr int cycle(int length) {
    const int n = ring_.degree, lane = m_.lane_bytes(), each = unrolled(n, length), bytes = m_.vector_bytes();
    const int vectors = round_up(divide_up(n, m_.lanes), each);
    const Range range = routine_.output | Range{0, 0};
    routine_.clear(1, length * lane, (n + 1 + vectors * m_.lanes) * lane);
    Emitter e(routine_, vectors / each, 1);
    Recorder r(e, ring_.q, policy_);
    const int in = e.add_stream({1, 0, each * bytes, 0}), out = add_output(e, true, each);
    const Word top = e.broadcast(e.add_stream({1, n * lane, 0, 0}), 0, range);
    const Value common = r.value(m_.broadcast_width == 2 ? e.shuffle(Primitive::even_lanes, top, top) : top);
    for (int v = 0; v < each; ++v) {
      const Value low = r.value(e.load({in, v * bytes}, m_.lane(), range));
      const Value high = r.value(e.load({in, v * bytes + (n + 1) * lane}, m_.lane(), range));
      routine_.output = store(r, out, v, low + high - common, true);
    }
    e.finish();
    return n;
  }

  constexpr void copy_high(int length, int to) {
    const int each = unrolled(length, padded(length)), bytes = m_.vector_bytes();
    Emitter e(routine_, divide_up(length, each * m_.lanes), 1);
    const int in = e.add_stream({1, ring_.degree * m_.lane_bytes(), each * bytes, 0}),
              out = e.add_stream({2, to, each * bytes, 0});
    for (int v = 0; v < each; ++v)
      e.store({out, v * bytes}, m_.lane(), e.load({in, v * bytes}, m_.lane(), e.any));
    e.finish();
  }

  Routine& routine_;
  const Plan& plan_;
  const Quotient& ring_;
  const Machine& m_;
  Policy policy_;
  Output output_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
