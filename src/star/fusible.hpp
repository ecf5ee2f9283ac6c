// Mix-ins for stars that can take on the work of the star before them. Each has one input, one output and no state.
#pragma once

#include "star/star.hpp"

namespace mdsdf {

/// A star at rate [1, 1] that can multiply tokens as it loads them.
class ProductReader {
 public:
  virtual ~ProductReader() = default;

  /// Whether multiplying in passing is quicker, with the star's settings.
  virtual bool readsProducts() const = 0;
  /// A kernel whose input is the product of the call's first and last views, which may be one. All ports have one
  /// real, floating type.
  virtual std::unique_ptr<Kernel> prepareForProducts(const Binding& binding) const = 0;
};

/// A star whose output block is a copy of the tokens that start `origin()` before its input block.
class WindowCopier {
 public:
  virtual ~WindowCopier() = default;
  virtual Index origin() const = 0;
};

/// A star whose input blocks may overlap.
class WindowReader {
 public:
  virtual ~WindowReader() = default;
  /// A kernel whose input has the rate `step`. Each firing works on the block that starts `origin` before its step.
  virtual std::unique_ptr<Kernel> prepareForWindows(const Binding& binding, const Shape& step,
                                                    const Index& origin) const = 0;
};

}  // namespace mdsdf
