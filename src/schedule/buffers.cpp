#include "schedule/buffers.hpp"

#include <algorithm>

#include "model/needs.hpp"

namespace mdsdf {
namespace {

// The steps around a node, from the root inward, each with the place of the next in its body.
using Path = std::vector<std::pair<const Step*, size_t>>;

class BufferSizer {
 public:
  BufferSizer(const Model& model, const BufferLayout& layout) : model_(model), layout_(layout) {}

  std::map<int, Buffer> size(const Step& root) {
    Path path;
    findPaths(root, path);
    std::map<int, Buffer> buffers;
    for (const Step::Member& member : root.members)
      for (const std::vector<int>& channels : model_.nodes[member.node].outputs)
        for (const int channel : channels) buffers[channel] = sizeOf(channel);
    return buffers;
  }

 private:
  void findPaths(const Step& step, Path& path) {
    for (const int channel : step.privateChannels) privateTo_[channel] = &step;
    path.emplace_back(&step, 0);
    if (step.body.empty())
      for (const Step::Member& member : step.members) paths_[member.node] = path;
    for (const Step& child : step.body) {
      findPaths(child, path);
      ++path.back().second;
    }
    path.pop_back();
  }

  static const Step* findStep(const Path& path, size_t from, Step::Kind kind, Axis axis) {
    for (size_t depth = from; depth < path.size(); ++depth)
      if (path[depth].first->kind == kind && path[depth].first->axis == axis) return path[depth].first;
    return nullptr;
  }

  std::optional<Axis> unrolledAlong(int channel) const {
    const auto split = privateTo_.find(channel);
    return split != privateTo_.end() && split->second->unrolled ? std::optional(split->second->axis) : std::nullopt;
  }

  // The tokens along a Sweep's axis that are live for one reader in one step, and whether any outlive the step.
  std::pair<int64_t, bool> liveInSweep(const Link& link, size_t depth) const {
    const int writerNode = model_.writer(link), readerNode = link.to.star;
    const Path &writerPath = paths_.at(writerNode), &readerPath = paths_.at(readerNode);
    const Step& sweep = *writerPath[depth].first;
    const Step::Member &writer = sweep.member(writerNode), &reader = sweep.member(readerNode);
    const Reach seen = (unrolledAlong(link.channel) == sweep.axis ? unrolledReach : reach)(model_, link, sweep.axis);
    const int64_t rate = model_.channels[link.channel].rate[sweep.axis];

    const Step* weave = findStep(writerPath, depth, Step::Kind::Weave, sweep.axis);
    const Step* split = findStep(readerPath, depth, Step::Kind::Split, sweep.axis);
    const int64_t overrun = weave ? weave->member(writerNode).overrun : 0;
    const int64_t first = split ? split->member(readerNode).trail : reader.lead;
    const int64_t oldest =
        floorDiv(first * seen.consumed - (sweep.reversed ? seen.ahead : seen.back), link.hold(sweep.axis));
    const int64_t kept = (writer.lead + overrun) * rate - oldest, written = sweep.length * writer.unit * rate;
    // A reader that goes first frees a step's worth before the writer needs it.
    const bool readsFirst = readerPath[depth].second < writerPath[depth].second;
    return {readsFirst ? std::max(kept, written + overrun * rate) : kept + written, kept > 0};
  }

  // Each loop around both ends of a link narrows the live box along its axis, until tokens outlive one of its steps.
  // From there on all of the other axes is live.
  Shape liveBox(const Link& link, const Step* privateTo) const {
    const Channel& channel = model_.channels[link.channel];
    const Path &writerPath = paths_.at(channel.from.star), &readerPath = paths_.at(link.to.star);
    Shape box = with(channel.extent, model_.time, kMaxCount);
    std::optional<Axis> keptAlong;
    for (size_t depth = 0; depth < std::min(writerPath.size(), readerPath.size()); ++depth) {
      const Step& step = *writerPath[depth].first;
      if (&step != readerPath[depth].first || step.kind == Step::Kind::Fire) break;
      if (step.kind == Step::Kind::Split) {
        if (&step != privateTo) break;
        const Step::Member& writer = step.member(channel.from.star);
        const int64_t firings = step.length * writer.unit + writer.lead - writer.trail;
        box[step.axis] = std::min(box[step.axis], firings * channel.rate[step.axis]);
        continue;
      }
      // What a piece recomputes, the loops outside it need not keep.
      if (privateTo && findStep(writerPath, depth, Step::Kind::Split, step.axis)) continue;
      if (keptAlong.value_or(step.axis) != step.axis) break;
      if (step.kind == Step::Kind::Weave) {
        const auto index = static_cast<int>(&link - model_.links.data());
        const auto span = std::ranges::lower_bound(step.liveSpans, std::pair<int, int64_t>(index, 0));
        if (span != step.liveSpans.end() && span->first == index)
          box[step.axis] = std::min(box[step.axis], span->second);
        break;
      }
      const auto [span, outlives] = liveInSweep(link, depth);
      box[step.axis] = std::min(box[step.axis], span);
      if (outlives) keptAlong = step.axis;
    }
    return box;
  }

