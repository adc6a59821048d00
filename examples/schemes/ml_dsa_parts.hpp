// How ML-DSA turns seeds into polynomials, and how it encodes hints (FIPS 204, sections 7.1 and 7.3).
#pragma once

#include <bit>

#include <polymul/operations/packing.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/schemes/ml_dsa.hpp>

#include "byte_strings.hpp"
#include "keccak.hpp"

namespace schemes::ml_dsa {

namespace pm = polymul;
using pm::ml_dsa::Hint;
using pm::ml_dsa::Ntt;
using pm::ml_dsa::Rq;
using Poly = pm::Poly<Rq>;

/// The standard's bitlen.
constexpr int bit_length(std::int64_t x) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(x)));
}

/// Algorithm 29, SampleInBall. As the standard allows, its time depends on the seed.
template <class P>
void sample_in_ball(typename P::Challenge& c, View seed) {
  keccak::Stream stream(keccak::shake(256), {seed});
  Array<8> signs, places;
  stream.read(signs);
  std::array<std::int8_t, 256> terms{};
  for (std::size_t i = 256 - P::tau, placed = 0; i < 256;) {
    stream.read(places);
    for (const std::size_t j : places) {
      if (j > i || i == 256) continue;
      terms[i++] = terms[j];
      terms[j] = static_cast<std::int8_t>(1 - 2 * (signs[placed >> 3] >> (placed & 7) & 1));
      ++placed;
    }
  }
  static_cast<void>(c.assign(terms));  // It has tau coefficients ±1.
}

/// Algorithm 33, ExpandS, up to the last step of each entry. Its time and addresses show which half-bytes it
/// rejects, and nothing of those that it keeps.
template <class P>
struct SecretSamples {
  std::array<typename P::HalfBytes, P::l + P::k> entries;
  std::array<std::size_t, P::l + P::k> filled{};

  auto expansion(View seed) {
    constexpr std::size_t block = keccak::shake(256).rate;
    return keccak::Jobs{entries.size(),
                        [=](std::size_t i) {
                          return keccak::Job{.function = keccak::shake(256),
                                             .length = P::eta / 2 * block,
                                             .first = seed,
                                             .index = i,
                                             .index_bytes = 2};
                        },
                        [this](std::size_t i, View bytes) {
                          filled[i] = pm::sample_uniform<4>(entries[i], bytes, filled[i]);
                          return filled[i] < 256 ? block : 0;
                        }};
  }
};

/// Returns the jobs of algorithm 34, ExpandMask.
template <class P>
auto sampling_mask(std::span<Poly> y, View seed, std::size_t kappa) {
  constexpr int bits = 1 + bit_length(P::gamma1 - 1);
  return keccak::Jobs{y.size(),
                      [=](std::size_t i) {
                        return keccak::Job{.function = keccak::shake(256),
                                           .length = 32 * bits,
                                           .first = seed,
                                           .index = kappa + i,
                                           .index_bytes = 2};
                      },
                      [=](std::size_t i, View bytes) {
                        pm::unpack_centered<bits, P::gamma1>(y[i], bytes);  // Any bits are a coefficient.
                        return std::size_t{0};
                      }};
}

/// Algorithm 20, HintBitPack. Needs at most `omega` ones.
inline void pack_hints(Out out, std::span<const Hint> h, std::size_t omega) {
  std::ranges::fill(out, std::uint8_t{0});
  for (std::size_t i = 0, index = 0; i < h.size(); ++i) {
    Array<32> bits;
    pm::pack<1>(bits, h[i]);
    for (std::size_t j = 0; j < bits.size(); ++j) {
      for (unsigned rest = bits[j]; rest != 0; rest &= rest - 1)
        out[index++] = static_cast<std::uint8_t>(8 * j + static_cast<std::size_t>(std::countr_zero(rest)));
    }
    out[omega + i] = static_cast<std::uint8_t>(index);
  }
}

/// Algorithm 21, HintBitUnpack, into zero hints. Each hint has one encoding, and any other is refused.
inline bool unpack_hints(std::span<Hint> h, View bytes, std::size_t omega) {
  std::size_t index = 0;
  for (std::size_t i = 0; i < h.size(); ++i) {
    const std::size_t first = index, end = bytes[omega + i];
    if (end < first || end > omega) return false;
    for (; index < end; ++index) {
      if (index > first && bytes[index - 1] >= bytes[index]) return false;
      h[i].set(bytes[index], 1);
    }
  }
  return std::ranges::all_of(bytes.subspan(index, omega - index),
                             [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace schemes::ml_dsa
