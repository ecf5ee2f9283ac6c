#include "sources/tiles.hpp"

#include <cstring>

#include "kernels/convert.hpp"

namespace mdsdf {
namespace {

void tile(const View& from, const View& to, const Index& origin) {
  const int64_t bytes = to.type.bytes(), period = from.shape[Col], cols = to.shape[Col];
  forEachRow(to.shape, [&](const Index& row) {
    Index at = origin + row;
    for (const Axis axis : kAxes) at[axis] %= from.shape[axis];
    for (int64_t col = 0; col < cols; at[Col] = 0) {
      const int64_t count = std::min(period - at[Col], cols - col);
      std::memcpy(to.address(with(row, Col, col)), from.address(at), count * bytes);
      col += count;
    }
  });
}

}  // namespace

std::unique_ptr<Kernel> tilingKernel(const Array& block, const Shape& rate) {
  // Long copies are faster than short ones.
  constexpr int64_t kLeastTokens = 1024;
  const int64_t copies = ceilDiv(kLeastTokens, block.size());
  Array wide = block;
  if (copies > 1) {
    wide = Array(block.type(), with(block.shape(), Col, copies * block.shape()[Col]));
    tile(block.view(), wide.view(), {});
  }
  return makeKernel([wide, rate](const Call& call) { tile(wide.view(), call.out[0], call.firings.lo * rate); });
}

Array fitted(const View& values, Type type, const Setting& setting) {
  if (!type.isComplex() && values.type.isComplex() && leastTypeFor(values).isComplex())
    setting.fail(fmt::format("is complex, so it cannot become {}", toText(type)));
  try {
    return kernels::converted(values, type);
  } catch (const RunFailure&) {
    setting.fail(fmt::format("would overflow {}", toText(type)));
  }
}

}  // namespace mdsdf
