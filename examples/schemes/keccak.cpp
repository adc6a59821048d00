#include "keccak.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include <polymul/options/options.hpp>
#include <polymul/values/wipe.hpp>

#include "keccak_permutation.hpp"

namespace schemes {
namespace keccak {
namespace {

using Word = std::uint64_t;

/// Bounds the frame of a permutation on so many lanes.
constexpr std::size_t permutation_frame(std::size_t lanes) {
#ifdef __OPTIMIZE__
  return 384 + 64 * lanes * sizeof(Word);
#else
  return 4096 + 256 * lanes * sizeof(Word);
#endif
}

[[gnu::noinline]] void permute_plainly(Word* state) {
  if constexpr (sizeof(void*) == 8) {
    permute<most_lanes == 1>(state);
  } else {
    Interleaved words[state_words];
    for (std::size_t i = 0; i < state_words; ++i) words[i] = Interleaved::of(state[i]);
    permute<false>(words);
    for (std::size_t i = 0; i < state_words; ++i) state[i] = words[i].word();
  }
}

#ifdef __x86_64__
template <std::size_t Lanes>
struct Vector {
  using Type [[gnu::vector_size(8 * Lanes), gnu::may_alias]] = Word;
};

[[gnu::noinline, gnu::target("bmi,bmi2")]] void permute_with_bmi(Word* state) { permute<false>(state); }

[[gnu::noinline, gnu::target("avx2")]] void permute_four(Word* states) {
  permute<true>(reinterpret_cast<Vector<4>::Type*>(states));
}

#ifndef POLYMUL_NO_AVX512
[[gnu::noinline, gnu::target("avx512f")]] void permute_eight(Word* states) {
  permute<true>(reinterpret_cast<Vector<8>::Type*>(states));
}
#endif
#endif

void permute_one(Word* state) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) return permute_with_bmi(state);
#endif
  permute_plainly(state);
}

Word little_endian(Word x) { return std::endian::native == std::endian::little ? x : __builtin_bswap64(x); }

/// One state, whose words lie `Gap` apart, and a place in its block.
template <std::size_t Gap>
struct Sponge {
  Word* words;
  std::size_t rate, position = 0;

  /// Each moves bytes until they or the block end, and removes them from the span.
  void absorb(View& in) {
    const std::uint8_t* from = in.data();
    in = in.subspan(across(
        in.size(), [&](Word& word, std::size_t shift) { word ^= Word{*from++} << shift; },
        [&](Word& word) {
          Word x;
          std::memcpy(&x, std::exchange(from, from + 8), 8);
          word ^= little_endian(x);
        }));
  }
  void squeeze(Out& out) {
    std::uint8_t* to = out.data();
    out = out.subspan(across(
        out.size(), [&](Word word, std::size_t shift) { *to++ = static_cast<std::uint8_t>(word >> shift); },
        [&](Word word) {
          word = little_endian(word);
          std::memcpy(std::exchange(to, to + 8), &word, 8);
        }));
  }

  /// Ends the input, and with it the block. Needs room for one byte.
  void pad(std::uint8_t suffix) {
    words[(position >> 3) * Gap] ^= Word{suffix} << 8 * (position & 7);
    words[((rate >> 3) - 1) * Gap] ^= Word{1} << 63;
    position = rate;
  }

 private:
  template <class OnByte, class OnWord>
  [[gnu::always_inline]] std::size_t across(std::size_t most, const OnByte& on_byte, const OnWord& on_word) {
    Word* const all = words;
    std::size_t at = position;
    const std::size_t count = std::min(most, rate - at), end = at + count;
    position = end;
    for (; at != end && (at & 7) != 0; ++at) on_byte(all[(at >> 3) * Gap], 8 * (at & 7));
    const std::size_t whole = (end - at) >> 3;
    Word* const first = all + (at >> 3) * Gap;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < whole; ++i) on_word(first[i * Gap]);
    at += 8 * whole;
    for (; at != end; ++at) on_byte(all[(at >> 3) * Gap], 8 * (at & 7));
    return count;
  }
};

[[gnu::always_inline]] inline void next_block(Sponge<1>& sponge) {
  permute_one(sponge.words);
  sponge.position = 0;
}

void absorb_all(Sponge<1>& sponge, std::uint8_t suffix, std::initializer_list<View> inputs) {
  for (View input : inputs) {
    for (sponge.absorb(input); sponge.position == sponge.rate; sponge.absorb(input)) next_block(sponge);
  }
  sponge.pad(suffix);
}

void squeeze_all(Sponge<1>& sponge, Out out) {
  for (sponge.squeeze(out); !out.empty(); sponge.squeeze(out)) next_block(sponge);
}

/// Runs jobs on `Count` states side by side.
template <std::size_t Count>
class Lanes {
 public:
  Lanes(const AnyJobs* first, const AnyJobs* end) : next_(first), end_(end) {}

  void run(void (*permute_all)(Word*)) {
    for (;;) {
      std::size_t busy = 0, last = 0;
      for (std::size_t k = 0; k < Count; ++k) {
        if (!advance(k)) continue;
        ++busy;
        last = k;
      }
      if (busy == 0) return;
      if (busy == 1 && Count > 1) {
        permute_alone(last);
      } else {
        permute_all(states_);
      }
    }
  }

