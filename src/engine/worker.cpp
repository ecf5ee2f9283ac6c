#include "engine/worker.hpp"

#include <algorithm>
#include <map>

#include "core/parallel.hpp"
#include "core/scratch_view.hpp"
#include "schedule/walk.hpp"

namespace mdsdf {
namespace {

// Copies larger than this would leave the cache before the kernel reads them.
constexpr int64_t kLargestCopy = 256 << 10;

View takeView(Scratch& scratch, Type type, const Shape& shape) {
  const int64_t line = kCacheLine / type.bytes();
  const Shape padded = with(shape, Col, shape[Col] >= 2 * line ? roundUp(shape[Col], line) : shape[Col]);
  View view = scratchView(scratch, type, padded);
  view.shape = shape;
  return view;
}

}  // namespace

// These two run for every port of every call, so they set a view's fields one by one and skip the axes that cannot
// matter.
inline std::optional<Worker::Cut> Worker::viewInput(const Reader& reader, const Box& firings, View& view) const {
  const Ring& ring = *rings_[reader.channel()];
  view.data = reader.converts() ? nullptr : ring.view().data;
  view.type = reader.type();
  view.stride = ring.view().stride;
  view.seam = View::kNoSeam;
  for (const Axis axis : kAxes) view.shape[axis] = (firings.hi[axis] - firings.lo[axis]) * reader.port().rate[axis];
  for (const Axis axis : reader.varyingAxes()) {
    if (!view.data) break;
    const Stretch stretch = reader.locate(ring, axis, firings.lo[axis], view);
    if (stretch.firings < firings.hi[axis] - firings.lo[axis]) return Cut{axis, stretch.firings};
    if (!stretch.direct) view.data = nullptr;
  }
  if (view.seam >= view.shape[Row] + reader.port().after[Row]) view.seam = View::kNoSeam;
  return std::nullopt;
}

inline std::optional<Worker::Cut> Worker::viewOutput(const Writer& writer, const Box& firings, View& view) const {
  view.data = nullptr;
  view.type = writer.type;
  for (const Axis axis : kAxes) view.shape[axis] = (firings.hi[axis] - firings.lo[axis]) * writer.rate[axis];
  if (writer.channels.empty()) return std::nullopt;
  const Ring& ring = *rings_[writer.channels[0]];
  std::byte* data = ring.view().data;
  for (const Axis axis : writer.varyingAxes) {
    const int64_t rate = writer.rate[axis], slot = ring.slot(axis, firings.lo[axis] * rate);
    const int64_t room = ring.view().shape[axis] - slot;
    data += slot * ring.view().stride[axis];
    if (view.shape[axis] <= room) continue;
    if (view.shape[axis] == rate) return std::nullopt;
    return Cut{axis, std::max<int64_t>(room / rate, 1)};
  }
  view.data = data;
  view.stride = ring.view().stride;
  return std::nullopt;
}

// Finds each port's view, or a cut that would let more of the box do without copies, or with smaller ones.
std::optional<Worker::Cut> Worker::viewPorts(const Station& station, const Box& firings) {
  copiedBytes_ = 0;
  const auto noteCopy = [&](const View& view) {
    copiedBytes_ += view.data ? 0 : volume(view.shape) * view.type.bytes();
  };
  for (View* view = in_.data(); const Reader& reader : station.readers) {
    if (const std::optional<Cut> cut = viewInput(reader, firings, *view)) return cut;
    noteCopy(*view++);
  }
  for (View* view = out_.data(); const Writer& writer : station.writers) {
    if (const std::optional<Cut> cut = viewOutput(writer, firings, *view)) return cut;
    noteCopy(*view++);
  }
  return copiedBytes_ > kLargestCopy ? halve(station, firings.shape()) : std::nullopt;
}

std::optional<Worker::Cut> Worker::halve(const Station& station, const Shape& count) const {
  // Halves that are mostly margin would only add to the copying, and recursions work on many rows at once.
  Shape margins{station.node->star->traits.carriesState[Col] ? 16 : 0};
  for (size_t index = 0; index < station.readers.size(); ++index) {
    const Port& port = station.readers[index].port();
    for (const Axis axis : kAxes)
      if (!in_[index].data)
        margins[axis] = std::max(margins[axis], (port.before[axis] + port.after[axis]) / port.rate[axis]);
  }
  for (const Axis axis : {Frame, Plane, Row, Col}) {
    if (count[axis] > 1 && count[axis] >= 8 * margins[axis]) return Cut{axis, count[axis] / 2};
    if (count[axis] > 1 && axis == Row && copiedBytes_ <= 64 * kLargestCopy) break;
  }
  return std::nullopt;
}

void Worker::fire(const Station& station, const Box& firings) {
  if (in_.size() < station.readers.size()) in_.resize(station.readers.size());
  if (out_.size() < station.writers.size()) out_.resize(station.writers.size());
  forEachLap(firings, station.node->firings,
             [&](const Box& box, int64_t lap) { lap == 0 ? fireWhole(station, box) : fireLapped(station, box, lap); });
}

void Worker::fireLapped(const Station& station, const Box& firings, int64_t lap) {
  std::map<int, std::pair<const Ring*, Ring>> moved;
  const auto move = [&](int channel) {
    rings_[channel] = &moved.try_emplace(channel, rings_[channel], rings_[channel]->lapped(lap)).first->second.second;
  };
  for (const Reader& reader : station.readers) move(reader.channel());
  for (const Writer& writer : station.writers) std::ranges::for_each(writer.channels, move);
  fireWhole(station, firings);
  for (const auto& [channel, rings] : moved) rings_[channel] = rings.first;
}

void Worker::fireWhole(const Station& station, const Box& firings) {
  fireInPieces(station, firings);
  for (const Writer& writer : station.writers)
    for (const int channel : writer.channels) rings_[channel]->fillAprons(firings, writer.rate);
}

// The earlier piece always goes first, as kernels with state need.
void Worker::fireInPieces(const Station& station, const Box& firings) {
  std::optional<Cut> cut = viewPorts(station, firings);
  if (!cut) return call(station, firings);
  Box rest = firings;
  for (; cut; cut = viewPorts(station, rest)) {
    const int64_t middle = rest.lo[cut->axis] + cut->firings;
    fireInPieces(station, rest.along(cut->axis, rest.lo[cut->axis], middle));
    rest.lo[cut->axis] = middle;
  }
  call(station, rest);
}

void Worker::call(const Station& station, const Box& firings) {
  Scratch& scratch = threadScratch();
  const Scratch::Scope scope(scratch);
  const std::span in(in_.data(), station.readers.size()), out(out_.data(), station.writers.size());
  for (size_t port = 0; port < in.size(); ++port) {
    if (in[port].data) continue;
    const Reader& reader = station.readers[port];
    const Port& input = reader.port();
    const View window = takeView(scratch, reader.type(), input.before + in[port].shape + input.after);
    reader.gather(*rings_[reader.channel()], firings.lo * input.rate - input.before, window);
    in[port] = window.sub({input.before, input.before + in[port].shape});
  }
  scattered_.clear();
  for (size_t port = 0; port < out.size(); ++port) {
    if (out[port].data) continue;
    out[port] = takeView(scratch, out[port].type, out[port].shape);
    scattered_.push_back(port);
  }

  station.kernel->fire({firings, in, out, scratch});

  const auto write = [&](size_t port, int channel) {
    rings_[channel]->write(out[port], firings.lo * station.writers[port].rate);
  };
  for (const size_t port : scattered_)
    if (!station.writers[port].channels.empty()) write(port, station.writers[port].channels[0]);
  for (size_t port = 0; port < out.size(); ++port)
    for (size_t i = 1; i < station.writers[port].channels.size(); ++i) write(port, station.writers[port].channels[i]);
}

Station::Station(const Schedule& schedule, const Node& node) : node(&node) {
  const Model& model = schedule.model;
  for (const int link : node.inputs)
    readers.emplace_back(model, model.links[link], schedule.buffers[model.links[link].channel]);
  for (size_t port = 0; const Port& output : node.star->outputs) {
    Writer& writer = writers.emplace_back(Writer{output.rate, node.types.outputs[port], node.outputs[port]});
    for (const Axis axis : {Frame, Plane, Row, Col})
      if (node.firings[axis] > 1 || axis == model.time) writer.varyingAxes.push_back(axis);
    ++port;
  }
}

}  // namespace mdsdf
