// The examples' Keccak against OpenSSL's, alone and on every number of lanes that this processor has.
#include "../../examples/schemes/keccak.hpp"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <memory>
#include <random>
#include <vector>

namespace keccak_test {
namespace {

namespace keccak = schemes::keccak;
using schemes::View;
using Bytes = std::vector<std::uint8_t>;

struct Named {
  const char* name;
  keccak::Function function;
  std::size_t digest_bytes;  ///< 0 if any length will do.
};
constexpr Named functions[] = {{"SHA3-224", keccak::sha3(224), 28}, {"SHA3-256", keccak::sha3(256), 32},
                               {"SHA3-384", keccak::sha3(384), 48}, {"SHA3-512", keccak::sha3(512), 64},
                               {"SHAKE128", keccak::shake(128), 0}, {"SHAKE256", keccak::shake(256), 0}};

Bytes by_openssl(const Named& named, View input, std::size_t length) {
  Bytes out(length);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EXPECT_EQ(EVP_DigestInit(context.get(), EVP_get_digestbyname(named.name)), 1);
  EXPECT_EQ(EVP_DigestUpdate(context.get(), input.data(), input.size()), 1);
  EXPECT_EQ(named.digest_bytes == 0 ? EVP_DigestFinalXOF(context.get(), out.data(), length)
                                    : EVP_DigestFinal(context.get(), out.data(), nullptr),
            1);
  return out;
}

Bytes draw(std::mt19937& random, std::size_t length) {
  Bytes bytes(length);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

TEST(Keccak, AgreesWithOpenSslAtEveryLengthAndCut) {
  std::mt19937 random(1);
  for (const Named& named : functions) {
    for (std::size_t length = 0; length <= 340; ++length) {
      const Bytes input = draw(random, length);
      const std::size_t cut = random() % (length + 1);
      Bytes out(named.digest_bytes != 0 ? named.digest_bytes : 341 - length);
      keccak::hash(named.function, out, {View(input).first(cut), {}, View(input).subspan(cut)});
      ASSERT_EQ(out, by_openssl(named, input, out.size())) << named.name << " of " << length;
    }
  }
}

TEST(Keccak, GivesOneStreamHoweverItIsRead) {
  const Bytes input{1, 2, 3};
  keccak::Stream stream(keccak::shake(128), {input});
  Bytes read(1008);
  schemes::Out rest = read;
  for (const std::size_t count : {0U, 1U, 167U, 0U, 2U, 838U})
    stream.read(rest.first(count)), rest = rest.subspan(count);
  EXPECT_EQ(read, by_openssl(functions[4], input, read.size()));
}

/// Jobs of different functions and lengths, which take their output in pieces.
void check_jobs(std::mt19937& random, std::size_t lanes, std::size_t count) {
  std::vector<Bytes> inputs, expected, outputs(count);
  std::vector<keccak::Job> jobs;
  inputs.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Named& named = functions[random() % std::size(functions)];
    // Half of the inputs end at the end of a block, or just beside it.
    const std::size_t length =
        random() % 2 == 0 ? named.function.rate - 1 + random() % 3 : 2 + random() % 500;
    const View input = inputs.emplace_back(draw(random, length));
    const std::size_t index_bytes = random() % 3, body = length - index_bytes, cut = random() % (body + 1);
    const std::size_t wanted = named.digest_bytes != 0 ? named.digest_bytes : 1 + random() % 2000;
    const std::size_t index = index_bytes == 2 ? input[body] + 256U * input.back() : input.back();
    expected.push_back(by_openssl(named, input, wanted));
    jobs.push_back({named.function, std::min(wanted, keccak::longest_piece), input.first(cut),
                    input.subspan(cut, body - cut), index, index_bytes});
  }
  const auto from = [&](std::size_t first, std::size_t end) {
    return keccak::Jobs{end - first, [&, first](std::size_t i) { return jobs[first + i]; },
                        [&, first](std::size_t i, View piece) {
                          Bytes& out = outputs[first + i];
                          out.insert(out.end(), piece.begin(), piece.end());
                          return std::min<std::size_t>(expected[first + i].size() - out.size(),
                                                       1 + random() % 400);
                        }};
  };
  keccak::run_on(lanes, {from(0, count / 2), from(0, 0), from(count / 2, count)});
  EXPECT_EQ(outputs, expected) << count << " jobs on " << lanes;
}

TEST(Keccak, RunsAnyJobsSideBySide) {
  std::mt19937 random(2);
  for (const std::size_t lanes : {1U, 4U, 8U}) {
    for (std::size_t count = 0; count < 30 && lanes <= keccak::available_lanes(); ++count)
      check_jobs(random, lanes, count);
  }
}

}  // namespace
}  // namespace keccak_test
