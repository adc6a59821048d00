// The parameter sets of Saber.
#include "on_vectors.hpp"
#include "saber_core.hpp"

namespace schemes {

std::vector<Kem> saber_sets() {
  using saber::Core;
  return {kem_of<Core<polymul::saber::LightSaber>>("lightsaber"),
          kem_of<Core<polymul::saber::Saber>>("saber"), kem_of<Core<polymul::saber::FireSaber>>("firesaber")};
}

}  // namespace schemes
