// What the tests of rings at run time share.
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include <polymul/dynamic/result.hpp>

#include "../looped/primes.hpp"
#include "../support/wide_oracle.hpp"

namespace dynamic_test {

namespace pm = polymul;
namespace engine = pm::detail;
using test_primes::prime_from;
using wide_oracle::two_to;
using wide_oracle::Wide;
using wide_oracle::Word;
using wide_oracle::Words;

inline testing::AssertionResult done(const pm::Result<>& result) {
  return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.error();
}

inline testing::AssertionResult refused(const pm::Result<>& result, std::string_view cause) {
  if (std::string_view(result.error()).find(cause) != std::string_view::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it says \"" << result.error() << '"';
}

/// Any words: at random, or near the multiples of q and the ends of a word.
inline Words any_words(std::mt19937_64& random, std::size_t count, Wide q) {
  const auto kind = random() % 4;
  const auto last = static_cast<Word>(q - 1), top = static_cast<Word>(UINT64_MAX / q * q);
  const Word edges[] = {0,   last,    last + 1,   last / 2,      last / 2 + 1,
                        top, top - 1, UINT64_MAX, Word{1} << 63, UINT32_MAX};
  const Word same = edges[random() % std::size(edges)];
  Words words(count);
  for (Word& x : words) x = kind == 0 ? same : kind == 1 ? edges[random() % std::size(edges)] : random();
  return words;
}

inline Words reduced(Words words, Wide q) {
  for (Word& x : words) x = wide_oracle::mod(x, q);
  return words;
}

}  // namespace dynamic_test
