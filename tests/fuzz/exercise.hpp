// Takes a fuzzer's graph as far as is cheap.
#pragma once

#include <string_view>

namespace mdsdf::fuzz {

/// Loads `text` as a graph file. If it is small enough, schedules it, and runs it without keeping its outputs.
void exerciseGraph(std::string_view text);

}  // namespace mdsdf::fuzz
