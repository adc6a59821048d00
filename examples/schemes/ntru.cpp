// The parameter sets of NTRU.
#include "ntru_schemes.hpp"

namespace schemes {

std::vector<Kem> ntru_sets() {
  return {ntru::kem<polymul::ntru::Hps2048509>("ntruhps2048509"),
          ntru::kem<polymul::ntru::Hps2048677>("ntruhps2048677"),
          ntru::kem<polymul::ntru::Hps4096821>("ntruhps4096821"),
          ntru::kem<polymul::ntru::Hrss701>("ntruhrss701")};
}

}  // namespace schemes
