#include "report/analysis.hpp"

#include <fmt/format.h>

#include "report/table.hpp"

namespace mdsdf {
namespace {

using analysis::Analysis;
using analysis::Period;
using analysis::Sizing;
using analysis::Sizings;
using Rows = std::vector<std::vector<std::string>>;

std::string throughputText(const Period& period) {
  return period.ticks == 0 ? "unlimited" : fmt::format("{:.6g}", 1 / period.value());
}

std::string paceText(const analysis::Pace& pace) {
  return fmt::format(
      "period          {} ticks per iteration\n"
      "throughput      {} iterations per tick\n"
      "latency         {} ticks for the first iteration\n"
      "critical cycle  {}\n",
      pace.period.text(), throughputText(pace.period), pace.latency,
      pace.criticalCycle.empty() ? "none" : commaList(pace.criticalCycle));
}

std::string buffersText(const Analysis& analysis, const Sizing& point) {
  Rows rows{{"buffer", "readers", "tokens", "bytes"}};
  for (size_t i = 0; i < point.capacities.size(); ++i) {
    const analysis::BufferName& buffer = analysis.buffers[i];
    rows.push_back({buffer.from, commaList(buffer.to), std::to_string(point.capacities[i]),
                    std::to_string(cappedProduct(point.capacities[i], buffer.tokenBytes))});
  }
  return tableText("llrr", rows);
}

std::string changesText(const Analysis& analysis, const Sizing& from, const Sizing& to) {
  std::vector<std::string> changes;
  for (size_t i = 0; i < to.capacities.size(); ++i)
    if (to.capacities[i] != from.capacities[i])
      changes.push_back(fmt::format("{}: {}", bufferText(analysis.buffers[i]), to.capacities[i]));
  return commaList(changes);
}

std::string tradeoffText(const Analysis& analysis, const Sizings& front) {
  std::string text;
  if (!front.points.empty()) {
    Rows rows{{"tokens", "bytes", "period", "throughput", "changes from the row above"}};
    for (size_t i = 0; i < front.points.size(); ++i) {
      const Sizing& point = front.points[i];
      rows.push_back({std::to_string(point.tokens), std::to_string(point.bytes), point.period.text(),
                      throughputText(point.period), changesText(analysis, front.points[i > 0 ? i - 1 : 0], point)});
    }
    text = "\nThe least buffers that avoid deadlock:\n" + buffersText(analysis, front.points.front()) +
           "\nThe trade-off between room and period:\n" + tableText("rrrrl", rows);
  }
  if (front.stoppedAt)
    text += fmt::format("\nThe trade-off is incomplete: it is exact only below {} tokens.\n", *front.stoppedAt);
  return text;
}

std::string leastBuffersText(const Analysis& analysis, const Sizings& least) {
  if (least.stoppedAt)
    return fmt::format("\nThe search is incomplete: that period takes at least {} tokens.\n", *least.stoppedAt);
  const Sizing& point = least.points.front();
  return fmt::format("\nThe least buffers for that period hold {} tokens in {} bytes, and give a period of {}:\n{}",
                     point.tokens, point.bytes, point.period.text(), buffersText(analysis, point));
}

}  // namespace

std::string commaList(const std::vector<std::string>& texts) { return fmt::format("{}", fmt::join(texts, ", ")); }

std::string bufferText(const analysis::BufferName& buffer) {
  const size_t others = buffer.to.size() - 1;
  return buffer.from + " -> " + buffer.to.front() + (others > 0 ? fmt::format(" and {} more", others) : "");
}

std::string firingsText(const std::vector<analysis::TimedFiring>& firings) {
  if (firings.empty()) return "";
  Rows rows{{"start", "end", "star", "firing", firings.front().core.empty() ? "" : "core"}};
  for (const analysis::TimedFiring& firing : firings) {
    rows.push_back({std::to_string(firing.start), std::to_string(firing.end), firing.star, toText(firing.position, 0),
                    firing.core});
  }
  return "\n" + tableText("rrlll", rows);
}

std::string analysisText(const Analysis& analysis) {
  std::string text = analysis.pace ? paceText(*analysis.pace) + firingsText(analysis.pace->firings)
                                   : "The graph deadlocks in the capacities that it states.\n";
  if (analysis.tradeoff) text += tradeoffText(analysis, *analysis.tradeoff);
  if (analysis.leastBuffers) text += leastBuffersText(analysis, *analysis.leastBuffers);
  return text;
}

}  // namespace mdsdf
