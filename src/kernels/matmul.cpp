#include "kernels/matmul.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matmul.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kTileRows = 6;
/// The tile's sums fill most of the registers.
constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
constexpr int64_t kPanelBytes = 1 << 16;

/// A complex product is a real one of twice the depth and width, in which each entry x + yj of `b` is [[x, y], [-y,
/// x]]. So all positions here count real numbers.
template <typename T>
struct Operands {
  const View &a, &b, &product;
  int64_t parts = a.type.isComplex() ? 2 : 1;
  int64_t rows = a.shape[Row], depth = a.shape[Col] * parts, cols = b.shape[Col] * parts;

  static T* row(const View& view, int64_t i) { return reinterpret_cast<T*>(view.data + i * view.stride[Row]); }
  T entryOfB(int64_t k, int64_t col) const {
    if (parts == 1 || k % 2 == 0) return row(b, parts == 1 ? k : k / 2)[col];
    return col % 2 == 0 ? -row(b, k / 2)[col + 1] : row(b, k / 2)[col - 1];
  }
};

/// Copies `depth` rows of `b`, from `top` on, to a dense panel that zeros fill up to `width`.
template <typename T>
void pack(const Operands<T>& m, int64_t top, int64_t depth, int64_t left, int64_t width, T* panel) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d), used = std::min(width, m.cols - left);
  for (int64_t k = top; k < top + depth; ++k, panel += width) {
    const bool isTurned = m.parts == 2 && k % 2 == 1;
    const T* from = m.row(m.b, m.parts == 1 ? k : k / 2) + left;
    for (int64_t i = 0; i < width; i += lanes) {
      auto v = i < used ? hn::IfThenElseZero(hn::FirstN(d, used - i), hn::LoadU(d, from + i)) : hn::Zero(d);
#if HWY_TARGET == HWY_SCALAR
      if (isTurned && i < used) v = hn::Set(d, m.entryOfB(k, left + i));
#else
      if (isTurned) v = hn::OddEven(hn::Reverse2(d, v), hn::Neg(hn::Reverse2(d, v)));
#endif
      hn::Store(v, d, panel + i);
      __builtin_prefetch(from + width + i, 0, 2);  // for the next panel
    }
  }
}

/// Adds a few rows of `a` times a panel to the product. Rows past the last repeat it, and are dropped.
template <int kVectors, typename T>
void multiplyTile(const Operands<T>& m, int64_t first, int64_t top, int64_t depth, int64_t left, const T* panel) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d), width = kVectors * lanes;
  hn::Vec<decltype(d)> sums[kTileRows][kVectors];
  const T* rows[kTileRows];
#pragma GCC unroll 8
  for (int r = 0; r < kTileRows; ++r) {
    const int64_t row = std::min(first + r, m.rows - 1);
    rows[r] = m.row(m.a, row) + top;
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v] = hn::Zero(d);
      __builtin_prefetch(m.row(m.product, row) + left + v * lanes);
    }
  }
#pragma GCC unroll 2
  for (int64_t k = 0; k < depth; ++k, panel += width) {
#pragma GCC unroll 8
    for (int r = 0; r < kTileRows; ++r) {
      const auto factor = hn::Set(d, rows[r][k]);
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) sums[r][v] = hn::MulAdd(factor, hn::Load(d, panel + v * lanes), sums[r][v]);
    }
  }
  if (first + kTileRows <= m.rows && left + width <= m.cols) {
#pragma GCC unroll 8
    for (int r = 0; r < kTileRows; ++r) {
      T* to = m.row(m.product, first + r) + left;
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v, to += lanes)
        hn::StoreU(top > 0 ? hn::Add(sums[r][v], hn::LoadU(d, to)) : sums[r][v], d, to);
    }
    return;
  }
  HWY_ALIGN T tile[kTileRows * kVectors * hn::MaxLanes(d)];
#pragma GCC unroll 8
  for (int r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) hn::Store(sums[r][v], d, tile + r * width + v * lanes);
  }
  const int64_t used = std::min(width, m.cols - left);
  for (int64_t r = 0; r < std::min<int64_t>(kTileRows, m.rows - first); ++r) {
    T* to = m.row(m.product, first + r) + left;
    for (int64_t i = 0; i < used; i += lanes) {
      auto sum = hn::Load(d, tile + r * width + i);
      if (i + lanes <= used) {
        hn::StoreU(top > 0 ? hn::Add(sum, hn::LoadU(d, to + i)) : sum, d, to + i);
      } else {
        const auto inside = hn::FirstN(d, used - i);
        hn::BlendedStore(top > 0 ? hn::Add(sum, hn::MaskedLoad(inside, d, to + i)) : sum, inside, d, to + i);
      }
    }
  }
}

