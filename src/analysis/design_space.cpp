#include "analysis/design_space.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/execution.hpp"

namespace mdsdf::analysis {
namespace {

/// Each of thousands of designs is simulated for up to 200 iterations.
constexpr int64_t kMaxExploredFirings = 100'000;

/// By arc: its capacity, or else two iterations' tokens and its delay. `fifo` has a link for each arc.
std::vector<int64_t> arcTokens(const Model& fifo) {
  std::vector<int64_t> tokens;
  for (const Link& link : fifo.links) {
    const Shape space = fifo.input(link).rate * fifo.nodes[link.to.star].repetitions;
    const int64_t delayed = cappedVolume(with(space, fifo.time, link.delay()[fifo.time]));
    tokens.push_back(
        fifo.channels[link.channel].capacity.value_or(cappedSum(cappedProduct(2, cappedVolume(space)), delayed)));
    if (tokens.back() > kMaxBufferTokens)
      throw Error(link.where, "this arc's buffer is beyond the limit of 2^40 tokens");
  }
  return tokens;
}

/// Each buffer holds as much as the arcs on the roomiest way to a reader.
Capacities capacities(const Model& model, const std::vector<int64_t>& arcTokens) {
  Capacities all(model.channels.size());
  for (const Link& link : model.links) {
    int64_t tokens = 0;
    for (const Hop& hop : link.hops) tokens += arcTokens[hop.arc];
    all[link.channel] = std::max(all[link.channel], tokens);
  }
  return all;
}

void checkRuns(const Network& network, const std::vector<int64_t>& arcTokens) {
  checkOrder(network);
  if (std::optional<Diagnostic> fault = capacityFault(network, capacities(network.model, arcTokens))) {
    fault->notes.emplace_back(
        "hint: give the arc a `capacity`; without one it holds two iterations' tokens and its delay");
    throw Error(std::vector{*fault});
  }
}

}  // namespace

DesignSpace::DesignSpace(const std::shared_ptr<const Graph>& graph, Platform onto, Approach approach)
    : platform(std::move(onto)), model(timedModel(graph, Buffering::Fifo)) {
  const Model sharedModel = timedModel(graph, Buffering::Shared);
  if (approach != Approach::Shared) fifo_ = buildNetwork(model, kMaxExploredFirings);
  if (approach != Approach::Fifo) shared_ = buildNetwork(sharedModel, kMaxExploredFirings);
  arcTokens_ = arcTokens(model);
  // Sharing never leaves less room, so if any design runs, those that share everything do.
  if (shared_) checkRuns(*shared_, arcTokens_);
  try {
    if (fifo_) checkRuns(*fifo_, arcTokens_);
  } catch (const Error& error) {
    if (!shared_) throw;
    Diagnostic fault = error.diagnostics().front();
    fault.message = "with nothing shared: " + fault.message;
    warn(fault);
    fifoRuns = false;
  }

  addStars(sharedModel);
  addBuffers(model, false, fifo_ ? &*fifo_ : nullptr);
  addBuffers(sharedModel, true, shared_ ? &*shared_ : nullptr);
  for (Task& star : stars) {
    std::ranges::stable_sort(star.reads, {}, [&](int link) { return arcOfLink_[link]; });
    std::ranges::stable_sort(star.writes, {}, [&](int buffer) { return arcOfBuffer_[buffer]; });
  }
  largestFirst.resize(buffers.size());
  std::ranges::iota(largestFirst, 0);
  std::ranges::stable_sort(largestFirst, std::greater<>(), [&](int buffer) { return buffers[buffer].bytes; });
  findScales();
}

void DesignSpace::addStars(const Model& sharedModel) {
  for (const Node& node : model.nodes) {
    Task star{volume(node.repetitions)};
    const auto& byType = node.star->timing.ticks;
    for (const Platform::Core& core : platform.cores) {
      const auto entry = std::ranges::find_if(
          byType, [&](const auto& candidate) { return candidate.first.empty() || candidate.first == core.type; });
      if (entry != byType.end()) star.cores.push_back(static_cast<int>(star.ticks.size()));
      star.ticks.push_back(entry == byType.end() ? 0 : std::max<int64_t>(entry->second, 1));
    }
    if (star.cores.empty()) {
      std::vector<std::string> types;
      for (const Platform::Core& core : platform.cores)
        if (!std::ranges::contains(types, core.type)) types.push_back(core.type);
      throw Error(node.where,
                  fmt::format("no core can run '{}': its `time` is for '{}', a type that the platform lacks", node.name,
                              byType.front().first),
                  suggestName(byType.front().first, types));
    }
    stars.push_back(std::move(star));
  }
  findCasts(sharedModel);
}

void DesignSpace::findCasts(const Model& sharedModel) {
  const std::vector<Graph::Arc>& arcs = model.graph->arcs;
  std::vector<char> vanishes(stars.size(), 1);
  for (const Node& node : sharedModel.nodes) vanishes[node.instance] = 0;
  std::map<std::pair<int, int>, int> castOfOutput;
  for (const Graph::Arc& arc : arcs) {
    Endpoint origin = arc.from;
    while (vanishes[origin.star] != 0) origin = arcs[model.nodes[origin.star].inputs.front()].from;
    const auto [cast, isNew] = castOfOutput.try_emplace({origin.star, origin.port}, casts_);
    casts_ += isNew ? 1 : 0;
    castOfArc_.push_back(cast->second);
    if (vanishes[arc.to.star] != 0) stars[arc.to.star].cast = cast->second;
    if (!isNew || vanishes[arc.to.star] != 0) multicasts.push_back(cast->second);
  }
  std::ranges::sort(multicasts);
  multicasts.erase(std::ranges::unique(multicasts).begin(), multicasts.end());
}

DesignSpace::Transfer DesignSpace::transfer(int64_t tokens, int64_t tokenBytes) const {
  const auto at = [&](double bandwidth) {
    const double ticks = std::ceil(static_cast<double>(cappedProduct(tokens, tokenBytes)) / bandwidth);
    return static_cast<int64_t>(std::min(ticks, static_cast<double>(kMaxCount)));
  };
  return {at(platform.scratchpadBandwidth), at(platform.globalBandwidth)};
}

/// Without a `network`, no design uses these buffers.
void DesignSpace::addBuffers(const Model& from, bool shared, const Network* network) {
  const Capacities tokens = capacities(from, arcTokens_);
  for (int index = 0; index < std::ssize(from.channels); ++index) {
    const Channel& channel = from.channels[index];
    const int id = static_cast<int>(buffers.size()), writer = from.nodes[channel.from.star].instance;
    Buffer buffer{.name = bufferName(from, index),
                  .shared = shared,
                  .tokens = tokens[index],
                  .bytes = cappedProduct(tokens[index], channel.tokenBytes),
                  .tooSmall = network != nullptr && tokens[index] < network->least[index],
                  .stars = {writer},
                  .write = transfer(volume(channel.rate), channel.tokenBytes)};
    int firstArc = std::numeric_limits<int>::max();
    for (const int linkIndex : channel.links) {
      const Link& link = from.links[linkIndex];
      const Port& input = from.input(link);
      const int reader = from.nodes[link.to.star].instance;
      firstArc = std::min(firstArc, link.hops.front().arc);
      buffer.stars.push_back(reader);
      buffer.links.push_back(static_cast<int>(links.size()));
      stars[reader].reads.push_back(buffer.links.back());
      arcOfLink_.push_back(link.hops.back().arc);
      links.push_back({id, reader, network != nullptr ? &network->links[linkIndex] : nullptr,
                       transfer(cappedVolume(input.before + input.rate + input.after), channel.tokenBytes)});
    }
    buffer.cast = castOfArc_[firstArc];
    stars[writer].writes.push_back(id);
    arcOfBuffer_.push_back(firstArc);
    buffers.push_back(std::move(buffer));
  }
  if (network == nullptr) return;
  firings = std::max(firings, network->firings);
  irregularIterations = std::max(irregularIterations, network->irregularIterations);
}

void DesignSpace::findScales() {
  int64_t worst = 0;
  for (const Task& star : stars) {
    int64_t global = std::ranges::max(star.ticks), slowest = global;
    const auto add = [&](const Transfer& move, const Buffer& buffer) {
      if (buffer.shared) return;
      global = cappedSum(global, move.global);
      slowest = cappedSum(slowest, std::max(move.global, move.scratchpad));
    };
    for (const int link : star.reads) add(links[link].read, buffers[links[link].buffer]);
    for (const int buffer : star.writes) add(buffers[buffer].write, buffers[buffer]);
    serialTicks = cappedSum(serialTicks, cappedProduct(global, star.firings));
    worst = cappedSum(worst, cappedProduct(slowest, star.firings));
  }
  for (const Buffer& buffer : buffers)
    if (!buffer.shared) fifoBytes = cappedSum(fifoBytes, buffer.bytes);
  if (worst > kMaxIterationTicks)
    throw Error(platform.where, "on this platform an iteration may take more than the limit of 2^53 ticks");
  if (fifoBytes > kMaxCount) throw Error(model.graph->where, "the buffers take more than the limit of 2^62 bytes");
}

Design DesignSpace::firstDesign(bool shared) const {
  Design design{std::vector<char>(casts_, shared ? 1 : 0), {}, std::vector(buffers.size(), kGlobal)};
  for (const Task& star : stars) design.cores.push_back(star.cores.front());
  return design;
}

std::vector<int64_t> DesignSpace::memorySizes() const {
  std::vector<int64_t> sizes;
  sizes.reserve(platform.cores.size() + 1);
  for (const Platform::Core& core : platform.cores) sizes.push_back(core.scratchpad);
  sizes.push_back(platform.memory);
  return sizes;
}

Load loadOf(const DesignSpace& space, const Design& design) {
  const int cores = space.globalMemory();
  Load load{.ticks = std::vector<int64_t>(2 * cores + 1)};
  for (int index = 0; index < std::ssize(space.stars); ++index) {
    const DesignSpace::Task& star = space.stars[index];
    if (!DesignSpace::has(design, star)) continue;
    int64_t& busy = load.ticks[design.cores[index]];
    load.cores += busy == 0 ? 1 : 0;
    busy += star.firings * star.ticks[design.cores[index]];
  }
  for (int index = 0; index < std::ssize(space.buffers); ++index) {
    const DesignSpace::Buffer& buffer = space.buffers[index];
    if (!DesignSpace::has(design, buffer)) continue;
    const int memory = space.memoryOf(design, design.hosts[index]);
    const auto add = [&](int star, const DesignSpace::Transfer& transfer) {
      const int64_t ticks = space.stars[star].firings * space.ticks(transfer, design.cores[star], memory);
      load.ticks[design.cores[star]] += ticks;
      load.ticks[cores + memory] += ticks;
    };
    add(buffer.stars.front(), buffer.write);
    for (const int link : buffer.links) add(space.links[link].star, space.links[link].read);
    load.bytes += buffer.bytes;
  }
  return load;
}

}  // namespace mdsdf::analysis
