#include "kernels/copy.hpp"

#include <cstring>

#include "kernels/strided.hpp"

namespace mdsdf::kernels {

void copy(const View& from, const View& to) {
  const int64_t bytes = to.type.bytes();
  if (volume(to.shape) == to.shape[Col] && from.stride[Col] == bytes && to.stride[Col] == bytes) {
    copyBytes(from.data, to.data, to.shape[Col] * bytes);
    return;
  }
  CopyNest nest(bytes);
  for (const Axis axis : {Col, Row, Plane, Frame}) nest.add({to.shape[axis], from.stride[axis], to.stride[axis]});
  nest.copy(from.data, to.data);
}

void clear(const View& view) {
  const int64_t rowBytes = view.shape[Col] * view.type.bytes();
  const int64_t rows = view.stride[Row] == rowBytes ? view.shape[Row] : 1;
  if (volume(view.shape) == 0) return;
  forEachRow(with(view.shape, Row, view.shape[Row] / rows),
             [&](const Index& at) { std::memset(view.address(at), 0, rows * rowBytes); });
}

}  // namespace mdsdf::kernels
