// The parameter sets of NewHope.
#include "newhope.hpp"

#include "newhope_core.hpp"
#include "on_vectors.hpp"

namespace schemes {
namespace {

using newhope::Revision;

template <Revision Version>
std::vector<Kem> sets() {
  using newhope::CcaCore, newhope::CpaCore;
  using polymul::newhope::NewHope1024, polymul::newhope::NewHope512;
  return {kem_of<CpaCore<NewHope512, Version>>("newhope512cpa"),
          kem_of<CcaCore<NewHope512, Version>>("newhope512cca"),
          kem_of<CpaCore<NewHope1024, Version>>("newhope1024cpa"),
          kem_of<CcaCore<NewHope1024, Version>>("newhope1024cca")};
}

}  // namespace

std::vector<Kem> newhope_sets() { return sets<Revision::of_2019>(); }
std::vector<Kem> newhope_2020_sets() { return sets<Revision::of_2020>(); }

}  // namespace schemes
