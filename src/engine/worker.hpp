// One thread's way of firing boxes: it cuts them at seams and edges, and calls the kernels.
#pragma once

#include "engine/reader.hpp"

namespace mdsdf {

/// An output, and the channels that it fills.
struct Writer {
  Shape rate;
  Type type;
  std::vector<int> channels;
  std::vector<Axis> varyingAxes;  ///< On the others there is one firing, which fills the ring.
};

/// A node made ready to fire. All threads share it.
struct Station {
  /// With no kernel yet.
  Station(const Schedule& schedule, const Node& node);

  const Node* node;
  std::unique_ptr<Kernel> kernel;
  std::vector<Reader> readers;
  std::vector<Writer> writers;
};

class Worker {
 public:
  /// `rings` holds this thread's ring for each channel.
  explicit Worker(std::vector<const Ring*> rings) : rings_(std::move(rings)) {}

  void fire(const Station& station, const Box& firings);

 private:
  struct Cut {
    Axis axis;
    int64_t firings;
  };

  std::optional<Cut> viewInput(const Reader& reader, const Box& firings, View& view) const;
  std::optional<Cut> viewOutput(const Writer& writer, const Box& firings, View& view) const;
  std::optional<Cut> viewPorts(const Station& station, const Box& firings);
  std::optional<Cut> halve(const Station& station, const Shape& count) const;
  void fireLapped(const Station& station, const Box& firings, int64_t lap);
  void fireWhole(const Station& station, const Box& firings);
  void fireInPieces(const Station& station, const Box& firings);
  void call(const Station& station, const Box& firings);

  std::vector<const Ring*> rings_;
  std::vector<View> in_, out_;  // With null data where the port needs a copy.
  int64_t copiedBytes_ = 0;
  std::vector<size_t> scattered_;  // The outputs that the kernel writes to scratch.
};

}  // namespace mdsdf
