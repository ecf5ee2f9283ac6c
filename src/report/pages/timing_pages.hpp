// The reports of `analyze` and `explore`.
#pragma once

#include "analysis/analysis.hpp"
#include "analysis/exploration.hpp"

namespace mdsdf::pages {

/// How many iterations' firings suit a Gantt chart; 0 if even one has too many.
int64_t chartedIterations(const Graph& graph);

std::string analysisPage(const std::shared_ptr<const Graph>& graph, analysis::Analysis analysis);
std::string explorationPage(const std::shared_ptr<const Graph>& graph, analysis::Exploration exploration);

}  // namespace mdsdf::pages
