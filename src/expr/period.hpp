// Finding that a formula repeats along a row.
#pragma once

#include "expr/formula.hpp"

namespace mdsdf::expr {

/// A number of columns, at most `limit`, after which `formula` repeats but for float64's rounding; none if it is not
/// seen to, or depends on anything but `col`. Only sums and products may follow a sine, since a comparison, say, could
/// turn that rounding into another result.
std::optional<int64_t> periodAlongRow(const Formula& formula, int64_t limit);

}  // namespace mdsdf::expr
