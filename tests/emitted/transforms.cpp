// The emitted transforms must give the residues of the library's Ntt, in its order.
#include <array>

#include <polymul/polymul.hpp>

extern "C" {
void named_forward(std::int16_t* out, const std::int16_t* a);
void plain_forward(std::int16_t* out, const std::int16_t* a);
}

namespace {

template <class N>
bool agrees(void (*forward)(std::int16_t*, const std::int16_t*)) {
  using R = typename N::ring;
  std::array<std::int16_t, R::degree> a{}, ours{}, theirs{};
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<std::int16_t>(i * i * 7919);
  forward(theirs.data(), a.data());
  polymul::to_ntt(polymul::centered_view<N>(ours), polymul::view<R>(a));
  return ours == theirs;
}

}  // namespace

int main() {
  using polymul::Ntt, polymul::Ring;
  const bool right = agrees<Ntt<Ring<3329, "x^256 + 1">, 17>>(named_forward) &&
                     agrees<Ntt<Ring<40961, "x^64 + 1">>>(plain_forward);
  return right ? 0 : 1;
}
