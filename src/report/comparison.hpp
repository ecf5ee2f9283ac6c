// What `mdsdf compare` prints.
#pragma once

#include "io/compare.hpp"
#include "report/json.hpp"

namespace mdsdf {

/// One line for each finding.
std::string comparisonText(const io::Comparison& comparison);

Json comparisonJson(const io::Comparison& comparison);

}  // namespace mdsdf
