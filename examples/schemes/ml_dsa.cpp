// The parameter sets of ML-DSA, and its external algorithms.
#include "ml_dsa.hpp"

#include "ml_dsa_schemes.hpp"

namespace schemes {
namespace {

using ml_dsa::Algorithms;

/// The M′ of algorithms 2 and 3, unless the context is too long.
std::optional<Bytes> format(View message, View context) {
  if (context.size() > 255) return std::nullopt;
  Bytes formatted(2 + context.size() + message.size());
  Out rest = formatted;
  put(rest, std::array{std::uint8_t{0}, static_cast<std::uint8_t>(context.size())});
  put(rest, context);
  put(rest, message);
  return formatted;
}

}  // namespace

KeyPair MlDsa::generate(Random& random) const {
  std::array<std::uint8_t, 32> xi;
  random.fill(xi);
  return generate_internal(xi);
}

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, Random& random) const {
  std::array<std::uint8_t, 32> rnd;
  random.fill(rnd);
  return sign(sk, message, context, rnd);
}

std::optional<Bytes> MlDsa::sign(View sk, View message, View context, Seed rnd) const {
  const std::optional<Bytes> formatted = format(message, context);
  return formatted ? sign_internal(sk, *formatted, rnd) : std::nullopt;
}

bool MlDsa::verify(View pk, View message, View context, View signature) const {
  const std::optional<Bytes> formatted = format(message, context);
  return formatted && verify_internal(pk, *formatted, signature);
}

std::vector<MlDsa> ml_dsa_sets() {
  return {Algorithms<polymul::ml_dsa::MlDsa44>::set(), Algorithms<polymul::ml_dsa::MlDsa65>::set(),
          Algorithms<polymul::ml_dsa::MlDsa87>::set()};
}

}  // namespace schemes
