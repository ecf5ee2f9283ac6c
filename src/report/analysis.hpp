// What `mdsdf analyze` prints.
#pragma once

#include "analysis/analysis.hpp"

namespace mdsdf {

std::string analysisText(const analysis::Analysis& analysis);

// These also serve the report of an exploration.
std::string commaList(const std::vector<std::string>& texts);
std::string bufferText(const analysis::BufferName& buffer);
std::string firingsText(const std::vector<analysis::TimedFiring>& firings);

}  // namespace mdsdf
