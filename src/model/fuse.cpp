#include <algorithm>

#include "model/fusion.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

// Erases the items that are not kept, and returns the others' new indices; -1 for those erased.
template <typename T>
std::vector<int> compact(std::vector<T>& items, const std::vector<bool>& kept) {
  std::vector<int> index(items.size(), -1);
  std::vector<T> rest;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!kept[i]) continue;
    index[i] = static_cast<int>(rest.size());
    rest.push_back(std::move(items[i]));
  }
  items = std::move(rest);
  return index;
}

void renumber(std::vector<int>& indices, const std::vector<int>& index) {
  for (int& i : indices) i = index[i];
  std::erase(indices, -1);
}

void apply(Model& model, std::vector<Fusion> fusions) {
  if (fusions.empty()) return;
  std::vector<bool> keptNodes(model.nodes.size(), true), keptLinks(model.links.size()),
      keptChannels(model.channels.size());
  for (Fusion& fusion : fusions) {
    for (const int member : fusion.members) keptNodes[member] = member == fusion.members.back();
    model.nodes[fusion.members.back()] = std::move(fusion.node);
  }
  for (Part& part : model.parts) std::erase_if(part.nodes, [&](int node) { return !keptNodes[node]; });
  const std::vector<int> nodeIndex = compact(model.nodes, keptNodes);
  for (Part& part : model.parts) renumber(part.nodes, nodeIndex);

  for (const Node& node : model.nodes)
    for (const int link : node.inputs) keptLinks[link] = keptChannels[model.links[link].channel] = true;
  const std::vector<int> linkIndex = compact(model.links, keptLinks),
                         channelIndex = compact(model.channels, keptChannels);
  for (Link& link : model.links) link.channel = channelIndex[link.channel];
  for (Channel& channel : model.channels) renumber(channel.links, linkIndex);

  for (int index = 0; Node& node : model.nodes) {
    renumber(node.inputs, linkIndex);
    for (int port = 0; const int link : node.inputs) model.links[link].to = {index, port++};
    for (int port = 0; std::vector<int>& channels : node.outputs) {
      renumber(channels, channelIndex);
      for (const int channel : channels) {
        model.channels[channel].from = {index, port};
        model.channels[channel].rate = node.star->outputs[port].rate;
      }
      ++port;
    }
    ++index;
  }
}

Port adopted(Port port, const Node& member, const Shape& scale, const Fusion& fusion) {
  if (member.instance != fusion.node.instance) port.name = member.name + "." + port.name;
  port.rate = port.rate * scale;
  port.readsByRow = false;
  return port;
}

}  // namespace

bool isPointwise(const Node& node) {
  const auto* star = dynamic_cast<const PointwiseStar*>(node.star.get());
  return star && star->hasFormula() && star->outputs[0].rate == kUnit;
}

bool isAligned(const Model& model, const Link& link) {
  const Channel& channel = model.channels[link.channel];
  const Node &writer = model.nodes[channel.from.star], &reader = model.nodes[link.to.star];
  const auto moves = [](const Hop& hop) { return hop.delay != Index{} || hop.hold != 1; };
  return std::ranges::none_of(link.hops, moves) && !channel.capacity && writer.firings == reader.firings &&
         channel.rate == model.input(link).rate && link.extent == reader.firings * channel.rate &&
         channel.type == reader.types.inputs[link.to.port];
}

bool isSoleReader(const Model& model, const Link& link) {
  const Channel& channel = model.channels[link.channel];
  return channel.links.size() == 1 && model.nodes[channel.from.star].outputs[channel.from.port].size() == 1;
}

Fusion startFusion(const Model& model, std::vector<int> members, std::shared_ptr<const FusedStar> star) {
  const Node& last = model.nodes[members.back()];
  Node node{last.name, last.where, std::move(star), last.instance, last.part, last.repetitions, last.firings};
  for (const int member : members)
    if (member != members.back()) node.fused.push_back(model.nodes[member].instance);
  return {std::move(members), std::move(node)};
}

void adoptInput(const Model& model, int link, const Shape& scale, Fusion& fusion, Star& star) {
  const Endpoint to = model.links[link].to;
  const Node& member = model.nodes[to.star];
  star.inputs.push_back(adopted(member.star->inputs[to.port], member, scale, fusion));
  fusion.node.inputs.push_back(link);
  fusion.node.types.inputs.push_back(member.types.inputs[to.port]);
}

void adoptOutput(const Model& model, int member, const Shape& scale, Fusion& fusion, Star& star) {
  const Node& node = model.nodes[member];
  star.outputs.push_back(adopted(node.star->outputs[0], node, scale, fusion));
  fusion.node.outputs.push_back(node.outputs[0]);
  fusion.node.types.outputs.push_back(node.types.outputs[0]);
}

Model fuse(Model model) {
  apply(model, fuseLoops(model));
  apply(model, fusePointwise(model));
  apply(model, fuseProducts(model));
  apply(model, fuseWindows(model));
  return model;
}

}  // namespace mdsdf
