// Convolution with up to four-dimensional taps, on tokens of any type.
#pragma once

#include <functional>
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

/// Filters the product of two windows, each as `Fir::apply` takes it.
using ProductFir = std::move_only_function<void(const View& a, const View& b, const View& out, Scratch& scratch) const>;

/// Whether a ProductFir is faster than multiplying first.
bool suitsProducts(const View& taps);
/// For taps that suit it, and real, floating tokens.
ProductFir planProductFir(const View& taps, Type type);

}  // namespace mdsdf::kernels
