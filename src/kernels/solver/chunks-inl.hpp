// Taking complex blocks a chunk of positions at a time, packed for register tiles. Included once for each target.
#if defined(MDSDF_CHUNKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_CHUNKS_INL
#undef MDSDF_CHUNKS_INL
#else
#define MDSDF_CHUNKS_INL
#endif

#include <cstring>
#include <span>

#include "core/memory.hpp"
#include "core/view.hpp"
#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE::chunks {

using V = Vector<float>;
inline constexpr int64_t kWidth = kLanes<float>, kParts = 3;

/// Up to a vector of adjacent positions. It has none where it only fills up a chunk.
struct Slot {
  int64_t row, col, count;
};

/// Cuts the positions of three views into whole chunks of slots. Slots run across rows if no view has gaps.
inline std::span<const Slot> slotsOf(const View& a, const View& b, const View& third, int64_t chunk, Scratch& scratch) {
  const auto gapless = [](const View& view) { return view.stride[Row] == view.shape[Col] * view.type.bytes(); };
  const int64_t rows = gapless(a) && gapless(b) && gapless(third) ? 1 : a.shape[Row];
  const int64_t cols = a.shape[Row] * a.shape[Col] / rows;
  Slot *const first = scratch.take<Slot>(rows * ceilDiv(cols, kWidth) + chunk), *next = first;
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; col += kWidth) *next++ = {row, col, std::min(kWidth, cols - col)};
  while ((next - first) % chunk != 0) *next++ = {};
  return {first, next};
}

/// A chunk of one plane.
template <int kChunk>
struct Packed {
  HWY_INLINE V part(int which, int s) const { return which == 0 ? re[s] : which == 1 ? im[s] : hn::Add(re[s], im[s]); }
  V re[kChunk], im[kChunk];
};

struct Unweighted {
  HWY_INLINE void apply(int, V&, V&) const {}
};

/// Packs a chunk of `count` planes from `first`. Planes that the view lacks are zeros.
template <int kChunk, typename Factors>
HWY_NOINLINE void pack(const View& view, int64_t first, int64_t count, const Slot* slots, const Factors& factors,
                       Packed<kChunk>* HWY_RESTRICT to) {
  const int64_t present = std::min(count, view.shape[Plane] - first), planeBytes = view.stride[Plane];
  int64_t offsets[kChunk];
  bool whole = true;
  for (int s = 0; s < kChunk; ++s) {
    offsets[s] = slots[s].row * view.stride[Row] + slots[s].col * view.stride[Col];
    whole = whole && slots[s].count == kWidth;
  }
  const auto put = [&](int64_t i, int s, const void* tokens) HWY_ATTR __attribute__((always_inline)) {
    V re = loadOnce(static_cast<const float*>(tokens)), im = loadOnce(static_cast<const float*>(tokens) + kWidth);
    unzip<float>(re, im);
    factors.apply(s, re, im);
    to[i].re[s] = re;
    to[i].im[s] = im;
  };
  const std::byte* plane = view.address({0, 0, first});
  for (int64_t i = 0; i < present; ++i, plane += planeBytes) {
    if (whole) {
      MDSDF_UNROLL
      for (int s = 0; s < kChunk; ++s) put(i, s, plane + offsets[s]);
      continue;
    }
    for (int s = 0; s < kChunk; ++s) {
      if (slots[s].count == kWidth) {
        put(i, s, plane + offsets[s]);
        continue;
      }
      float padded[2 * kWidth] = {};
      std::memcpy(padded, plane + offsets[s], slots[s].count * sizeof(Complex64));
      put(i, s, padded);
    }
  }
  if (present < count) std::memset(static_cast<void*>(to + present), 0, (count - present) * sizeof(*to));
}

/// Calls `visit(i, left, right)` for each tile of planes of `a`, from plane i, with those planes times `factors` packed
/// in `left`, and in `right` all planes of `b`, or if `a` is `b` all planes so far. `room` has space for a tile more
/// than those.
template <int kSide, int kChunk, typename Factors, typename Visit>
HWY_INLINE void eachTileRow(const View& a, const View& b, const Slot* slots, const Factors& factors,
                            Packed<kChunk>* room, const Visit& visit) {
  const bool symmetric = &a == &b;
  const int64_t rightPlanes = roundUp(b.shape[Plane], kSide);
  if (!symmetric) pack(b, 0, rightPlanes, slots, Unweighted(), room);
  for (int64_t i = 0; i < a.shape[Plane]; i += kSide) {
    Packed<kChunk>* left = room + (symmetric ? i : rightPlanes);
    pack(a, i, kSide, slots, factors, left);
    visit(i, left, room);
  }
}

/// Hands out the planes of the next chunk, to be fetched bit by bit while this one is computed: they are too many short
/// streams for the processor to follow, and it drops requests that come in bursts.
class Lookahead {
 public:
  Lookahead(const View& a, const View& b, const Slot& next) : a_(a), b_(b), next_(next) {}

  int64_t planes() const { return b_.shape[Plane] + (&a_ == &b_ ? 0 : a_.shape[Plane]); }

  /// After the last plane it gives that again.
  HWY_INLINE const std::byte* nextPlane() {
    const int64_t plane = std::min(taken_++, planes() - 1), ofA = plane - b_.shape[Plane];
    return ofA < 0 ? b_.address({next_.row, next_.col, plane}) : a_.address({next_.row, next_.col, ofA});
  }

  static HWY_INLINE void fetch(const std::byte* plane, int slot) {
    constexpr int64_t kBytes = kWidth * sizeof(Complex64);
    MDSDF_UNROLL
    for (int64_t at = 0; at < kBytes; at += kCacheLine) __builtin_prefetch(plane + slot * kBytes + at, 0, 2);
  }

 private:
  const View &a_, &b_;
  const Slot next_;
  int64_t taken_ = 0;
};

}  // namespace mdsdf::kernels::HWY_NAMESPACE::chunks
HWY_AFTER_NAMESPACE();

#endif
