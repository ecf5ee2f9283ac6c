// Reading the parts of a suite file.
#pragma once

#include "graph/faults.hpp"
#include "star/settings.hpp"
#include "suite/suite.hpp"

namespace mdsdf::suite {

/// Reads `value` as a star's setting would be read.
Setting settingOf(std::string name, const Value& value);

/// The items of a list, or else the value alone.
std::vector<const Value*> itemsOf(const Value& value);

/// The text that gives `value` after `--set NAME=`.
std::string overrideText(const Value& value);

/// `map` is the value of `expect`.
Expectation readExpectation(const Value& map, Faults& faults);

}  // namespace mdsdf::suite
