// Lists NTRU Prime's parameter sets. They are in three files, so that they can be compiled side by side.
#pragma once

#include "ntru_prime_core.hpp"
#include "on_vectors.hpp"

namespace schemes::ntru_prime {

/// Appends both schemes of one size.
template <class S, class L>
void add_size(std::vector<Kem>& sets, Draws draws) {
  const std::string streamlined = "sntrup" + std::to_string(S::p), lpr = "ntrulpr" + std::to_string(L::p);
  const bool batched = draws == Draws::batched;
  sets.push_back(batched ? kem_of<StreamlinedCore<S>>(streamlined)
                         : kem_of<StreamlinedCore<S, Draws::word_by_word>>(streamlined));
  sets.push_back(batched ? kem_of<LprCore<L>>(lpr) : kem_of<LprCore<L, Draws::word_by_word>>(lpr));
}

void add_857_and_953(std::vector<Kem>& sets, Draws draws);
void add_1013_and_1277(std::vector<Kem>& sets, Draws draws);

}  // namespace schemes::ntru_prime
