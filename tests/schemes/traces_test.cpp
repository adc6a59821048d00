// The schemes leave no secret on the stack. The interface on vectors calls each core, so this covers both.
#include <gtest/gtest.h>

#include "../../examples/schemes/key_exchange.hpp"
#include "../../examples/schemes/ml_dsa.hpp"
#include "../../examples/schemes/newhope.hpp"
#include "../../examples/schemes/ntru_prime.hpp"
#include "../secrets/dead_stack.hpp"
#include "seeded.hpp"

namespace traces_test {
namespace {

using schemes::Bytes;

/// Gives bytes that were drawn beforehand.
class Coins final : public schemes::Random {
 public:
  void renew() { generator_.fill(bytes_), used_ = 0; }
  void fill(schemes::Out out) override {
    std::memcpy(out.data(), &bytes_.at(used_ + out.size()) - out.size(), out.size());
    used_ += out.size();
  }

 private:
  schemes::Drbg generator_ = seeded::generator();
  Bytes bytes_ = Bytes(1 << 16);
  std::size_t used_ = 0;
};

struct Scene {
  Coins coins;
  schemes::Kem kem;
  schemes::MlDsa dsa;
  schemes::KeyPair keys;
  Bytes ciphertext;
} scene;

/// Counts the words that differ between two secrets in their top quarter. That leaves out the addresses which
/// the heap's functions leave there.
std::size_t traces(void (*renew)(), void (*task)()) {
  dead_stack::examine(renew, task);
  std::size_t count = 0;
  for (std::size_t i = 6; i < dead_stack::watched; i += 8)
    count += std::memcmp(dead_stack::latest + i, dead_stack::earlier + i, 2) != 0 ? 1U : 0U;
  return count;
}

void renew_kem() {
  scene.coins.renew();
  scene.keys = scene.kem.generate(scene.coins);
  scene.ciphertext = seeded::value(scene.kem.encapsulate(scene.keys.public_key, scene.coins)).ciphertext;
  scene.coins.renew();
}

TEST(DeadStack, IsCleanAfterEveryKem) {
  namespace exchange = schemes::key_exchange;
  const std::vector<schemes::Kem> own = {
      {"key exchange", exchange::offer, exchange::respond, exchange::finish}};
  for (const auto& family : {schemes::ml_kem_sets(), schemes::ntru_sets(), schemes::ntru_prime_batched_sets(),
                             schemes::saber_sets(), schemes::newhope_sets(), own}) {
    for (const schemes::Kem& kem : family) {
      scene.kem = kem;
      EXPECT_EQ(traces(renew_kem, [] { scene.kem.generate(scene.coins); }), 0U) << kem.name;
      EXPECT_EQ(traces(renew_kem, [] { scene.kem.encapsulate(scene.keys.public_key, scene.coins); }), 0U)
          << kem.name;
      EXPECT_EQ(traces(renew_kem, [] { scene.kem.decapsulate(scene.keys.secret_key, scene.ciphertext); }), 0U)
          << kem.name;
    }
  }
}

TEST(DeadStack, IsCleanAfterMlDsa) {
  const auto renew = [] {
    scene.coins.renew(), scene.keys = scene.dsa.generate(scene.coins), scene.coins.renew();
  };
  for (const schemes::MlDsa& dsa : schemes::ml_dsa_sets()) {
    scene.dsa = dsa;
    EXPECT_EQ(traces(renew, [] { scene.dsa.generate(scene.coins); }), 0U) << dsa.name;
    EXPECT_EQ(traces(renew, [] { scene.dsa.sign(scene.keys.secret_key, {}, {}, scene.coins); }), 0U)
        << dsa.name;
  }
}

TEST(DeadStack, ShowsAPlantedSecret) {
  const auto leak = [] {
    schemes::Array<64> secret;
    scene.coins.fill(secret);
    polymul::detail::expose(secret.data());
  };
  EXPECT_GT(traces([] { scene.coins.renew(); }, leak), 0U);
}

}  // namespace
}  // namespace traces_test
