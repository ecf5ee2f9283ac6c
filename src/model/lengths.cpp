#include "model/lengths.hpp"

#include <cmath>
#include <deque>
#include <utility>

namespace mdsdf {
namespace {

class LengthFinder {
 public:
  LengthFinder(const Graph& graph, const Topology& topology, const std::vector<Shape>& repetitions)
      : graph_(graph), topology_(topology), repetitions_(repetitions), time_(graph.time) {}

  Lengths find(std::optional<int64_t> iterations) && {
    lengths_.iterations.assign(topology_.parts, iterations.value_or(1));
    covered_.assign(graph_.stars.size(), 0);
    if (!iterations) followStreams();
    for (int star = 0; star < static_cast<int>(graph_.stars.size()); ++star) record(star);
    countPadding();
    followSampleRates();
    return std::move(lengths_);
  }

 private:
  const Star& star(int index) const { return *graph_.stars[index].star; }

  // The length of an output of a star that a stream feeds.
  int64_t streamLength(Endpoint from) const {
    const Star& writer = star(from.star);
    if (writer.file) return writer.file->extent[time_];
    const int64_t rate = writer.outputs[from.port].rate[time_];
    if (!writer.traits.endsWithInput) return cappedProduct(covered_[from.star], rate);
    const __int128 consumed = writer.inputs[0].rate[time_];
    return static_cast<int64_t>((static_cast<__int128>(inputLength_[from.star]) * rate + consumed - 1) / consumed);
  }

  void followStreams() {
    inputLength_.assign(graph_.stars.size(), 0);
    for (const std::vector<int>& component : topology_.components) {
      std::deque<int> queue(component.begin(), component.end());
      for (; !queue.empty(); queue.pop_front()) {
        const int index = queue.front();
        if (!coverInputs(index)) continue;
        int64_t& iterations = lengths_.iterations[topology_.partOf[index]];
        iterations = std::max(iterations, ceilDiv(covered_[index], repetitions_[index][time_]));
        for (const int arc : topology_.arcsOut[index])
          if (topology_.componentOf[graph_.arcs[arc].to.star] == topology_.componentOf[index])
            queue.push_back(graph_.arcs[arc].to.star);
      }
    }
  }

  bool coverInputs(int index) {
    const std::pair before(covered_[index], inputLength_[index]);
    const Star& reader = star(index);
    if (reader.file && !repeatsFile(reader, time_))
      covered_[index] = ceilDiv(reader.file->extent[time_], reader.outputs[0].rate[time_]);
    for (const int in : topology_.arcsIn[index]) {
      const Graph::Arc& arc = graph_.arcs[in];
      if (covered_[arc.from.star] == 0) continue;
      const int64_t length = streamLength(arc.from);
      inputLength_[index] = std::max(inputLength_[index], length);
      covered_[index] = std::max(covered_[index], ceilDiv(length, readingPort(graph_, arc).rate[time_]));
    }
    return before != std::pair(covered_[index], inputLength_[index]);
  }

  void record(int index) {
    const bool streamed = covered_[index] > 0;
    const int64_t whole = cappedProduct(repetitions_[index][time_], lengths_.iterations[topology_.partOf[index]]);
    const Shape firings = with(repetitions_[index], time_, streamed ? covered_[index] : whole);
    lengths_.firings.push_back(firings);
    std::vector<Shape>& extents = lengths_.extents.emplace_back();
    for (int port = 0; const Port& output : star(index).outputs) {
      if (cappedProduct(cappedVolume(with(firings, time_, whole)), volume(output.rate)) > kMaxCount)
        throw Error(graph_.stars[index].where,
                    fmt::format("'{}' would write more than 2^62 tokens in this run", graph_.stars[index].name));
      extents.push_back(firings * output.rate);
      if (streamed) extents.back()[time_] = streamLength({index, port});
      ++port;
    }
    if (cappedVolume(firings) > kMaxCount)
      throw Error(graph_.stars[index].where,
                  fmt::format("'{}' would fire more than 2^62 times in this run", graph_.stars[index].name));
  }

  void countPadding() {
    for (const Graph::Arc& arc : graph_.arcs) {
      const Shape& written = lengths_.extents[arc.from.star][arc.from.port];
      const int64_t read = lengths_.firings[arc.to.star][time_] * readingPort(graph_, arc).rate[time_];
      const int64_t missing = volume(with(written, time_, std::max<int64_t>(read - written[time_], 0)));
      lengths_.paddedTokens += std::min(missing, kMaxCount - lengths_.paddedTokens);
    }
  }

  double speedAcross(const Graph::Arc& arc) const {
    return *lengths_.speeds[arc.from.star] * static_cast<double>(writingPort(graph_, arc).rate[Col]) /
           static_cast<double>(readingPort(graph_, arc).rate[Col]);
  }

  void followSampleRates() {
    lengths_.speeds.resize(graph_.stars.size());
    std::vector<double> fileRates(graph_.stars.size());  // Of the sound that gave each star its speed.
    std::vector<int> queue, mixers;
    for (int index = 0; index < static_cast<int>(graph_.stars.size()); ++index) {
      if (!star(index).file || !star(index).file->sampleRate) continue;
      fileRates[index] = *star(index).file->sampleRate;
      lengths_.speeds[index] = fileRates[index] / static_cast<double>(star(index).outputs[0].rate[Col]);
      queue.push_back(index);
    }
    for (size_t i = 0; i < queue.size(); ++i) {
      for (const int out : topology_.arcsOut[queue[i]]) {
        const Graph::Arc& arc = graph_.arcs[out];
        std::optional<double>& speed = lengths_.speeds[arc.to.star];
        if (!speed) {
          speed = speedAcross(arc);
          fileRates[arc.to.star] = fileRates[queue[i]];
          queue.push_back(arc.to.star);
        } else if (fileRates[arc.to.star] != fileRates[queue[i]] && std::abs(speedAcross(arc) / *speed - 1) > 1e-9) {
          mixers.push_back(arc.to.star);
        }
      }
    }
    forgetSpeedsFrom(std::move(mixers));
  }

  // Where sounds of different rates meet unconverted, no rate is right.
  void forgetSpeedsFrom(std::vector<int> queue) {
    for (size_t i = 0; i < queue.size(); ++i)
      if (std::exchange(lengths_.speeds[queue[i]], std::nullopt))
        for (const int out : topology_.arcsOut[queue[i]]) queue.push_back(graph_.arcs[out].to.star);
  }

  const Graph& graph_;
  const Topology& topology_;
  const std::vector<Shape>& repetitions_;
  Axis time_;
  Lengths lengths_;
  std::vector<int64_t> covered_;      // Firings that cover the streams that feed a star; 0 if none does.
  std::vector<int64_t> inputLength_;  // The longest of those streams.
};

}  // namespace

bool repeatsFile(const Star& star, Axis time) {
  return star.file && star.file->repeat.value_or(time == Frame && !star.file->hasFrameAxis);
}

Lengths findLengths(const Graph& graph, const Topology& topology, const std::vector<Shape>& repetitions,
                    std::optional<int64_t> iterations) {
  return LengthFinder(graph, topology, repetitions).find(iterations);
}

}  // namespace mdsdf
