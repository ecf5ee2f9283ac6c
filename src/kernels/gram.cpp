// A complex product takes three real ones, of three "parts": the real parts, the imaginary parts, and their sums. So a
// chunk of positions is packed with its real and imaginary parts apart, and the rest is real arithmetic in register
// tiles.
#include "kernels/gram.hpp"

#include <cstring>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gram.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
constexpr D d;
constexpr int64_t kLanes = hn::MaxLanes(d), kParts = 3;
constexpr bool kManyRegisters = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64;
/// Tiles have one of these sides, whichever suits the number of planes.
constexpr int kSmallSide = kManyRegisters ? 4 : 2, kLargeSide = kSmallSide + 1;
/// Vectors of positions in a chunk.
constexpr int kGramChunk = 16, kFormChunk = 4;

/// Up to a vector of adjacent positions. It has none where it only fills up a chunk.
struct Slot {
  int64_t row, col, count;
};

/// Cuts the positions of three views into whole chunks of slots. Slots run across rows if no view has gaps.
std::span<const Slot> slotsOf(const View& a, const View& b, const View& third, int64_t chunk, Scratch& scratch) {
  const auto gapless = [](const View& view) { return view.stride[Row] == view.shape[Col] * view.type.bytes(); };
  const int64_t rows = gapless(a) && gapless(b) && gapless(third) ? 1 : a.shape[Row];
  const int64_t cols = a.shape[Row] * a.shape[Col] / rows;
  Slot *const first = scratch.take<Slot>(rows * ceilDiv(cols, kLanes) + chunk), *next = first;
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; col += kLanes) *next++ = {row, col, std::min(kLanes, cols - col)};
  while ((next - first) % chunk != 0) *next++ = {};
  return {first, next};
}

/// A chunk of one plane.
template <int kChunk>
struct Packed {
  HWY_INLINE V part(int which, int s) const { return which == 0 ? re[s] : which == 1 ? im[s] : hn::Add(re[s], im[s]); }
  V re[kChunk], im[kChunk];
};

/// The complex square roots of a chunk's weights. Both sides are multiplied by them, so that equal sides stay equal.
template <int kChunk>
struct Roots {
  Roots(const View& weights, const Slot* slots) {
    for (int s = 0; s < kChunk; ++s) {
      const V weight = hn::IfThenElseZero(hn::FirstN(d, slots[s].count),
                                          hn::LoadU(d, weights.at<const float>({slots[s].row, slots[s].col})));
      const V root = hn::Sqrt(hn::Abs(weight));
      const auto negative = hn::Lt(weight, hn::Zero(d));
      re[s] = hn::IfThenZeroElse(negative, root);
      im[s] = hn::IfThenElseZero(negative, root);
    }
  }
  HWY_INLINE void apply(int s, V& x, V& y) const {
    const V turned = hn::MulAdd(x, im[s], hn::Mul(y, re[s]));
    x = hn::NegMulAdd(y, im[s], hn::Mul(x, re[s]));
    y = turned;
  }
  V re[kChunk], im[kChunk];
};

struct NoWeights {
  HWY_INLINE void apply(int, V&, V&) const {}
};

HWY_INLINE void split(const float* tokens, V& re, V& im) {
#if HWY_TARGET == HWY_SCALAR
  hn::LoadInterleaved2(d, tokens, re, im);
#else
  const V low = hn::LoadU(d, tokens), high = hn::LoadU(d, tokens + kLanes);
  re = hn::ConcatEven(d, high, low);
  im = hn::ConcatOdd(d, high, low);
#endif
}

/// Packs a chunk of `count` planes from `first`. Planes that the view lacks are zeros.
template <int kChunk, typename Weights>
HWY_NOINLINE void pack(const View& view, int64_t first, int64_t count, const Slot* slots, const Weights& weights,
                       Packed<kChunk>* HWY_RESTRICT to) {
  const int64_t present = std::min(count, view.shape[Plane] - first), planeBytes = view.stride[Plane];
  int64_t offsets[kChunk];
  bool whole = true;
  for (int s = 0; s < kChunk; ++s) {
    offsets[s] = slots[s].row * view.stride[Row] + slots[s].col * view.stride[Col];
    whole = whole && slots[s].count == kLanes;
  }
  const auto put = [&](int64_t i, int s, const void* tokens) HWY_ATTR __attribute__((always_inline)) {
    V re, im;
    split(static_cast<const float*>(tokens), re, im);
    weights.apply(s, re, im);
    to[i].re[s] = re;
    to[i].im[s] = im;
  };
  const std::byte* plane = view.address({0, 0, first});
  for (int64_t i = 0; i < present; ++i, plane += planeBytes) {
    if (whole) {
#pragma GCC unroll 16
      for (int s = 0; s < kChunk; ++s) put(i, s, plane + offsets[s]);
      continue;
    }
    for (int s = 0; s < kChunk; ++s) {
      if (slots[s].count == kLanes) {
        put(i, s, plane + offsets[s]);
        continue;
      }
      float padded[2 * kLanes] = {};
      std::memcpy(padded, plane + offsets[s], slots[s].count * sizeof(Complex64));
      put(i, s, padded);
    }
  }
  if (present < count) std::memset(static_cast<void*>(to + present), 0, (count - present) * sizeof(*to));
}

