// How an input sees its channel: straight into the ring where it can, and through a gathered copy elsewhere.
#pragma once

#include "engine/ring.hpp"
#include "model/needs.hpp"

namespace mdsdf {

/// How far a box of firings can go along an axis in one way.
struct Stretch {
  int64_t firings;
  bool direct;
};

class Reader {
 public:
  Reader(const Model& model, const Link& link, const Buffer& buffer);

  int channel() const { return channel_; }
  Type type() const { return type_; }
  const Port& port() const { return port_; }
  bool converts() const { return converts_; }
  /// On the other axes, the one firing reads the whole ring as it is.
  const std::vector<Axis>& varyingAxes() const { return varyingAxes_; }

  /// How many firings from `first` on all see their windows in the ring as they are, or all do not.
  /// Where they do, it moves `view` from the start of the ring to the first block along that axis.
  Stretch locate(const Ring& ring, Axis axis, int64_t first, View& view) const;

  /// Writes what the reader sees from `first` on, through border, delays and conversion.
  void gather(const Ring& ring, const Index& first, const View& to) const;

 private:
  void gatherBordered(const Ring& ring, int axis, Index first, const View& to) const;
  void gatherDelayed(const Ring& ring, size_t hops, const Index& first, const View& to) const;

  const Link* link_;
  int channel_;
  Port port_;
  Type type_;
  bool converts_;
  Index delay_;
  int64_t hold_;
  Box space_;  // Where the border does not apply.
  Box plain_;  // The positions at which the reader sees the ring's memory, aprons included.
  bool wholeRows_;
  std::vector<Axis> varyingAxes_;
  std::vector<Array> initials_;  // For each hop, in the reader's type.
};

inline Stretch Reader::locate(const Ring& ring, Axis axis, int64_t first, View& view) const {
  const int64_t rate = port_.rate[axis], before = port_.before[axis], margins = before + port_.after[axis];
  const int64_t start = first * rate - before;
  if (start < plain_.lo[axis]) return {ceilDiv(plain_.lo[axis] - start, rate), false};
  const int64_t toEdge = plain_.hi[axis] - start;
  if (toEdge < margins + rate) return {kMaxCount, false};

  const int64_t written = start - delay_[axis];
  int64_t slot = written, toSeam = kMaxCount;
  if (axis == Frame && hold_ > 1) {
    slot = ring.slot(axis, written / hold_);
    toSeam = hold_ - written % hold_;
  } else if (axis != Col || !wholeRows_) {
    slot = ring.slot(axis, written);
    toSeam = ring.view().shape[axis] - slot;
  }
  view.data += slot * view.stride[axis];
  if (axis == Frame && hold_ > 1) view.stride[axis] = 0;
  view.data += before * view.stride[axis];
  if (axis == Row && port_.readsByRow) {
    view.seam = toSeam - before;
    view.rewind = ring.view().shape[Row] * view.stride[Row];
    toSeam = ring.view().shape[Row];
  }
  const int64_t room = std::min(toEdge, toSeam) - margins;
  if (room < rate) return {ceilDiv(toSeam, rate), false};
  return {rate == 1 ? room : room / rate, true};
}

}  // namespace mdsdf
