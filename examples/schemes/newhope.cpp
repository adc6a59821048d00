// The parameter sets of NewHope.
#include "newhope.hpp"

#include "newhope_schemes.hpp"

namespace schemes {
namespace {

using newhope::Revision;

template <Revision Version>
std::vector<Kem> sets() {
  using newhope::Cca, newhope::Cpa, newhope::named;
  using polymul::newhope::NewHope1024, polymul::newhope::NewHope512;
  return {named<Cpa<NewHope512, Version>>("newhope512cpa"), named<Cca<NewHope512, Version>>("newhope512cca"),
          named<Cpa<NewHope1024, Version>>("newhope1024cpa"),
          named<Cca<NewHope1024, Version>>("newhope1024cca")};
}

}  // namespace

std::vector<Kem> newhope_sets() { return sets<Revision::of_2019>(); }
std::vector<Kem> newhope_2020_sets() { return sets<Revision::of_2020>(); }

}  // namespace schemes
