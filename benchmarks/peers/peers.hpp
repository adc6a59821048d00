// The races against other libraries, by source file.
#pragma once

#include "../operands.hpp"
#include "../race.hpp"

namespace peers {

void add_ntt_races(race::Races& races);
void add_tfhe_races(race::Races& races);
void add_inversion_races(race::Races& races);
void add_ntru_races(race::Races& races);
void add_ntru_prime_races(race::Races& races);
void add_bike_races(race::Races& races);
void add_general_races(race::Races& compiled, race::Races& dynamic);

/// A peer's polynomial, or a gap. Gaps and odd lengths keep the buffers of one struct at different offsets
/// within a page, where loads would otherwise wait on unrelated stores.
template <class T, std::size_t N>
struct alignas(64) Buffer : std::array<T, N> {};

/// Copies by the C library's `memcpy`. An assignment, or a call that g++ can see, becomes a slow `rep movs`.
inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, polymul::detail::opaque(bytes));
}

/// Races `state.run()` against `theirs(state)`.
template <class State, class Theirs, class Agree>
race::Race make_race(std::string name, std::string rival, const std::shared_ptr<State>& state,
                     const Theirs& theirs, const Agree& agree) {
  return {std::move(name), std::move(rival), race::timer([state] { state->run(); }),
          race::timer([state, theirs] { theirs(*state); }), [state, agree] { return agree(*state); }};
}

/// True if the first coefficients of a peer's result are congruent to ours.
template <class R, class Integers>
bool same(const polymul::Poly<R>& ours, const Integers& theirs) {
  return ours == polymul::Poly<R>::from(std::span(theirs.data(), R::degree));
}

}  // namespace peers