/// Fewer columns than fill a vector: the lanes run along the depth instead.
template <typename T>
void multiplyByDots(const Operands<T>& m, Scratch& scratch) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  T* columns = scratch.take<T>(m.depth * m.cols);
  for (int64_t k = 0; k < m.depth; ++k)
    for (int64_t col = 0; col < m.cols; ++col) columns[col * m.depth + k] = m.entryOfB(k, col);
  for (int64_t r = 0; r < m.rows; ++r)
    for (int64_t col = 0; col < m.cols; ++col) {
      const T *x = m.row(m.a, r), *y = columns + col * m.depth;
      auto even = hn::Zero(d), odd = even;
      int64_t k = 0;
      for (; k + 2 * lanes <= m.depth; k += 2 * lanes) {
        even = hn::MulAdd(hn::LoadU(d, x + k), hn::LoadU(d, y + k), even);
        odd = hn::MulAdd(hn::LoadU(d, x + k + lanes), hn::LoadU(d, y + k + lanes), odd);
      }
      for (; k < m.depth; k += lanes)
        even = hn::Add(
            even, hn::IfThenElseZero(hn::FirstN(d, m.depth - k), hn::Mul(hn::LoadU(d, x + k), hn::LoadU(d, y + k))));
      m.row(m.product, r)[col] = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
    }
}

template <typename T>
void multiplyByPanels(const Operands<T>& m, Scratch& scratch) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d), panelDepth = kPanelBytes / (kTileVectors * lanes * sizeof(T));
  T* panel = scratch.take<T>(kPanelBytes / sizeof(T));
  for (int64_t top = 0; top < m.depth; top += panelDepth) {
    const int64_t depth = std::min(panelDepth, m.depth - top);
    for (int64_t left = 0; left < m.cols; left += kTileVectors * lanes) {
      const int64_t vectors = std::min<int64_t>(kTileVectors, ceilDiv(m.cols - left, lanes));
      pack(m, top, depth, left, vectors * lanes, panel);
      const auto tile = std::array{multiplyTile<1, T>, multiplyTile<2, T>, multiplyTile<std::min(3, kTileVectors), T>,
                                   multiplyTile<kTileVectors, T>}[vectors - 1];
      for (int64_t first = 0; first < m.rows; first += kTileRows) tile(m, first, top, depth, left, panel);
    }
  }
}

template <typename T>
void multiplyAs(const Operands<T>& m, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  if (m.cols <= 4 && m.depth >= 32)
    multiplyByDots(m, scratch);
  else
    multiplyByPanels(m, scratch);
}

}  // namespace

void multiplyBand(const View& a, const View& b, const View& product, Scratch& scratch) {
  if (a.type.isDouble())
    multiplyAs<double>({a, b, product}, scratch);
  else
    multiplyAs<float>({a, b, product}, scratch);
}

void truncateFloats(const float* from, int64_t count, int32_t* to) {
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> integers;
  int64_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    hn::StoreU(hn::ConvertTo(integers, hn::LoadU(d, from + i)), integers, to + i);
  for (; i < count; ++i) to[i] = static_cast<int32_t>(from[i]);
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(multiplyBand);
HWY_EXPORT(truncateFloats);

void storeWholeNumbers(const float* from, int64_t count, int32_t* to) {
  HWY_DYNAMIC_DISPATCH(truncateFloats)(from, count, to);
}

void multiplyMatrices(const View& a, const View& b, const View& product, Scratch& scratch) {
  // A band's rows of `a` stay in the second-level cache while the panels pass.
  constexpr int64_t kBand = 384;
  const int64_t rows = a.shape[Row], bands = ceilDiv(rows, kBand),
                band = roundUp(ceilDiv(rows, bands), HWY_NAMESPACE::kTileRows);
  if (bands == 1) return HWY_DYNAMIC_DISPATCH(multiplyBand)(a, b, product, scratch);
  parallelFor(ceilDiv(rows, band), [&](int64_t i) {
    const auto part = [&](const View& view) {
      return view.sub(Box{{}, view.shape}.along(Row, i * band, std::min(rows, (i + 1) * band)));
    };
    HWY_DYNAMIC_DISPATCH(multiplyBand)(part(a), b, part(product), threadScratch());
  });
}

}  // namespace mdsdf::kernels
#endif
