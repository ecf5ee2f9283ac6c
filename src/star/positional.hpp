// Stars whose results depend on where a firing lies, and not on its inputs alone.
#pragma once

#include "core/index.hpp"

namespace mdsdf {

/// A mix-in for such a Star. No input is split along an axis on which it depends.
class Positional {
 public:
  virtual ~Positional() = default;
  virtual bool dependsOn(Axis axis) const = 0;
};

}  // namespace mdsdf