/// Calls `visit(i, left, right)` for each tile of planes of `a`, from plane i, with those planes packed in `left`, and
/// in `right` all planes of `b`, or if `a` is `b` all planes so far. `room` has space for a tile more than those.
template <int kSide, int kChunk, typename Weights, typename Visit>
HWY_INLINE void eachTileRow(const View& a, const View& b, const Slot* slots, const Weights& weights,
                            Packed<kChunk>* room, const Visit& visit) {
  const bool symmetric = &a == &b;
  const int64_t rightPlanes = roundUp(b.shape[Plane], kSide);
  if (!symmetric) pack(b, 0, rightPlanes, slots, weights, room);
  for (int64_t i = 0; i < a.shape[Plane]; i += kSide) {
    Packed<kChunk>* left = room + (symmetric ? i : rightPlanes);
    pack(a, i, kSide, slots, weights, left);
    visit(i, left, room);
  }
}

template <int kSide>
struct Sums {
  V parts[kParts][kSide][kSide];
};

/// Adds a chunk's products to a tile of sums, lane by lane. A tile on the diagonal leaves out its upper triangle.
template <bool kDiagonal, int kSide, int kChunk>
HWY_INLINE void gramTile(const Packed<kChunk>* left, const Packed<kChunk>* right, Sums<kSide>& sums) {
#pragma GCC unroll 3
  for (int part = 0; part < kParts; ++part) {
    V sum[kSide][kSide];
#pragma GCC unroll 8
    for (int i = 0; i < kSide; ++i)
#pragma GCC unroll 8
      for (int j = 0; j < kSide; ++j)
        if (!kDiagonal || j <= i) sum[i][j] = sums.parts[part][i][j];
#pragma GCC unroll 1
    for (int s = 0; s < kChunk; ++s) {
      V y[kSide];
#pragma GCC unroll 8
      for (int j = 0; j < kSide; ++j) y[j] = right[j].part(part, s);
#pragma GCC unroll 8
      for (int i = 0; i < kSide; ++i) {
        const V x = kDiagonal ? y[i] : left[i].part(part, s);
#pragma GCC unroll 8
        for (int j = 0; j < kSide; ++j)
          if (!kDiagonal || j <= i) sum[i][j] = hn::MulAdd(x, y[j], sum[i][j]);
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kSide; ++i)
#pragma GCC unroll 8
      for (int j = 0; j < kSide; ++j)
        if (!kDiagonal || j <= i) sums.parts[part][i][j] = sum[i][j];
  }
}

template <int kSide>
void gram(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  const bool symmetric = &a == &b;
  const int64_t down = ceilDiv(a.shape[Plane], kSide), across = ceilDiv(b.shape[Plane], kSide);
  const auto tilesAbove = [&](int64_t row) { return symmetric ? row * (row + 1) / 2 : row * across; };
  auto* const sums = scratch.take<Sums<kSide>>(tilesAbove(down));
  std::memset(static_cast<void*>(sums), 0, tilesAbove(down) * sizeof(*sums));
  auto* const room = scratch.take<Packed<kGramChunk>>((across + 1) * kSide);

  const std::span<const Slot> slots = slotsOf(a, b, weights, kGramChunk, scratch);
  for (size_t first = 0; first < slots.size(); first += kGramChunk) {
    Sums<kSide>* tile = sums;
    eachTileRow<kSide>(a, b, &slots[first], Roots<kGramChunk>(weights, &slots[first]), room,
                       [&](int64_t, const auto* left, const auto* right) HWY_ATTR {
                         for (; right < left; right += kSide) gramTile<false>(left, right, *tile++);
                         if (symmetric) gramTile<true>(left, left, *tile++);
                       });
  }

  for (int64_t i = 0; i < a.shape[Plane]; ++i)
    for (int64_t j = 0; j < (symmetric ? i + 1 : b.shape[Plane]); ++j) {
      const auto& parts = sums[tilesAbove(i / kSide) + j / kSide].parts;
      const V reals = parts[0][i % kSide][j % kSide], imaginaries = parts[1][i % kSide][j % kSide];
      const V mixed = hn::Sub(parts[2][i % kSide][j % kSide], hn::Add(reals, imaginaries));
      const Complex64 product(hn::GetLane(hn::SumOfLanes(d, hn::Sub(reals, imaginaries))),
                              hn::GetLane(hn::SumOfLanes(d, mixed)));
      *out.at<Complex64>({i, j}) = scale * product;
      if (symmetric) *out.at<Complex64>({j, i}) = scale * product;
    }
}

/// Adds to `total`, for a tile of planes i and one part, left[i] * sum_j factors[j][i] right[j]. The sum takes `whole`
/// planes j, and then, with `triangle`, the tile's own planes up to i.
template <int kSide>
HWY_INLINE void formTile(const Packed<kFormChunk>* left, const Packed<kFormChunk>* right, int part,
                         const float* factors, int64_t whole, bool triangle, V (&total)[kFormChunk]) {
  V sum[kSide][kFormChunk];
  const auto addPlane = [&](int first) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 8
    for (int i = 0; i < kSide; ++i) {
      const V factor = hn::Set(d, factors[i]);
#pragma GCC unroll 8
      for (int s = 0; s < kFormChunk; ++s)
        if (i >= first) sum[i][s] = hn::MulAdd(factor, right->part(part, s), sum[i][s]);
    }
    ++right;
    factors += kSide;
  };
#pragma GCC unroll 8
  for (int i = 0; i < kSide; ++i)
#pragma GCC unroll 8
    for (int s = 0; s < kFormChunk; ++s) sum[i][s] = hn::Zero(d);
  for (int64_t j = 0; j < whole; ++j) addPlane(0);
  if (triangle) {
#pragma GCC unroll 8
    for (int j = 0; j < kSide; ++j) addPlane(j);
  }
#pragma GCC unroll 8
  for (int i = 0; i < kSide; ++i)
#pragma GCC unroll 8
    for (int s = 0; s < kFormChunk; ++s) total[s] = hn::MulAdd(sum[i][s], left[i].part(part, s), total[s]);
}

