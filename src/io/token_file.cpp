#include "io/token_file.hpp"

#include "kernels/convert.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {

Index packedStrides(const Shape& extent, const AxisOrder& order, int64_t tokenBytes) {
  Index stride{};
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    stride[*axis] = tokenBytes;
    tokenBytes *= extent[*axis];
  }
  return stride;
}

Shape pieceShape(const Shape& shape, int64_t tokens, const std::array<Axis, 4>& axes) {
  if (volume(shape) <= tokens) return shape;
  Shape piece = kUnit;
  for (const Axis axis : axes) {
    piece[axis] = std::clamp<int64_t>(tokens, 1, shape[axis]);
    tokens /= shape[axis];
  }
  return piece;
}

View viewAs(Type type, const View& view, Scratch& scratch) {
  if (view.type == type) return view;
  const View copy = scratchView(scratch, type, view.shape);
  kernels::convert(view, copy);
  return copy;
}

void failToFit(const std::filesystem::path& path, Type type) {
  failToRead(path, fmt::format("it holds a value that does not fit {}", toText(type)),
             {"hint: choose a wider `dtype`, such as float64"});
}

void convertLoaded(const View& from, const View& to, const std::filesystem::path& path) {
  try {
    kernels::convert(from, to);
  } catch (const RunFailure&) {
    failToFit(path, to.type);
  }
}

void scaleLoaded(const View& from, double fullScale, const View& to, const std::filesystem::path& path,
                 Scratch& scratch) {
  const Type real = to.type == kFloat32 && from.type != kFloat64 && from.type != kInt8 ? kFloat32 : kFloat64;
  const View scaled = to.type == real ? to : scratchView(scratch, real, to.shape);
  kernels::divideSamples(real == kFloat64 ? viewAs(real, from, scratch) : from, fullScale, scaled);
  if (to.type != real) convertLoaded(scaled, to, path);
}

}  // namespace mdsdf::io
