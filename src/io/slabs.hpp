// Collecting boxes that come in any order into the whole pieces that an encoder needs.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "io/token_file.hpp"

namespace mdsdf::io {

/// Cuts a space into slabs along one axis. A slab has memory from its first token until it has been delivered.
class Slabs {
 public:
  struct Layout {
    Shape extent;
    AxisOrder order;  ///< Of a slab in memory. The slabs follow each other along the first.
    int64_t thickness;
    Type type;
    bool inOrder;  ///< Deliver slabs one at a time and in order, not as soon as each is whole.
  };
  /// Takes a slab's number and its tokens. Unlike other views, this one has the strides of `Layout::order`.
  using Deliver = std::function<void(int64_t, const View&)>;

  Slabs(Layout layout, Deliver deliver) : layout_(std::move(layout)), deliver_(std::move(deliver)) {}

  void add(const Index& at, const View& from);

 private:
  struct Slab {
    Memory memory;
    View view;
    int64_t missing = 0;
  };
  Slab& open(int64_t number);
  void noteFilled(int64_t number, int64_t tokens);

  Layout layout_;
  Deliver deliver_;
  std::mutex lock_;
  std::map<int64_t, Slab> open_;
  std::vector<Memory> spare_;
  int64_t next_ = 0;
};

}  // namespace mdsdf::io
