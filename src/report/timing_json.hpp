// What `mdsdf analyze --json` and `mdsdf explore --json` print.
#pragma once

#include "analysis/analysis.hpp"
#include "analysis/exploration.hpp"

namespace mdsdf {

std::string analysisJson(const analysis::Analysis& analysis);
std::string explorationJson(const analysis::Exploration& exploration);

}  // namespace mdsdf
