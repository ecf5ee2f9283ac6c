// Joins what the other passes find into nodes, channels and links.
#include "model/model.hpp"

#include <algorithm>
#include <map>

#include "model/arc_checks.hpp"
#include "model/balance.hpp"
#include "model/lengths.hpp"
#include "model/types.hpp"

namespace mdsdf {
namespace {

class ModelBuilder {
 public:
  ModelBuilder(std::shared_ptr<const Graph> graph, const ModelOptions& options)
      : graph_(*graph), options_(options), topology_(graph_) {
    model_.graph = std::move(graph);
    model_.time = graph_.time;
    model_.repetitions = solveBalance(graph_, topology_);
    types_ = inferTypes(graph_, topology_);
    lengths_ =
        findLengths(graph_, topology_, model_.repetitions, options.iterations ? options.iterations : graph_.iterations);
    checkArcs(graph_, topology_, lengths_);
  }

  Model build() && {
    model_.paddedTokens = lengths_.paddedTokens;
    for (const int64_t iterations : lengths_.iterations) model_.parts.push_back({{}, iterations});
    chooseViews();
    addNodes();
    addLinks();
    return std::move(model_);
  }

 private:
  // A longer chain of views would cost each of its readers more than one copy costs all of them.
  static constexpr int kMostViewsInARow = 16;

  bool isShared(int arc) const {
    return options_.sharedArcs.empty() ? options_.buffering == Buffering::Shared : options_.sharedArcs[arc];
  }
  int source(int star) const { return graph_.arcs[topology_.arcsIn[star][0]].from.star; }
  Type written(Endpoint from) const { return types_[from.star].outputs[from.port]; }

  bool canBeView(int index) const {
    const Star& star = *graph_.stars[index].star;
    if (!star.traits.passesTokenOn || star.inputs[0].rate != kUnit) return false;
    const int in = topology_.arcsIn[index][0];
    if (!isShared(in) || written({index, 0}) != written(graph_.arcs[in].from)) return false;
    const Shape& rate = star.outputs[0].rate;
    const auto isSized = [&](int arc) { return graph_.arcs[arc].capacity.has_value(); };
    const std::vector<int>& out = topology_.arcsOut[index];
    const bool holdsFrames = options_.holdsFrames && graph_.time == Frame && with(rate, Frame, 1) == kUnit &&
                             !isSized(in) && std::ranges::none_of(out, isSized);
    return rate == kUnit || holdsFrames;
  }

  // Decides which stars vanish, so that their readers see their input's buffer.
  void chooseViews() {
    constexpr int kUndecided = -1, kOnPath = -2;
    std::vector<int> depth(graph_.stars.size(), kUndecided);  // Views in a row, up to and including a star.
    for (size_t first = 0; first < graph_.stars.size(); ++first) {
      std::vector<int> path;
      int star = static_cast<int>(first);
      for (; depth[star] == kUndecided && canBeView(star); star = source(star)) {
        depth[star] = kOnPath;
        path.push_back(star);
      }
      // This is a star that computes, or the one that a loop of views alone must keep.
      if (depth[star] < 0) depth[star] = 0;
      for (auto view = path.rbegin(); view != path.rend(); ++view)
        if (*view != star) depth[*view] = (depth[source(*view)] + 1) % (kMostViewsInARow + 1);
    }
    for (const int views : depth) nodeOf_.push_back(views > 0 ? -1 : 0);
  }

  void addNodes() {
    for (int index = 0; index < static_cast<int>(graph_.stars.size()); ++index) {
      if (nodeOf_[index] < 0) continue;
      nodeOf_[index] = static_cast<int>(model_.nodes.size());
      const Graph::Instance& instance = graph_.stars[index];
      const Star& star = *instance.star;
      Node node{instance.name, instance.where, instance.star, index, topology_.partOf[index]};
      node.repetitions = model_.repetitions[index];
      node.firings = lengths_.firings[index];
      node.types = types_[index];
      node.repeatsFile = repeatsFile(star, graph_.time);
      if (lengths_.speeds[index] && !star.inputs.empty())
        node.sampleRate = *lengths_.speeds[index] * static_cast<double>(star.inputs[0].rate[Col]);
      node.inputs.resize(star.inputs.size());
      node.outputs.resize(star.outputs.size());
      model_.parts[node.part].nodes.push_back(nodeOf_[index]);
      model_.nodes.push_back(std::move(node));
    }
  }

