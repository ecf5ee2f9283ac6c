// What `--set` gives.
#pragma once

#include <map>

#include "graph/faults.hpp"
#include "graph/limits.hpp"

namespace mdsdf {

/// For each star's full name, a map of its settings as they were written. The graph's own params are under "".
using Overrides = std::map<std::string, Value>;

/// Of two texts with one NAME, the later counts.
Overrides parseOverrides(const std::vector<std::string>& texts, Budget& budget, Faults& faults);

/// Replaces or adds the entries of `map`.
void applyOverrides(Value& map, Value overrides);

}  // namespace mdsdf
