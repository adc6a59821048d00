// The parameter sets of ML-KEM.
#include "ml_kem.hpp"

#include "ml_kem_schemes.hpp"

namespace schemes {
namespace {

using MlKem512 = ml_kem::Algorithms<polymul::ml_kem::MlKem512>;
using MlKem768 = ml_kem::Algorithms<polymul::ml_kem::MlKem768>;
using MlKem1024 = ml_kem::Algorithms<polymul::ml_kem::MlKem1024>;

}  // namespace

std::vector<Kem> ml_kem_sets() { return {MlKem512::kem(), MlKem768::kem(), MlKem1024::kem()}; }

std::vector<MlKem> ml_kem_internal_sets() {
  return {MlKem512::internal(), MlKem768::internal(), MlKem1024::internal()};
}

}  // namespace schemes