  std::vector<Hop> hopsTo(int arc) const {
    std::vector<Hop> hops;
    while (true) {
      const Graph::Arc& step = graph_.arcs[arc];
      const bool leavesView = nodeOf_[step.from.star] < 0;
      hops.push_back({arc, step.delay, step.initial, leavesView ? writingPort(graph_, step).rate[Frame] : 1});
      if (!leavesView) return {hops.rbegin(), hops.rend()};
      arc = topology_.arcsIn[step.from.star][0];
    }
  }

  // The size of an abstract star's tokens passes through the stars that only copy them.
  int64_t tokenBytes(Endpoint from) {
    const Type type = written(from);
    std::vector<int> copiers;
    for (; graph_.stars[from.star].star->traits.passesTokenOn && passedBytes_.emplace(from.star, 0).second;
         from = graph_.arcs[topology_.arcsIn[from.star][0]].from)
      copiers.push_back(from.star);
    const auto known = passedBytes_.find(from.star);
    const int64_t stated =
        known != passedBytes_.end() ? known->second : graph_.stars[from.star].star->outputs[from.port].tokenBytes;
    for (const int copier : copiers) passedBytes_[copier] = stated;
    return stated > 0 ? stated : type.bytes();
  }

  void addChannel(Endpoint from) {
    Channel channel{{nodeOf_[from.star], from.port}, written(from), tokenBytes(from)};
    channel.rate = graph_.stars[from.star].star->outputs[from.port].rate;
    channel.extent = lengths_.extents[from.star][from.port];
    channel.capacity = 0;
    model_.nodes[channel.from.star].outputs[from.port].push_back(static_cast<int>(model_.channels.size()));
    model_.channels.push_back(std::move(channel));
  }

  void addLinks() {
    std::vector<std::vector<Hop>> routes;
    std::map<int, int> channelOfFirstArc;
    for (int arc = 0; arc < static_cast<int>(graph_.arcs.size()); ++arc) {
      if (nodeOf_[graph_.arcs[arc].to.star] < 0) continue;
      routes.push_back(hopsTo(arc));
      channelOfFirstArc[routes.back()[0].arc] = -1;
    }
    std::map<std::pair<int, int>, int> sharedChannels;
    for (auto& [arc, channel] : channelOfFirstArc) {
      const Endpoint from = graph_.arcs[arc].from;
      const auto fresh = static_cast<int>(model_.channels.size());
      channel = isShared(arc) ? sharedChannels.try_emplace({from.star, from.port}, fresh).first->second : fresh;
      if (channel == fresh) addChannel(from);
    }
    for (std::vector<Hop>& hops : routes) addLink(channelOfFirstArc[hops[0].arc], hops);
  }

  void addLink(int channelIndex, std::vector<Hop>& hops) {
    const Graph::Arc& last = graph_.arcs[hops.back().arc];
    const auto index = static_cast<int>(model_.links.size());
    Channel& channel = model_.channels[channelIndex];
    channel.links.push_back(index);
    std::optional<int64_t> room = 0;
    for (const Hop& hop : hops) {
      const std::optional<int64_t>& capacity = graph_.arcs[hop.arc].capacity;
      room = room && capacity ? std::optional(*room + std::min(*capacity, kMaxCount - *room)) : std::nullopt;
    }
    channel.capacity = room && channel.capacity ? std::max(room, channel.capacity) : std::nullopt;
    model_.nodes[nodeOf_[last.to.star]].inputs[last.to.port] = index;
    model_.links.push_back({channelIndex,
                            {nodeOf_[last.to.star], last.to.port},
                            std::move(hops),
                            lengths_.extents[last.from.star][last.from.port],
                            last.where});
  }

  const Graph& graph_;
  const ModelOptions& options_;
  Topology topology_;
  Model model_;
  std::vector<Signature> types_;
  Lengths lengths_;
  std::vector<int> nodeOf_;             // -1 for a star that vanishes.
  std::map<int, int64_t> passedBytes_;  // What reaches the copying stars that are traced already; 0 if none is stated.
};

}  // namespace

int64_t Link::hold(Axis axis) const {
  int64_t total = 1;
  if (axis == Frame)
    for (const Hop& hop : hops) total *= hop.hold;
  return total;
}

Index Link::delay() const {
  Index total{};
  for (const Hop& hop : hops) total = total * Index{1, 1, 1, hop.hold} + hop.delay;
  return total;
}

Model buildModel(std::shared_ptr<const Graph> graph, const ModelOptions& options) {
  return ModelBuilder(std::move(graph), options).build();
}

}  // namespace mdsdf
