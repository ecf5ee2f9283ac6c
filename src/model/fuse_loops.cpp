// Finds the feedback loops that the scheduler could only run a few tokens at a time, and makes a recursion of each.
#include <algorithm>
#include <numeric>

#include "core/digraph.hpp"
#include "model/fuse_recursion.hpp"
#include "model/fusion.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

// With this many tokens in each call, the scheduler does as well.
constexpr int64_t kEnoughTokens = 64;
constexpr int64_t kMostTokensPerCell = 1024, kMostReadsPerCell = 4096, kMostInitialValues = 256, kMostReach = 4096;

// Each node's strongly connected component, without the links that are `cut`.
std::vector<int> componentsOf(const Model& model, const std::vector<bool>& cut) {
  Digraph readers(model.nodes.size());
  for (size_t i = 0; i < model.links.size(); ++i)
    if (!cut[i]) readers[model.writer(model.links[i])].push_back(model.links[i].to.star);
  std::vector<int> componentOf(model.nodes.size());
  for (const std::vector<int>& component : strongComponents(readers))
    for (const int node : component) componentOf[node] = component[0];
  return componentOf;
}

// Long delays along time stay arcs. Where nothing on a loop looks ahead, they only join an iteration to later ones, so
// fusing the rest cannot cause a deadlock.
std::vector<bool> longLinks(const Model& model) {
  std::vector<bool> cut(model.links.size());
  const std::vector<int> componentOf = componentsOf(model, cut);
  const Axis time = model.time;
  std::vector<bool> looksAhead(model.nodes.size(), time == Row);
  for (const Link& link : model.links) {
    const Port& port = model.input(link);
    if (port.after[time] > 0 || (port.before[time] > 0 && port.border > Border::Nearest))
      looksAhead[componentOf[link.to.star]] = true;
  }
  for (size_t i = 0; const Link& link : model.links) {
    const int64_t delay = link.delay()[time], breadth = time == Col ? 1 : cappedVolume(with(link.extent, time, 1));
    cut[i++] = !looksAhead[componentOf[link.to.star]] && cappedProduct(delay, breadth) >= kEnoughTokens &&
               delay >= model.nodes[link.to.star].repetitions[time] * model.input(link).rate[time];
  }
  return cut;
}

bool hasCapacity(const Model& model, const Node& node) {
  const auto sized = [&](int channel) { return model.channels[channel].capacity.has_value(); };
  return std::any_of(node.outputs[0].begin(), node.outputs[0].end(), sized) ||
         std::ranges::any_of(node.inputs, [&](int link) { return sized(model.links[link].channel); });
}

// Fills in the loop's cells, and tells whether its nodes suit fusion.
bool measure(const Model& model, Loop& loop) {
  Shape periods{};
  for (const auto& [node, firings] : loop.firingsPerCell)
    for (const Axis axis : kAxes) periods[axis] = std::gcd(periods[axis], model.nodes[node].repetitions[axis]);
  int64_t tokens = 0;
  for (auto& [index, firings] : loop.firingsPerCell) {
    const Node& node = model.nodes[index];
    const auto* formula = dynamic_cast<const TokenFormula*>(node.star.get());
    if (!formula || !formula->hasFormula() || hasCapacity(model, node)) return false;
    for (const Axis axis : kAxes) {
      firings[axis] = node.repetitions[axis] / periods[axis];
      if (tokens == 0) loop.cells[axis] = node.firings[axis] / firings[axis];
    }
    tokens += std::min(cappedVolume(firings * node.star->outputs[0].rate), kMaxCount / 2);
    if (node.firings != loop.cells * firings || tokens > kMostTokensPerCell) return false;
  }
  int64_t reads = 0;
  for (const auto& [index, firings] : loop.firingsPerCell)
    for (const Port& port : model.nodes[index].star->inputs) {
      reads +=
          std::min(cappedProduct(volume(firings), cappedVolume(port.before + port.rate + port.after)), kMaxCount / 2);
      if (reads > kMostReadsPerCell) return false;
    }
  return cappedVolume(loop.cells) >= 1;
}

bool suitsFusion(const Model& model, const Loop& loop, const Link& link) {
  const Port& port = model.input(link);
  const auto suits = [](const Hop& hop) { return hop.hold == 1 && hop.initial.size() <= kMostInitialValues; };
  return (port.border == Border::Zero || port.before + port.after == Index{}) &&
         std::ranges::all_of(link.hops, suits) && link.extent == model.nodes[link.to.star].firings * port.rate &&
         link.extent == model.channels[link.channel].extent &&
         link.extent == loop.cells * loop.firingsPerCell.at(model.writer(link)) * model.channels[link.channel].rate;
}

