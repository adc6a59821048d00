// Every type and operation. It needs no other library and no compiler flag beyond C++20. Printing, the
// run-time planner, the checkers and the schemes have headers of their own.
#pragma once

// This comes first. Before an error's sentence, g++ lists the includes that led to it.
#include <polymul/support/text.hpp>

#include <polymul/invert/inverse.hpp>
#include <polymul/operations/digits.hpp>
#include <polymul/operations/lists.hpp>
#include <polymul/operations/monomial.hpp>
#include <polymul/operations/norm.hpp>
#include <polymul/operations/ntt.hpp>
#include <polymul/operations/ntt_automorphism.hpp>
#include <polymul/operations/ntt_sums.hpp>
#include <polymul/operations/packing.hpp>
#include <polymul/operations/rounding.hpp>
#include <polymul/operations/sampling.hpp>
#include <polymul/operations/sorting.hpp>
#include <polymul/operations/stack_bounds.hpp>
#include <polymul/options/blocks.hpp>
#include <polymul/options/custom_block.hpp>
#include <polymul/options/custom_policy.hpp>
#include <polymul/products/accumulator.hpp>
#include <polymul/products/explain.hpp>
#include <polymul/products/lift.hpp>
#include <polymul/products/linear.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/products/once.hpp>
#include <polymul/products/prepared.hpp>
#include <polymul/values/arithmetic.hpp>
#include <polymul/values/compare.hpp>
#include <polymul/values/timing_scope.hpp>
#include <polymul/values/wipe.hpp>
#include <polymul/version.hpp>