 private:
  struct Lane {
    const AnyJobs* jobs = nullptr;  ///< Null if the lane is free.
    std::size_t number = 0;
    Sponge<Count> sponge{};
    std::uint8_t suffix = 0;  ///< 0 once the input has ended.
    Array<2> index{};
    std::array<View, 3> inputs{};
    Out piece{}, unfilled{};
  };

  /// Works on a lane until it needs a permutation. Returns false if there is no job left for it.
  bool advance(std::size_t k) {
    Lane& lane = lanes_[k];
    lane.sponge.position = 0;
    while (lane.jobs != nullptr && lane.suffix == 0) {
      lane.sponge.squeeze(lane.unfilled);
      if (!lane.unfilled.empty()) return true;
      want(k, lane.jobs->take(lane.jobs->jobs, lane.number, lane.piece));
      if (lane.piece.empty()) lane.jobs = nullptr;
    }
    if (lane.jobs == nullptr && !start(k)) return false;
    for (View& input : lane.inputs) lane.sponge.absorb(input);
    if (lane.sponge.position != lane.sponge.rate) lane.sponge.pad(std::exchange(lane.suffix, 0));
    return true;
  }

  bool start(std::size_t k) {
    for (; next_ != end_ && started_ == next_->count; ++next_) started_ = 0;
    if (next_ == end_) return false;
    Lane& lane = lanes_[k];
    const Job job = next_->start(next_->jobs, started_);
    lane.jobs = next_;
    lane.number = started_++;
    lane.sponge = {states_ + k, job.function.rate};
    lane.suffix = job.function.suffix;
    lane.index = {static_cast<std::uint8_t>(job.index), static_cast<std::uint8_t>(job.index >> 8)};
    lane.inputs = {job.first, job.second, View(lane.index).first(job.index_bytes)};
    want(k, job.length);
#pragma GCC unroll 25
    for (std::size_t i = 0; i < state_words; ++i) states_[i * Count + k] = 0;
    return true;
  }

  void want(std::size_t k, std::size_t length) {
    if (length > longest_piece) polymul::detail::fail("a job of Keccak's wants too long a piece");
    lanes_[k].piece = lanes_[k].unfilled = Out(pieces_[k], length);
  }

  void permute_alone(std::size_t k) {
    Word state[state_words];
    for (std::size_t i = 0; i < state_words; ++i) state[i] = states_[i * Count + k];
    permute_one(state);
    for (std::size_t i = 0; i < state_words; ++i) states_[i * Count + k] = state[i];
  }

  alignas(8 * Count) Word states_[state_words * Count] = {};
  std::uint8_t pieces_[Count][longest_piece];
  Lane lanes_[Count];
  const AnyJobs *next_, *end_;
  std::size_t started_ = 0;
};

template <std::size_t Count>
void run_with(void (*permute_all)(Word*), std::initializer_list<AnyJobs> all) {
  polymul::wipe_stack_after<sizeof(Lanes<Count>) + 8 * state_words + permutation_frame(Count)>(
      [&] { Lanes<Count>(all.begin(), all.end()).run(permute_all); });
}

}  // namespace

void hash(Function function, Out out, std::initializer_list<View> inputs) {
  polymul::wipe_stack_after<8 * state_words + permutation_frame(1)>([&] {
    Word state[state_words] = {};
    Sponge<1> sponge{state, function.rate};
    absorb_all(sponge, function.suffix, inputs);
    squeeze_all(sponge, out);
  });
}

Stream::Stream(Function function, std::initializer_list<View> inputs)
    : rate_(function.rate), position_(rate_) {
  Sponge<1> sponge{state_, rate_};
  polymul::wipe_stack_after<permutation_frame(1)>([&] { absorb_all(sponge, function.suffix, inputs); });
}

Stream::~Stream() { polymul::wipe(state_); }

void Stream::read(Out out) {
  Sponge<1> sponge{state_, rate_, position_};
  sponge.squeeze(out);
  if (!out.empty()) polymul::wipe_stack_after<permutation_frame(1)>([&] { squeeze_all(sponge, out); });
  position_ = sponge.position;
}

std::size_t available_lanes() {
#ifndef POLYMUL_NO_AVX512
  if (polymul::simd::Avx512::available()) return 8;
#endif
  return polymul::simd::Avx2::available() ? 4 : 1;
}

void run_on([[maybe_unused]] std::size_t lanes, std::initializer_list<AnyJobs> all) {
#ifdef __x86_64__
#ifndef POLYMUL_NO_AVX512
  if (lanes == 8) return run_with<8>(permute_eight, all);
#endif
  if (lanes == 4) return run_with<4>(permute_four, all);
#endif
  run_with<1>(permute_one, all);
}

void run(std::initializer_list<AnyJobs> all) { run_on(available_lanes(), all); }

}  // namespace keccak

namespace {

void sha3(int bits, Out out, std::initializer_list<View> inputs) {
  if (8 * out.size() != static_cast<std::size_t>(bits))
    polymul::detail::fail("the output is not as long as the digest");
  keccak::hash(keccak::sha3(bits), out, inputs);
}

}  // namespace

void sha3_256(Out out, std::initializer_list<View> inputs) { sha3(256, out, inputs); }
void sha3_512(Out out, std::initializer_list<View> inputs) { sha3(512, out, inputs); }

}  // namespace schemes
