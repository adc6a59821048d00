// The parameter sets of Saber.
#include "saber_schemes.hpp"

namespace schemes {

std::vector<Kem> saber_sets() {
  using saber::Saber;
  return {Saber<polymul::saber::LightSaber>::named("lightsaber"),
          Saber<polymul::saber::Saber>::named("saber"), Saber<polymul::saber::FireSaber>::named("firesaber")};
}

}  // namespace schemes
