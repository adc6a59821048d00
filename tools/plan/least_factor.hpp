// Finds the least degree of a polynomial's factors mod a prime, by Ben-Or's method ("Probabilistic algorithms
// in finite fields"). x^(q^d) - x is the product of the irreducible polynomials whose degree divides d.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace command {

/// f is monic, with its lowest coefficient first. Returns nothing if that would take more than some seconds.
std::optional<int> least_factor_degree(const std::vector<std::uint64_t>& f, std::uint64_t q);

}  // namespace command
