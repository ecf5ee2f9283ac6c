// Convolution with up to four-dimensional taps, on tokens of any type.
#pragma once

#include <memory>

#include "core/array.hpp"

namespace mdsdf::kernels {

class Fir {
 public:
  virtual ~Fir() = default;
  /// `window` is larger than `out` by the taps' shape less one, and may have a seam.
  virtual void apply(const View& window, const View& out, Scratch& scratch) const = 0;
};

/// The sum of the taps' magnitudes.
long double absoluteSum(const View& taps);

/// An integer or fixed-point `out` is exact, and needs taps of such a type; overflow throws a RunFailure. A floating
/// `out` needs `in` to be the same type or its real type.
std::unique_ptr<const Fir> planFir(const View& taps, Type in, Type out);

}  // namespace mdsdf::kernels
