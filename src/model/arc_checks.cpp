#include "model/arc_checks.hpp"

namespace mdsdf {
namespace {

// Far below kMaxCount, so that sums of them along a path cannot overflow.
constexpr int64_t kLongestReach = int64_t{1} << 40;

void checkArc(const Graph& graph, const Graph::Arc& arc, const Shape& extent, int64_t iterations) {
  const Port& port = readingPort(graph, arc);
  const Graph::Instance& reader = graph.stars[arc.to.star];
  for (const Axis axis : kAxes) {
    if (std::max({std::abs(arc.delay[axis]), port.before[axis], port.after[axis]}) > kLongestReach)
      throw Error(arc.where, fmt::format("the delay or window of '{}.{}' exceeds 2^40 tokens", reader.name, port.name));
    if (axis != graph.time && !arc.initial.empty() && arc.initial.shape()[axis] > extent[axis])
      throw Error(arc.where, fmt::format("'initial' has {} {}s, but the arc has only {}", arc.initial.shape()[axis],
                                         kAxisNames[axis], extent[axis]));
  }
  if (port.border == Border::Wrap && port.before[graph.time] + port.after[graph.time] > 0 && iterations > 1)
    throw Error(reader.where,
                fmt::format("'{}' wraps along time ({}), which needs a run of one iteration, not {}", reader.name,
                            kAxisNames[graph.time], iterations),
                {"hint: choose another border, or have the source write all its tokens at once (out: all)"});
}

void warnOfIdleWindow(const Model& model, const Link& link) {
  const Node& reader = model.nodes[link.to.star];
  const Port& port = reader.star->inputs[link.to.port];
  for (const Axis axis : kAxes) {
    if (axis == model.time || link.extent[axis] > 1 || port.before[axis] + port.after[axis] <= 0) continue;
    return warn({reader.where,
                 fmt::format("the window of '{}' spans {} {}s, but its input has only one", reader.name,
                             port.before[axis] + port.rate[axis] + port.after[axis], kAxisNames[axis]),
                 {"hint: a size is [rows, cols], and a signal's samples run along col"}});
  }
}

}  // namespace

void checkArcs(const Graph& graph, const Topology& topology, const Lengths& lengths) {
  ErrorList errors;
  for (const Graph::Arc& arc : graph.arcs) {
    errors.attempt([&] {
      checkArc(graph, arc, lengths.extents[arc.from.star][arc.from.port],
               lengths.iterations[topology.partOf[arc.from.star]]);
    });
  }
  errors.throwIfAny();
}

void warnOfMisplacedAxes(const Model& model) {
  for (const Link& link : model.links) {
    warnOfIdleWindow(model, link);
    const Index delay = link.delay();
    for (const Axis axis : kAxes) {
      if (axis == model.time || std::abs(delay[axis]) < link.extent[axis]) continue;
      warn({link.where,
            fmt::format("the delay {} leaves every token unread: the arc's {} extent is only {}", toText(delay, 0),
                        kAxisNames[axis], link.extent[axis]),
            {fmt::format("hint: a bare number delays along time, which is {}", kAxisNames[model.time])}});
      break;
    }
  }
}

}  // namespace mdsdf
