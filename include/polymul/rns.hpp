// Rings mod a product of many primes, and exact products over the integers. They are not part of
// <polymul/polymul.hpp>.
#pragma once

#include <polymul/dynamic/rns/integer_product.hpp>
#include <polymul/dynamic/rns/ring.hpp>
