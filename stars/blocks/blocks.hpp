// The blocks of a box of firings, and copies between them.
#pragma once

#include "core/scratch_view.hpp"
#include "kernels/strided.hpp"
#include "star/registry.hpp"

namespace mdsdf {

inline constexpr const char* kWholeByDefault = "The block. It is `all` by default where time is `frame`.";

/// Where each token of each firing lies.
struct Blocks {
  Blocks(std::byte* first, const Index& between, const Index& within) : data(first), step(between), stride(within) {}
  Blocks(const View& view, const Shape& rate) : Blocks(view.data, view.stride * rate, view.stride) {}

  /// The same blocks, each starting at its token `offset`.
  Blocks from(const Index& offset) const {
    const Index bytes = offset * stride;
    return {data + bytes[Row] + bytes[Col] + bytes[Plane] + bytes[Frame], step, stride};
  }
  /// The same blocks, walked `pace` tokens at a time.
  Blocks paced(const Index& pace) const { return {data, step, stride * pace}; }

  std::byte* data;
  Index step, stride;  ///< In bytes: between firings, and within one.
};

/// The block of the firing `firing`, counted from the view's first.
inline View blockOf(const View& view, const Shape& rate, const Index& firing) {
  return view.sub({firing * rate, (firing + kUnit) * rate});
}

/// The loops over a box of firings, to which those within a block are still to be added.
inline kernels::CopyNest firingLoops(Type type, const Shape& firings, const Blocks& from, const Blocks& to) {
  kernels::CopyNest nest(type.bytes());
  for (const Axis axis : kAxes) nest.add({firings[axis], from.step[axis], to.step[axis]});
  return nest;
}

inline void copyBlocks(Type type, const Shape& firings, const Shape& block, const Blocks& from, const Blocks& to) {
  kernels::CopyNest nest = firingLoops(type, firings, from, to);
  for (const Axis axis : kAxes) nest.add({block[axis], from.stride[axis], to.stride[axis]});
  nest.copy(from.data, to.data);
}

/// Copies `block` tokens for each firing of a call.
inline void copyBlocks(const Call& call, const Shape& block, const Blocks& from, const Blocks& to) {
  copyBlocks(call.out[0].type, call.firings.shape(), block, from, to);
}

/// The strides of a dense block in C order of (frame, row, col, plane).
constexpr Index stridesInCOrder(const Shape& shape, int64_t tokenBytes) {
  const int64_t col = shape[Plane] * tokenBytes, row = col * shape[Col];
  return {row, col, tokenBytes, row * shape[Row]};
}

/// A star with one input and one output, that only moves tokens.
class CopyingStar : public Star {
 public:
  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([this](const Call& call) { move(call, {call.in[0], in()}, {call.out[0], out()}); });
  }

 protected:
  CopyingStar(Port input, const Shape& outputRate) {
    inputs = {std::move(input)};
    outputs = {{"out", outputRate}};
  }
  const Shape& in() const { return inputs[0].rate; }
  const Shape& out() const { return outputs[0].rate; }

 private:
  virtual void move(const Call& call, const Blocks& from, const Blocks& to) const = 0;
};

}  // namespace mdsdf
