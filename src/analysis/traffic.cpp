#include "analysis/traffic.hpp"

#include <limits>

#include "model/needs.hpp"

namespace mdsdf::analysis {
namespace {

constexpr int64_t kNothing = std::numeric_limits<int64_t>::min();

/// From the slowest to the fastest.
std::array<Axis, 3> finiteAxes(Axis time) {
  std::array<Axis, 3> axes{};
  size_t count = 0;
  for (const Axis axis : {Frame, Row, Col, Plane})
    if (axis != time) axes[count++] = axis;
  return axes;
}

/// A set of positions on one axis.
class Coverage {
 public:
  /// Returns how many of the positions are new.
  int64_t add(Range range) {
    if (range.empty()) return 0;
    int64_t known = 0;
    std::erase_if(ranges_, [&](const Range& old) {
      if (old.lo > range.hi || old.hi < range.lo) return false;
      known += old.hi - old.lo;
      range = {std::min(old.lo, range.lo), std::max(old.hi, range.hi)};
      return true;
    });
    ranges_.push_back(range);
    return range.hi - range.lo - known;
  }

  int64_t countWithin(Range range) const {
    int64_t count = 0;
    for (const Range& own : ranges_)
      count += std::max<int64_t>(std::min(own.hi, range.hi) - std::max(own.lo, range.lo), 0);
    return count;
  }

 private:
  std::vector<Range> ranges_;
};

/// The firings at one position in time. A firing reads a box and the order is lexicographic, so each axis can be
/// worked out alone: the last writer of a box, or the last reader of a token, is the last on every axis.
struct Slice {
  std::vector<int64_t> lastWriter{0};  ///< By reader; kNothing if it reads no token.
  std::vector<int64_t> freed{1};       ///< By reader: the tokens that it is the last to read.
  std::vector<int64_t> read{1};        ///< By writer: those of its tokens that are ever read.
  int64_t tokensRead = 1;
};

template <typename Combine>
std::vector<int64_t> outer(const std::vector<int64_t>& slow, const std::vector<int64_t>& fast, Combine combine) {
  std::vector<int64_t> all;
  all.reserve(slow.size() * fast.size());
  for (const int64_t a : slow)
    for (const int64_t b : fast) all.push_back(combine(a, b));
  return all;
}

Slice slice(const Model& model, const Link& link) {
  Slice all;
  for (const Axis axis : finiteAxes(model.time)) {
    const int64_t readers = model.nodes[link.to.star].repetitions[axis];
    const int64_t writers = model.nodes[model.writer(link)].repetitions[axis];
    const int64_t rate = model.channels[link.channel].rate[axis];
    std::vector<int64_t> lastWriter(readers, kNothing), freed(readers), read(writers);
    Coverage coverage;
    for (int64_t reader = readers - 1; reader >= 0; --reader) {
      for (const Range& tokens : needs(model, link, axis, {reader, reader + 1})) {
        if (!tokens.empty()) lastWriter[reader] = std::max(lastWriter[reader], (tokens.hi - 1) / rate);
        freed[reader] += coverage.add(tokens);
      }
    }
    for (int64_t writer = 0; writer < writers; ++writer)
      read[writer] = coverage.countWithin({writer * rate, (writer + 1) * rate});
    all.lastWriter = outer(all.lastWriter, lastWriter, [&](int64_t slow, int64_t fast) {
      return slow == kNothing || fast == kNothing ? kNothing : slow * writers + fast;
    });
    all.freed = outer(all.freed, freed, std::multiplies<>());
    all.read = outer(all.read, read, std::multiplies<>());
    all.tokensRead *= coverage.countWithin({0, writers * rate});
  }
  return all;
}

/// The latest position in time that the window of a firing at `step` covers, before any delay.
int64_t latestRead(const Port& input, Axis time, int64_t step) {
  const int64_t start = step * input.rate[time];
  const int64_t reflected = applyBorder(input.border, start - input.before[time], kMaxCount / 2).value_or(0);
  return std::max(start + input.rate[time] - 1 + input.after[time], reflected);
}

}  // namespace

int64_t irregularIterations(const Model& model, const Link& link) {
  const Port& input = model.input(link);
  const int64_t span = input.rate[model.time] * model.nodes[link.to.star].repetitions[model.time];
  return std::max<int64_t>(ceilDiv(input.before[model.time], span), input.after[model.time] > 0 ? 1 : 0);
}

Traffic traffic(const Model& model, const Link& link) {
  const Axis time = model.time;
  const Port& input = model.input(link);
  const Shape &reader = model.nodes[link.to.star].repetitions, &writer = model.nodes[model.writer(link)].repetitions;
  const Shape& written = model.channels[link.channel].rate;
  const Slice across = slice(model, link);
  const int64_t delay = link.delay()[time], iterations = irregularIterations(model, link) + 1;
  const int64_t tokens = across.tokensRead * written[time] * writer[time];
  Traffic made{.needed{{}, volume(reader), tokens > 0 ? volume(writer) : 0},
               .claimed{{}, volume(writer), tokens},
               .freed{{}, volume(reader), tokens},
               .initial = delay * across.tokensRead};

  int64_t claimed = made.initial;
  made.claimed.values.reserve(volume(writer));
  for (int64_t step = 0; step < writer[time]; ++step) {
    for (const int64_t read : across.read) {
      made.claimed.values.push_back(claimed + volume(written));
      claimed += read * written[time];
    }
  }

  // Firings start in order, so each also needs whatever those before it did.
  int64_t needed = kNothing, freed = 0;
  made.needed.values.reserve(iterations * volume(reader));
  made.freed.values.reserve(iterations * volume(reader));
  for (int64_t step = 0; step < iterations * reader[time]; ++step) {
    const int64_t writerStep = floorDiv(latestRead(input, time, step) - delay, written[time]);
    const int64_t left = std::clamp<int64_t>((step + 1) * input.rate[time] - input.before[time], 0, input.rate[time]);
    for (size_t i = 0; i < across.freed.size(); ++i) {
      if (across.lastWriter[i] != kNothing)
        needed = std::max(needed, writerStep * std::ssize(across.read) + across.lastWriter[i] + 1);
      made.needed.values.push_back(needed);
      made.freed.values.push_back(freed);
      freed += across.freed[i] * left;
    }
  }
  const int64_t beforeTheRun = tokens > 0 ? std::min<int64_t>(needed - iterations * volume(writer), 0) : 0;
  for (int64_t& value : made.needed.values) value = std::max(value, beforeTheRun);
  return made;
}

Index firingPosition(const Shape& repetitions, Axis time, int64_t n) {
  const std::array<Axis, 3> axes = finiteAxes(time);
  Index position{};
  for (const Axis axis : {axes[2], axes[1], axes[0]}) {
    position[axis] = n % repetitions[axis];
    n /= repetitions[axis];
  }
  return with(position, time, n);
}

}  // namespace mdsdf::analysis
