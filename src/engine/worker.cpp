#include "engine/worker.hpp"

#include "core/parallel.hpp"

namespace mdsdf {
namespace {

// Copies larger than this would leave the cache before the kernel reads them.
constexpr int64_t kLargestCopy = 256 << 10;

View takeView(Scratch& scratch, Type type, const Shape& shape) {
  const int64_t line = kCacheLine / type.bytes();
  const Shape padded = with(shape, Col, shape[Col] >= 2 * line ? roundUp(shape[Col], line) : shape[Col]);
  View view = denseView(scratch.take<std::byte>(volume(padded) * type.bytes()), type, padded);
  view.shape = shape;
  return view;
}

}  // namespace

std::optional<Worker::Cut> Worker::viewInput(const Reader& reader, const Box& firings, View& view) const {
  const Ring& ring = *rings_[reader.channel()];
  const Shape count = firings.shape();
  view = ring.view();
  view.shape = count * reader.port().rate;
  bool direct = !reader.converts();
  for (const Axis axis : {Frame, Plane, Row, Col}) {
    if (!direct) break;
    const Stretch stretch = reader.locate(ring, axis, firings.lo[axis], view);
    if (stretch.firings < count[axis]) return Cut{axis, stretch.firings};
    direct = stretch.direct;
  }
  if (view.seam >= view.shape[Row] + reader.port().after[Row]) view.seam = View::kNoSeam;
  if (!direct) view = {nullptr, reader.type(), view.shape};
  return std::nullopt;
}

std::optional<Worker::Cut> Worker::viewOutput(const Station& station, size_t port, const Box& firings,
                                              View& view) const {
  const Shape& rate = station.node->star->outputs[port].rate;
  view = {nullptr, station.node->types.outputs[port], firings.shape() * rate};
  const std::vector<int>& channels = station.node->outputs[port];
  if (channels.empty()) return std::nullopt;
  const Ring& ring = *rings_[channels[0]];
  Index slots;
  for (const Axis axis : {Frame, Plane, Row, Col}) {
    slots[axis] = ring.slot(axis, firings.lo[axis] * rate[axis]);
    const int64_t room = ring.view().shape[axis] - slots[axis];
    if (view.shape[axis] <= room) continue;
    if (view.shape[axis] == rate[axis]) return std::nullopt;
    return Cut{axis, std::max<int64_t>(room / rate[axis], 1)};
  }
  view.data = ring.view().address(slots);
  view.stride = ring.view().stride;
  return std::nullopt;
}

// Finds each port's view, or a cut that would let more of the box do without copies, or with smaller ones.
std::optional<Worker::Cut> Worker::viewPorts(const Station& station, const Box& firings) {
  int64_t copied = 0;
  Shape margins{};
  for (size_t port = 0; port < in_.size(); ++port) {
    const Reader& reader = station.readers[port];
    if (const std::optional<Cut> cut = viewInput(reader, firings, in_[port])) return cut;
    if (in_[port].data) continue;
    copied += volume(in_[port].shape) * in_[port].type.bytes();
    for (const Axis axis : kAxes)
      margins[axis] =
          std::max(margins[axis], (reader.port().before[axis] + reader.port().after[axis]) / reader.port().rate[axis]);
  }
  for (size_t port = 0; port < out_.size(); ++port) {
    if (const std::optional<Cut> cut = viewOutput(station, port, firings, out_[port])) return cut;
    if (!out_[port].data) copied += volume(out_[port].shape) * out_[port].type.bytes();
  }
  if (copied <= kLargestCopy) return std::nullopt;
  // Recursions work across rows, and halves that are mostly margin would only add to the copying.
  const Shape count = firings.shape();
  if (station.node->star->traits.carriesState[Col]) margins[Row] = std::max<int64_t>(margins[Row], 16);
  for (const Axis axis : {Frame, Plane, Row, Col}) {
    if (count[axis] > 1 && count[axis] >= 8 * margins[axis]) return Cut{axis, count[axis] / 2};
    if (count[axis] > 1 && axis == Row && copied <= 64 * kLargestCopy) break;
  }
  return std::nullopt;
}

void Worker::fire(const Station& station, const Box& firings) {
  const Node& node = *station.node;
  in_.resize(station.readers.size());
  out_.resize(node.outputs.size());
  fireInPieces(station, firings);
  for (size_t port = 0; port < node.outputs.size(); ++port)
    for (const int channel : node.outputs[port]) rings_[channel]->fillAprons(firings, node.star->outputs[port].rate);
}

void Worker::fireInPieces(const Station& station, const Box& firings) {
  Box rest = firings;
  // The earlier piece always goes first, as kernels with state need.
  while (const std::optional<Cut> cut = viewPorts(station, rest)) {
    const int64_t middle = rest.lo[cut->axis] + cut->firings;
    fireInPieces(station, rest.along(cut->axis, rest.lo[cut->axis], middle));
    rest.lo[cut->axis] = middle;
  }
  call(station, rest);
}

void Worker::call(const Station& station, const Box& firings) {
  Scratch& scratch = threadScratch();
  const Scratch::Scope scope(scratch);
  for (size_t port = 0; port < in_.size(); ++port) {
    if (in_[port].data) continue;
    const Reader& reader = station.readers[port];
    const Port& input = reader.port();
    const View window = takeView(scratch, reader.type(), input.before + in_[port].shape + input.after);
    reader.gather(*rings_[reader.channel()], firings.lo * input.rate - input.before, window);
    in_[port] = window.sub({input.before, input.before + in_[port].shape});
  }
  bool* const scattered = scratch.take<bool>(static_cast<int64_t>(out_.size()));
  for (size_t port = 0; port < out_.size(); ++port) {
    scattered[port] = out_[port].data == nullptr;
    if (scattered[port]) out_[port] = takeView(scratch, out_[port].type, out_[port].shape);
  }

  station.kernel->fire({firings, in_, out_, scratch});

  for (size_t port = 0; port < out_.size(); ++port) {
    const std::vector<int>& channels = station.node->outputs[port];
    for (size_t i = scattered[port] ? 0 : 1; i < channels.size(); ++i)
      rings_[channels[i]]->write(out_[port], firings.lo * station.node->star->outputs[port].rate);
  }
}

}  // namespace mdsdf
