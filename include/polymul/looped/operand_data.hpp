// An operand of a product whose plan is data.
#pragma once

#include <polymul/fft/shape.hpp>
#include <polymul/ring/quotient.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

struct OperandData {
  const void* data;
  Operand operand;
  bool transformed;     ///< True if `data` is its images, and false if it is its stored coefficients.
  bool packed = false;  ///< True if those are a string of bits.
  Side side = Side::left;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
