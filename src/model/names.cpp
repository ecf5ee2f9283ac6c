#include "model/names.hpp"

namespace mdsdf {

std::string nodeName(const Model& model, const Node& node) {
  std::string name;
  for (const int instance : node.fused) name += model.graph->stars[instance].name + "+";
  return name + model.graph->stars[node.instance].name;
}

std::string writerName(const Model& model, const Channel& channel) {
  const Graph::Arc& arc = model.graph->arcs[model.links[channel.links[0]].hops[0].arc];
  const Graph::Instance& writer = model.graph->stars[arc.from.star];
  return writer.name + "." + writer.star->outputs[arc.from.port].name;
}

std::vector<std::string> readerNames(const Model& model, const Channel& channel) {
  std::vector<std::string> names;
  for (const int link : channel.links) {
    const Graph::Arc& arc = model.graph->arcs[model.links[link].hops.back().arc];
    const Graph::Instance& reader = model.graph->stars[arc.to.star];
    names.push_back(reader.name + "." + reader.star->inputs[arc.to.port].name);
  }
  return names;
}

}  // namespace mdsdf
