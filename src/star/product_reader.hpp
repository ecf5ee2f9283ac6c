// Stars that can multiply tokens as they load them, so that a product before them needs no pass of its own.
#pragma once

#include "star/star.hpp"

namespace mdsdf {

/// A mix-in for a Star that has one input and one output, both at rate [1, 1], and no state.
class ProductReader {
 public:
  virtual ~ProductReader() = default;

  /// Whether multiplying in passing is quicker, with the star's settings.
  virtual bool readsProducts() const = 0;
  /// A kernel whose input is the product of the call's first and last views, which may be one. All ports have one
  /// real, floating type.
  virtual std::unique_ptr<Kernel> prepareForProducts(const Binding& binding) const = 0;
};

}  // namespace mdsdf
