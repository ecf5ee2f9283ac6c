// The coefficients of filters, as settings give them.
#pragma once

#include "star/settings.hpp"

namespace mdsdf {

inline constexpr int64_t kMaxDesignedTaps = int64_t{1} << 24;

/// A matrix of finite numbers.
Array readCoefficients(const Setting& setting);

/// Such a matrix, or a map that describes one. A Gaussian with no size is square, unless `asRow`.
Array readTaps(const Setting& setting, bool asRow);

bool isUnsizedGaussian(const Setting& setting);

/// The same numbers, which must be one row, along the axis that `axis` names.
Array alongAxis(const Array& row, const Setting& axis);

}  // namespace mdsdf
