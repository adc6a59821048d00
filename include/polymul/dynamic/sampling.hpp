// The members of a DynamicRing that turn random bytes into an element. They give what those of a compiled
// ring do.
#pragma once

#include <polymul/dynamic/coefficients.hpp>
#include <polymul/simd/kernels/dispatched.hpp>
#include <polymul/sweep/samples.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

namespace set_up {

__attribute__((noinline)) inline Message find_tails(GaussianTable& tails, Int numerator, Int denominator) {
  const Message cause = deviation_refusal(numerator, denominator);
  if (cause.empty())
    tails = gaussian_tails(static_cast<std::uint32_t>(numerator), static_cast<std::uint32_t>(denominator));
  return cause;
}

/// Sets `count` to the fields of `stride` bits in so many bytes, or says why they are no candidates.
__attribute__((noinline)) inline Message count_candidates(std::size_t& count, std::size_t bytes, int bits,
                                                          int stride) {
  if (stride < bits || stride > 64) return say("a candidate takes from ", bits, " to 64 bits, not ", stride);
  count = 8 * bytes / static_cast<std::size_t>(stride);
  return unless(count * static_cast<std::size_t>(stride) == 8 * bytes,
                "the bytes must hold a whole number of candidates");
}

}  // namespace set_up

class DynamicSampling : public DynamicCoefficients {
  using Bytes = std::span<const std::uint8_t>;

 public:
  /// 0 unless eta is from 1 to 32.
  Size binomial_bytes(int eta) const {
    return eta >= 1 && eta <= max_eta ? packed_size(degree(), 2 * eta) : 0;
  }
  Size gaussian_bytes() const { return 8 * degree(); }
  Size fixed_weight_bytes() const { return 4 * degree(); }

  Result<> sample_binomial(Out out, Bytes bytes, int eta) const {
    Checks checks;
    checks.need(binomial_bytes(eta) != 0, "eta must be from 1 to ", max_eta);
    return sample(checks, out, bytes, binomial_bytes(eta), [&](Word* x) {
      unpack_words(0, x, bytes.data(), degree(), 2 * eta);
      const auto step = [eta](const auto& field) { return binomial_sample<max_eta>(field, eta); };
      sweep_count(degree(), ArrayPort(x), step, ArrayPort<const Word>(x));
    });
  }

  /// The deviation is numerator/denominator.
  Result<> sample_gaussian(Out out, Bytes bytes, std::int64_t numerator, std::int64_t denominator = 1) const {
    GaussianTable tails{};
    return sample(Checks().pass(set_up::find_tails(tails, numerator, denominator)), out, bytes,
                  gaussian_bytes(), [&](Word* x) {
                    const auto step = [&tails](const auto& word) { return gaussian_sample(word, tails); };
                    sweep_count(degree(), ArrayPort(x), step, fields_at<64>(bytes.data()));
                  });
  }

  Result<> sample_fixed_weight(Out out, Bytes bytes, Size weight) const {
    const HeapBlock keys(fixed_weight_bytes());
    Checks checks;
    checks.need(weight <= degree(), "the weight must be at most the degree")
        .need(static_cast<bool>(keys), no_memory);
    return sample(checks, out, bytes, fixed_weight_bytes(), [&](Word* x) {
      auto* const words = reinterpret_cast<std::uint32_t*>(keys.bytes());
      const auto mark = [weight](const auto& word, const auto& place) {
        return marked_for_weight(word, place, weight);
      };
      sweep_count(degree(), ArrayPort(words), mark, fields_at<32>(bytes.data()), Places());
      sort_integers(words, degree());
      sweep_count(degree(), ArrayPort(x), MarkedCoefficient(), ArrayPort<const std::uint32_t>(words));
    });
  }

  /// Keeps each candidate that is below q. A candidate has `stride` bits, of which those that hold q - 1
  /// count. The first `filled` words stay as they are; then `filled` grows, and the words past it are zero.
  Result<> sample_uniform(Out out, Size& filled, Bytes bytes, int stride) const {
    Size count = 0;
    Checks checks = elements({out});
    checks.need(filled <= degree(), "more coefficients are said to be filled than the ring's degree")
        .pass(set_up::count_candidates(count, bytes.size(), bits(), stride))
        .need(!overlap(out.data(), out.size_bytes(), bytes.data(), bytes.size()), "out overlaps the bytes");
    return checks.then([&] {
      with_scratch<block * sizeof(Word)>(Lent<0>{}, [&](Byte* scratch) {
        auto* const fields = reinterpret_cast<Word*>(scratch);
        const Word most = modulus() - 1, mask = ~Word{0} >> (64 - bits());
        for (Size at = 0; at < count && filled < degree(); at += block) {
          const Size taken = smaller(block, count - at);
          unpack_words(0, fields, bytes.data() + packed_size(at, stride), taken, stride);
          for (Size i = 0; i < taken && filled < degree(); ++i) {
            out[filled] = fields[i] & mask;
            filled += published(~less_mask(most, fields[i] & mask) & 1);
          }
        }
      });
      clear_elements(out.data() + filled, degree() - filled);
    });
  }

 protected:
  DynamicSampling() = default;

 private:
  /// `fill` writes signed integers to scratch, so the bytes may lie anywhere.
  template <class Fill>
  Result<> sample(Checks& checks, Out out, Bytes bytes, Size needed, const Fill& fill) const {
    return checks.length("out", out.size(), degree()).length("bytes", bytes.size(), needed).then([&] {
      return with_element([&](Word* x) {
        fill(x);
        reduce_integers(wide(), out.data(), x, degree());
      });
    });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
