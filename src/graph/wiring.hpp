// Joins the stars that are made.
#pragma once

#include "graph/graph.hpp"
#include "graph/outline.hpp"

namespace mdsdf {

/// Fills `graph.arcs`, and gives ports to the stars that take them from their arcs. `timeIsKnown` is false where a
/// fault may have changed `graph.time`.
void wireArcs(const Outline& outline, Graph& graph, bool timeIsKnown, SettingScope& scope, Faults& faults);

}  // namespace mdsdf
