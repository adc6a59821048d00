// The parameter sets of NTRU.
#include "ntru_core.hpp"
#include "on_vectors.hpp"

namespace schemes {

std::vector<Kem> ntru_sets() {
  return {kem_of<ntru::Core<polymul::ntru::Hps2048509>>("ntruhps2048509"),
          kem_of<ntru::Core<polymul::ntru::Hps2048677>>("ntruhps2048677"),
          kem_of<ntru::Core<polymul::ntru::Hps4096821>>("ntruhps4096821"),
          kem_of<ntru::Core<polymul::ntru::Hrss701>>("ntruhrss701")};
}

}  // namespace schemes
