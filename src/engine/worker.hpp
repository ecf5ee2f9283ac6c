// One thread's way of firing boxes: it cuts them at seams and edges, and calls the kernels.
#pragma once

#include "engine/reader.hpp"

namespace mdsdf {

/// A node made ready to fire. All threads share it.
struct Station {
  const Node* node = nullptr;
  std::unique_ptr<Kernel> kernel;
  std::vector<Reader> readers;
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
  std::optional<Cut> viewOutput(const Station& station, size_t port, const Box& firings, View& view) const;
  std::optional<Cut> viewPorts(const Station& station, const Box& firings);
  void fireInPieces(const Station& station, const Box& firings);
  void call(const Station& station, const Box& firings);

  std::vector<const Ring*> rings_;
  std::vector<View> in_, out_;  // With null data where the port needs a copy.
};

}  // namespace mdsdf
