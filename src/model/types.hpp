// Token types flow from the sources.
#pragma once

#include "model/topology.hpp"

namespace mdsdf {

/// Each star's signature. Round a loop, each arc takes the least type that its stars allow.
std::vector<Signature> inferTypes(const Graph& graph, const Topology& topology);

/// The type that an arc's reader is offered: the writer's, widened if it cannot hold the arc's initial values.
Type offeredType(const Graph::Arc& arc, Type written);

/// An arc's initial values as its reader sees them; empty if it has none.
Array initialTokens(const Array& initial, Type written, Type read);

}  // namespace mdsdf