std::optional<Scan> findScan(const std::vector<CellCode::Tap>& taps, const Shape& cells, Axis time) {
  std::vector<Axis> axes;
  for (const Axis axis : kAxes)
    if (std::ranges::any_of(taps, [&](const CellCode::Tap& tap) { return tap.offset[axis] != 0; }))
      axes.push_back(axis);
  if (axes.size() != 1 && axes != std::vector{Row, Col}) return std::nullopt;
  Scan scan{axes.back(), axes.back() == Col ? Row : Col};
  const Axis along = scan.along, across = scan.across;
  for (const CellCode::Tap& tap : taps) {
    const Axis deciding = tap.offset[across] != 0 ? across : along;
    if (tap.offset[deciding] > 0) scan.direction[deciding] = -1;
  }

  // The tokens that the scheduler could fire at once, were each cell one.
  int64_t independent = cells[along];
  for (const CellCode::Tap& tap : taps) {
    const int64_t up = -tap.offset[across] * scan.direction[across], left = -tap.offset[along] * scan.direction[along];
    if (up < 0 || (up == 0 && left < 0) || tap.offset[time] > 0 || up + std::abs(left) > kMostReach)
      return std::nullopt;
    if (up == 0) independent = std::min(independent, left);
    scan.feedbacks.push_back({tap.input, tap.output, up, left});
  }
  if (along != Col)
    independent =
        cappedProduct(independent, time == Col ? cells[Col] : cappedVolume(with(with(cells, along, 1), time, 1)));
  return independent < kEnoughTokens ? std::optional(scan) : std::nullopt;
}

std::optional<Fusion> fuseLoop(const Model& model, Loop& loop) {
  const auto suits = [&](int link) { return suitsFusion(model, loop, model.links[link]); };
  if (!measure(model, loop) || !std::ranges::all_of(loop.innerLinks, suits)) return std::nullopt;
  const std::optional<CellCode> cell = writeCell(model, loop, true);
  std::optional<Scan> scan = cell ? findScan(cell->taps, loop.cells, model.time) : std::nullopt;
  if (!scan) return std::nullopt;

  const auto star = std::make_shared<RecursionStar>(std::move(*scan), loop.cells, model.time, *cell,
                                                    writeCell(model, loop, false).value());
  std::vector<int> members;
  members.reserve(loop.firingsPerCell.size());
  for (const auto& [node, firings] : loop.firingsPerCell) members.push_back(node);
  Fusion fusion = startFusion(model, members, star);
  const auto scaleOf = [&](int node) { return loop.firingsPerCell.at(node) * star->cellsPerFiring(); };
  for (const Axis axis : kAxes) {
    fusion.node.repetitions[axis] /= scaleOf(members.back())[axis];
    fusion.node.firings[axis] /= scaleOf(members.back())[axis];
  }

  std::map<int, int> portOfLink;
  for (const int member : members)
    for (const int link : model.nodes[member].inputs) {
      if (loop.isInner(link)) continue;
      portOfLink[link] = static_cast<int>(star->inputs.size());
      adoptInput(model, link, scaleOf(member), fusion, *star);
    }
  for (const CellCode::Token& token : cell->inputs)
    star->streams.push_back({token.index, portOfLink[token.owner], false, token.at});
  for (const CellCode::Token& token : cell->outputs) {
    if (token.at == Index{}) adoptOutput(model, token.owner, scaleOf(token.owner), fusion, *star);
    star->streams.push_back({static_cast<int>(cell->code.inputs().size()) + token.index,
                             static_cast<int>(star->outputs.size()) - 1, true, token.at});
  }
  for (const auto& [node, firing] : cell->order)
    star->order.push_back({model.nodes[node].instance, firing, loop.firingsPerCell.at(node)});
  return fusion;
}

}  // namespace

std::vector<Fusion> fuseLoops(const Model& model) {
  const std::vector<bool> cut = longLinks(model);
  const std::vector<int> componentOf = componentsOf(model, cut);
  std::map<int, Loop> loops;
  for (int index = 0; index < std::ssize(model.links); ++index) {
    const int reader = model.links[index].to.star;
    if (cut[index] || componentOf[reader] != componentOf[model.writer(model.links[index])]) continue;
    Loop& loop = loops[componentOf[reader]];
    loop.firingsPerCell[reader] = kUnit;
    loop.innerLinks.push_back(index);
  }
  std::vector<Fusion> fusions;
  for (auto& [component, loop] : loops)
    if (std::optional<Fusion> fusion = fuseLoop(model, loop)) fusions.push_back(std::move(*fusion));
  return fusions;
}

}  // namespace mdsdf
