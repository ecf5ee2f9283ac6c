// Recursive filters that are fed a box at a time. They compute in double precision.
#pragma once

#include <memory>
#include <vector>

#include "core/array.hpp"

namespace mdsdf::kernels {

/// `sum a[k] y[n - k] = sum b[k] x[n - k]`, where a's first coefficient is not 0.
struct IirSection {
  Array b, a;
};

class Iir {
 public:
  virtual ~Iir() = default;
  /// Filters `box` of the data space. On the axes that the coefficients span, it must follow all that lies before it.
  virtual void apply(const Box& box, const View& in, const View& out, Scratch& scratch) = 0;
};

/// The sections run one after another. Their coefficients span `Col` and `outer` at most. `extent` is the data
/// space's: state is kept only for lines that have begun and not ended.
std::unique_ptr<Iir> planIir(const std::vector<IirSection>& sections, Axis outer, Type out, const Shape& extent);

}  // namespace mdsdf::kernels
