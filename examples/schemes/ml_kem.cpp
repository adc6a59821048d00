// The parameter sets of ML-KEM.
#include "ml_kem.hpp"

#include "ml_kem_core.hpp"
#include "on_vectors.hpp"

namespace schemes {
namespace {

using polymul::ml_kem::MlKem512, polymul::ml_kem::MlKem768, polymul::ml_kem::MlKem1024;

template <class P>
std::string name_of() {
  return "ml-kem-" + std::to_string(256 * P::k);
}

template <class P>
MlKem internal() {
  using Checks = ml_kem::Algorithms<P>;
  using On = OnVectors<ml_kem::Core<P>>;
  return {name_of<P>(),
          On::template generate<MlKem::Seed, MlKem::Seed>,
          On::template encapsulate<MlKem::Seed>,
          On::decapsulate,
          [](View ek) { return ek.size() == On::pk && Checks::check_encapsulation_key(From<On::pk>(ek)); },
          [](View dk) { return dk.size() == On::sk && Checks::check_decapsulation_key(From<On::sk>(dk)); }};
}

template <class... P>
std::vector<Kem> sets() {
  return {kem_of<ml_kem::Core<P>>(name_of<P>())...};
}

}  // namespace

std::vector<Kem> ml_kem_sets() { return sets<MlKem512, MlKem768, MlKem1024>(); }

std::vector<MlKem> ml_kem_internal_sets() {
  return {internal<MlKem512>(), internal<MlKem768>(), internal<MlKem1024>()};
}

}  // namespace schemes
