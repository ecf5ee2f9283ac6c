// Graphviz lays diagrams out. It runs as a program of its own, so that nothing else needs or loads it.
#pragma once

#include <cmath>
#include <string>

namespace mdsdf {

/// `format` is "svg" or "png". Throws a RunFailure if `dot` is missing, fails, or takes more than `mostSeconds`.
std::string layOut(const std::string& dot, const std::string& format, double mostSeconds = HUGE_VAL);

}  // namespace mdsdf
