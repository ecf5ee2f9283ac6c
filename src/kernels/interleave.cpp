#include "kernels/interleave.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/interleave.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Moves as many whole vectors as there are in `count` groups of 2, 3 or 4 channels, and returns how many groups.
template <typename T>
int64_t moveVectors(bool split, std::byte* mixed, std::byte* apart, int64_t pitch, int64_t channels, int64_t count) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    T* group = reinterpret_cast<T*>(mixed) + i * channels;
    const auto channel = [&](int n) { return reinterpret_cast<T*>(apart + n * pitch) + i; };
    if (split) {
      auto v0 = hn::Zero(d), v1 = v0, v2 = v0, v3 = v0;
      if (channels == 2) hn::LoadInterleaved2(d, group, v0, v1);
      if (channels == 3) hn::LoadInterleaved3(d, group, v0, v1, v2);
      if (channels == 4) hn::LoadInterleaved4(d, group, v0, v1, v2, v3);
      hn::StoreU(v0, d, channel(0));
      hn::StoreU(v1, d, channel(1));
      if (channels > 2) hn::StoreU(v2, d, channel(2));
      if (channels > 3) hn::StoreU(v3, d, channel(3));
    } else {
      const auto v0 = hn::LoadU(d, channel(0)), v1 = hn::LoadU(d, channel(1));
      if (channels == 2) hn::StoreInterleaved2(v0, v1, d, group);
      if (channels == 3) hn::StoreInterleaved3(v0, v1, hn::LoadU(d, channel(2)), d, group);
      if (channels == 4) hn::StoreInterleaved4(v0, v1, hn::LoadU(d, channel(2)), hn::LoadU(d, channel(3)), d, group);
    }
  }
  return i;
}

int64_t moveChannels(bool split, std::byte* mixed, const View& apart, Axis axis) {
  const int64_t bytes = apart.type.bytes();
  const auto move = bytes == 1 ? moveVectors<uint8_t> : bytes == 2 ? moveVectors<uint16_t> : moveVectors<uint32_t>;
  return move(split, mixed, apart.data, apart.stride[axis], apart.shape[axis], apart.shape[Col]);
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {
HWY_EXPORT(moveChannels);

namespace {

constexpr int64_t kLeastVectorCols = 16;
// When a row's tokens lie far apart, this many cache lines stay loaded while the other rows use them.
constexpr int64_t kTileCols = 256;

template <int Bytes>
void moveSpaced(std::byte* to, int64_t toStep, const std::byte* from, int64_t fromStep, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * toStep, from + i * fromStep, Bytes);
}

auto spacedMover(int64_t bytes) {
  switch (bytes) {
    case 1: return moveSpaced<1>;
    case 2: return moveSpaced<2>;
    case 4: return moveSpaced<4>;
    case 8: return moveSpaced<8>;
    default: return moveSpaced<16>;
  }
}

void transfer(bool toView, std::byte* outside, const Index& stride, const View& view) {
  const int64_t bytes = view.type.bytes(), cols = view.shape[Col];
  const View other{outside, view.type, view.shape, stride};
  const View &from = toView ? other : view, &to = toView ? view : other;
  if (stride[Col] == bytes) {
    forEachRow(view.shape, [&](const Index& at) { std::memcpy(to.address(at), from.address(at), cols * bytes); });
    return;
  }
  int64_t done = 0;
  for (const Axis axis : {Plane, Row}) {
    const int64_t channels = view.shape[axis];
    if (cols < kLeastVectorCols || bytes > 4 || channels < 2 || channels > 4) continue;
    if (stride[axis] != bytes || stride[Col] != channels * bytes) continue;
    forEachRow(with(view.shape, axis, 1), [&](const Index& at) {
      done = HWY_DYNAMIC_DISPATCH(moveChannels)(toView, other.address(at), view.sub({at, view.shape}), axis);
    });
  }
  const auto move = spacedMover(bytes);
  for (; done < cols; done += kTileCols) {
    forEachRow(view.shape, [&](const Index& row) {
      const Index at = with(row, Col, done);
      move(to.address(at), to.stride[Col], from.address(at), from.stride[Col], std::min(kTileCols, cols - done));
    });
  }
}

}  // namespace

void gather(const std::byte* from, const Index& stride, const View& to) {
  transfer(true, const_cast<std::byte*>(from), stride, to);
}

void scatter(const View& from, std::byte* to, const Index& stride) { transfer(false, to, stride, from); }

}  // namespace mdsdf::kernels
#endif