  // A delay may be longer than the run, but the writer never writes more than that.
  void fitToRun(const Channel& channel, Buffer& buffer) const {
    const Step& root = *paths_.at(channel.from.star)[0].first;
    const Step::Member& writer = root.member(channel.from.star);
    const int64_t firings = model_.nodes[channel.from.star].firings[root.axis];
    const int64_t most = std::max(firings, writer.lead + root.length * writer.unit);
    buffer.extent[root.axis] = std::min(buffer.extent[root.axis], most * channel.rate[root.axis]);
  }

  // Rounds each ring to whole steps of the writer, so that its boxes never meet the seam.
  void alignRings(const Channel& channel, Buffer& buffer) const {
    constexpr int64_t kLongestRounded = 1 << 16;
    std::array<bool, 4> aligned{};
    const Path& path = paths_.at(channel.from.star);
    for (auto at = path.rbegin(); at != path.rend(); ++at) {
      const Step& step = *at->first;
      const Axis axis = step.axis;
      if (step.kind != Step::Kind::Sweep || step.reversed || std::exchange(aligned[axis], true)) continue;
      if (axis != model_.time && buffer.extent[axis] == channel.extent[axis]) continue;
      const Step::Member& writer = step.member(channel.from.star);
      const int64_t tokens = step.length * writer.unit * channel.rate[axis];
      buffer.origin[axis] = writer.lead * channel.rate[axis];
      if (axis == Row || (axis == Col && tokens <= kLongestRounded))
        buffer.extent[axis] = roundUp(buffer.extent[axis], tokens);
    }
  }

  void addAprons(const Channel& channel, Buffer& buffer) const {
    for (const auto& [step, place] : paths_.at(channel.from.star)) {
      const bool cutsColumns = step->axis == Col || step->member(channel.from.star).lanes[Col] > 1;
      if (step->kind != Step::Kind::Fire && cutsColumns) return;
    }
    for (const int index : channel.links) {
      const Link& link = model_.links[index];
      const Port& port = model_.input(link);
      const bool first = buffer.apronBefore + buffer.apronAfter == 0;
      if (port.before[Col] + port.after[Col] > channel.extent[Col] || !(first || port.border == buffer.border))
        continue;
      buffer.border = port.border;
      buffer.apronBefore = std::max(buffer.apronBefore, port.before[Col]);
      buffer.apronAfter = std::max(buffer.apronAfter, port.after[Col]);
    }
  }

  // Rows start on cache lines, and not all in the same sets of the cache.
  static void alignRows(const Channel& channel, Buffer& buffer) {
    constexpr int64_t kAliasingBytes = 2048;
    const int64_t line = std::max<int64_t>(kCacheLine / channel.tokenBytes, 1);
    const bool isLong = buffer.extent[Col] >= 2 * line;
    buffer.indent = roundUp(buffer.apronBefore, isLong ? line : 1);
    buffer.pitch = roundUp(buffer.indent + buffer.extent[Col] + buffer.apronAfter, isLong ? line : 1);
    if (buffer.extent[Row] > 1 && buffer.pitch % (line * kAliasingBytes / kCacheLine) == 0) buffer.pitch += line;
  }

  Buffer sizeOf(int index) const {
    const Channel& channel = model_.channels[index];
    const auto owner = privateTo_.find(index);
    const Step* split = owner == privateTo_.end() ? nullptr : owner->second;
    Buffer buffer;
    buffer.unrolled = unrolledAlong(index);
    for (const int link : channel.links) {
      const Shape live = liveBox(model_.links[link], split);
      for (const Axis axis : kAxes) buffer.extent[axis] = std::max(buffer.extent[axis], live[axis]);
    }
    buffer.pitch = buffer.extent[Col];
    if (layout_.padded && !channel.capacity) {
      fitToRun(channel, buffer);
      alignRings(channel, buffer);
      addAprons(channel, buffer);
      alignRows(channel, buffer);
    }
    if (split)
      buffer.copies = static_cast<int>(std::min<int64_t>(layout_.threads, ceilDiv(split->periods, split->length)));
    buffer.tokens = cappedProduct(cappedVolume(with(buffer.extent, Col, buffer.pitch)), buffer.copies);
    buffer.bytes = cappedProduct(buffer.tokens, channel.tokenBytes);
    return buffer;
  }

  const Model& model_;
  const BufferLayout& layout_;
  std::map<int, Path> paths_;
  std::map<int, const Step*> privateTo_;
};

}  // namespace

std::map<int, Buffer> sizeBuffers(const Model& model, const Step& root, const BufferLayout& layout) {
  return BufferSizer(model, layout).size(root);
}

}  // namespace mdsdf
