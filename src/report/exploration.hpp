// What `mdsdf explore` prints.
#pragma once

#include "analysis/exploration.hpp"

namespace mdsdf {

std::string explorationText(const analysis::Exploration& exploration);

}  // namespace mdsdf
