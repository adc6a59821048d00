// Exports a wide product and an inverse to C. Compiled with -fno-exceptions and -fno-threadsafe-statics, it
// needs nothing of the C++ library.
#include "rings.h"

#include <polymul/polymul.hpp>

namespace {

namespace pm = polymul;
using Wide = pm::Ring<"2^36 - 2^16 - 2^13 + 1", "x^1024 + 1">;
using Narrow = pm::Ring<4591, "x^761 - x - 1">;

template <class R, class T>
std::span<T, R::degree> whole(T* array) {
  return std::span<T, R::degree>(array, R::degree);
}

/// The library fills some tables on first use, and those flags drop its lock. So the first use is here,
/// before there are threads.
[[gnu::constructor]] void fill_tables() {
  std::uint64_t wide[Wide::degree] = {};
  wide_multiply(wide, wide, wide);
  std::int16_t narrow[Narrow::degree] = {};
  narrow_invert(narrow, narrow);
}

}  // namespace

// With a workspace an operation takes no heap, and so no `operator new`.

void wide_multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b) {
  pm::Workspace<Wide, pm::View<Wide, const std::uint64_t>, pm::View<Wide, const std::uint64_t>> workspace;
  pm::multiply(pm::view<Wide>(whole<Wide>(out)), pm::view<Wide>(whole<Wide>(a)),
               pm::view<Wide>(whole<Wide>(b)), workspace);
}

int narrow_invert(std::int16_t* out, const std::int16_t* a) {
  pm::Workspace<Narrow, pm::Inversion> workspace;
  const pm::Mask exists = pm::invert(pm::centered_view<Narrow>(whole<Narrow>(out)),
                                     pm::view<Narrow>(whole<Narrow>(a)), workspace);
  return pm::declassify(exists) ? 1 : 0;
}
