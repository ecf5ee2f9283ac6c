// Arithmetic on numbers alone, in float64.
#pragma once

#include "expr/formula.hpp"

namespace mdsdf::expr {

/// The value of an expression that has neither variables nor positions. Its Errors have no place.
Complex128 evaluateConstant(std::string_view source);

/// Whether `op` means anything for complex operands.
bool takesComplex(Op op);

/// `op` applied to numbers. They count as real unless one has an imaginary part.
Complex128 fold(Op op, const std::array<Complex128, 3>& args);

}  // namespace mdsdf::expr
