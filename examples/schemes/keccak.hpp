// SHA-3 and SHAKE (FIPS 202), for one input at a time or for many side by side. It needs no heap, and leaves
// nothing on the stack.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "spans.hpp"

namespace schemes {
namespace keccak {

struct Function {
  std::uint8_t rate;    ///< In bytes.
  std::uint8_t suffix;  ///< With the first bit of the padding.
};

constexpr Function sha3(int bits) { return {static_cast<std::uint8_t>(200 - (bits >> 2)), 0x06}; }
constexpr Function shake(int bits) { return {static_cast<std::uint8_t>(200 - (bits >> 2)), 0x1F}; }

/// Hashes the concatenation of `inputs`, which `out` may overlap.
void hash(Function function, Out out, std::initializer_list<View> inputs);

/// Gives the output piece by piece.
class Stream {
 public:
  Stream(Function function, std::initializer_list<View> inputs);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  void read(Out out);

 private:
  std::uint64_t state_[25] = {};
  std::size_t rate_, position_ = 0;
};

/// The most hashes that any processor of this kind runs side by side.
#ifdef __x86_64__
inline constexpr std::size_t most_lanes = 8;
#else
inline constexpr std::size_t most_lanes = 1;
#endif

/// The most output that a job takes at once.
inline constexpr std::size_t longest_piece = 840;

/// One hash. Its input is `first`, then `second`, and then the low `index_bytes` of `index`.
struct Job {
  Function function;
  std::size_t length;  ///< Of the first piece of its output.
  View first;
  View second{};
  std::size_t index = 0, index_bytes = 0;
};

/// `start(i)` returns job i, and `take(i, piece)` the length of the next piece that it wants, or 0.
template <class Start, class Take>
struct Jobs {
  std::size_t count;
  Start start;
  Take take;
};
template <class Start, class Take>
Jobs(std::size_t, Start, Take) -> Jobs<Start, Take>;

/// Returns a hash of at most `longest_piece` bytes, as a job.
inline auto hashing(Function function, Out out, View first, View second = {}) {
  return Jobs{1, [=](std::size_t) { return Job{function, out.size(), first, second}; },
              [=](std::size_t, View piece) {
                std::copy(piece.begin(), piece.end(), out.begin());
                return std::size_t{0};
              }};
}

/// Refers to `Jobs` of any type.
struct AnyJobs {
  template <class Start, class Take, class Own = Jobs<Start, Take>>
  AnyJobs(const Jobs<Start, Take>& own)  // NOLINT(google-explicit-constructor)
      : count(own.count),
        jobs(&own),
        start([](const void* all, std::size_t i) { return static_cast<const Own*>(all)->start(i); }),
        take([](const void* all, std::size_t i, View piece) -> std::size_t {
          return static_cast<const Own*>(all)->take(i, piece);
        }) {}

  std::size_t count;
  const void* jobs;
  Job (*start)(const void* jobs, std::size_t i);
  std::size_t (*take)(const void* jobs, std::size_t i, View piece);
};

/// Runs them all, eight at a time with AVX-512 and four with AVX2. They start in order, each as soon as a
/// lane is free, so the longest should come first.
void run(std::initializer_list<AnyJobs> all);

/// The same on fewer lanes than the processor has: 1, 4 or 8.
void run_on(std::size_t lanes, std::initializer_list<AnyJobs> all);
std::size_t available_lanes();

}  // namespace keccak

// The first two need an `out` of exactly their digest's length, and abort on any other.

void sha3_256(Out out, std::initializer_list<View> inputs);
void sha3_512(Out out, std::initializer_list<View> inputs);
inline void shake128(Out out, std::initializer_list<View> inputs) {
  keccak::hash(keccak::shake(128), out, inputs);
}
inline void shake256(Out out, std::initializer_list<View> inputs) {
  keccak::hash(keccak::shake(256), out, inputs);
}

}  // namespace schemes
