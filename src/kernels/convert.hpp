// Changing tokens' types.
#pragma once

#include "core/array.hpp"

namespace mdsdf::kernels {

enum class Rounding { Nearest, Floor };  ///< Nearest takes ties upward.
enum class Overflow { Saturate, Wrap, Fail };

/// Converts between views of one shape and any two types. `rounding` and `overflow` matter where `to` is an integer or
/// fixed point; Overflow::Fail throws a RunFailure that says "overflow". A real target takes the real part.
void convert(const View& from, const View& to, Rounding rounding = Rounding::Nearest,
             Overflow overflow = Overflow::Fail);

inline Array converted(const View& from, Type type) {
  Array to(type, from.shape);
  convert(from, to.view());
  return to;
}

}  // namespace mdsdf::kernels