template <int kSide>
void forms(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  const bool symmetric = &a == &b;
  // As [part][tile of i][j][i within the tile].
  const int64_t across = roundUp(b.shape[Plane], kSide), partSize = roundUp(a.shape[Plane], kSide) * across;
  float* const factors = scratch.take<float>(kParts * partSize);
  std::memset(factors, 0, kParts * partSize * sizeof(float));
  for (int64_t i = 0; i < a.shape[Plane]; ++i)
    for (int64_t j = 0; j < (symmetric ? i + 1 : b.shape[Plane]); ++j) {
      Complex64 entry = *matrix.at<const Complex64>({i, j});
      if (symmetric && j < i) entry += *matrix.at<const Complex64>({j, i});
      entry *= scale;
      float* factor = factors + (i / kSide * across + j) * kSide + i % kSide;
      factor[0] = entry.real() - entry.imag();
      factor[partSize] = -entry.real() - entry.imag();
      factor[2 * partSize] = entry.imag();
    }
  auto* const room = scratch.take<Packed<kFormChunk>>(across + kSide);

  const std::span<const Slot> slots = slotsOf(a, b, out, kFormChunk, scratch);
  for (size_t first = 0; first < slots.size(); first += kFormChunk) {
    const Slot* chunk = &slots[first];
    V total[kFormChunk];
#pragma GCC unroll 8
    for (V& sum : total) sum = hn::Zero(d);
    eachTileRow<kSide>(a, b, chunk, NoWeights(), room, [&](int64_t i, const auto* left, const auto* right) HWY_ATTR {
#pragma GCC unroll 3
      for (int part = 0; part < kParts; ++part)
        formTile<kSide>(left, right, part, factors + part * partSize + i * across, symmetric ? i : b.shape[Plane],
                        symmetric, total);
    });
#pragma GCC unroll 8
    for (int s = 0; s < kFormChunk; ++s)
      hn::BlendedStore(total[s], hn::FirstN(d, chunk[s].count), d, out.at<float>({chunk[s].row, chunk[s].col}));
  }
}

/// A large tile loads less for each product, which is worth a tenth more padding.
bool prefersLargeTiles(const View& a, const View& b) {
  const auto products = [&](int64_t side) { return roundUp(a.shape[Plane], side) * roundUp(b.shape[Plane], side); };
  return products(kLargeSide) * 9 <= products(kSmallSide) * 10;
}

/// `a` itself if `b` views the same tokens.
const View& second(const View& a, const View& b) {
  const bool same = a.data == b.data && a.shape == b.shape && with(a.stride, Frame, 0) == with(b.stride, Frame, 0);
  return same ? a : b;
}

}  // namespace

void gramOfPlanes(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  (prefersLargeTiles(a, b) ? gram<kLargeSide> : gram<kSmallSide>)(a, second(a, b), weights, scale, out, scratch);
}

void formsOfPlanes(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  (prefersLargeTiles(a, b) ? forms<kLargeSide> : forms<kSmallSide>)(a, second(a, b), matrix, scale, out, scratch);
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(gramOfPlanes);
HWY_EXPORT(formsOfPlanes);

void weightedGram(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(gramOfPlanes)(a, b, weights, scale, out, scratch);
}

void bilinearForms(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(formsOfPlanes)(a, b, matrix, scale, out, scratch);
}

}  // namespace mdsdf::kernels
#endif
