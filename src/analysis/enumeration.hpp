// Every design of an approach, where they are few.
#pragma once

#include <functional>

#include "analysis/design_space.hpp"

namespace mdsdf::analysis {

/// Calls `visit` with each design whose buffers fit, for as long as it returns true. Tells whether that was all of
/// them; it also gives up after a million dead ends.
bool forEachDesign(const DesignSpace& space, Approach approach, const std::function<bool(const Design&)>& visit);

}  // namespace mdsdf::analysis
