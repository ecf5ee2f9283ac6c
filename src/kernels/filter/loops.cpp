#include "kernels/filter/loops.hpp"

#include <algorithm>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

template <typename T, int kVectors>
HWY_INLINE void sumBlock(const T* const* terms, const T* weights, int64_t count, T* to, int64_t col, int64_t cols) {
  Vector<T> sums[kVectors];
  MDSDF_UNROLL
  for (auto& sum : sums) sum = splat<T>(0);
  for (int64_t term = 0; term < count; ++term) {
    const Vector<T> weight = splat(weights[term]);
    MDSDF_UNROLL
    for (int v = 0; v < kVectors; ++v) sums[v] = hn::MulAdd(load(terms[term] + col + v * kLanes<T>), weight, sums[v]);
  }
  MDSDF_UNROLL
  for (int v = 0; v < kVectors; ++v)
    storeUpTo(sums[v], to + col + v * kLanes<T>, kVectors > 1 ? kLanes<T> : cols - col);
}

template <typename T>
void weightedSum(const T* const* terms, const T* weights, int64_t count, T* to, int64_t cols) {
  int64_t col = 0;
  for (; col + 8 * kLanes<T> <= cols; col += 8 * kLanes<T>) sumBlock<T, 8>(terms, weights, count, to, col, cols);
  for (; col + 4 * kLanes<T> <= cols; col += 4 * kLanes<T>) sumBlock<T, 4>(terms, weights, count, to, col, cols);
  for (; col < cols; col += kLanes<T>) sumBlock<T, 1>(terms, weights, count, to, col, cols);
}

// A block of outputs in registers. Each vector that is loaded serves every row of the block that needs it.
template <typename T, int kRows, int kVectors>
struct DenseBlock {
  Vector<T> sums[kRows][kVectors];

  // Adds row `row` of the window to the outputs from `kFirst` to `kLast`.
  template <int kFirst, int kLast>
  HWY_INLINE void add(Rows<const T> in, const Weights<T>& weights, int64_t row) {
    const T* x = in[row];
    const T* w = weights.values + (row - kFirst) * weights.cols;
    const T* const end = w + weights.cols;
    do {
      Vector<T> values[kVectors];
      MDSDF_UNROLL
      for (int v = 0; v < kVectors; ++v) values[v] = loadOnce(x + v * kLanes<T>);
      MDSDF_UNROLL
      for (int r = kFirst; r <= kLast; ++r) {
        const Vector<T> weight = splat(w[(kFirst - r) * weights.cols]);
        MDSDF_UNROLL
        for (int v = 0; v < kVectors; ++v) sums[r][v] = hn::MulAdd(values[v], weight, sums[r][v]);
      }
      x += weights.step;
    } while (++w < end);
  }

  template <int... kRamp>
  HWY_INLINE void compute(Rows<const T> in, const Weights<T>& weights, Rows<T> out, int64_t cols,
                          std::integer_sequence<int, kRamp...>) {
    MDSDF_UNROLL
    for (int i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = splat<T>(0);
    (add<0, kRamp>(in, weights, kRamp), ...);
    for (int64_t row = kRows - 1; row < weights.rows; ++row) add<0, kRows - 1>(in, weights, row);
    (add<kRamp + 1, kRows - 1>(in, weights, weights.rows + kRamp), ...);
    MDSDF_UNROLL
    for (int r = 0; r < kRows; ++r) {
      T* to = out[r];
      MDSDF_UNROLL
      for (int v = 0; v < kVectors; ++v) storeUpTo(sums[r][v], to + v * kLanes<T>, kVectors > 1 ? kLanes<T> : cols);
    }
  }
};

template <typename T, int kRows, int kVectors>
HWY_NOINLINE void denseRows(Rows<const T> in, const Weights<T> weights, Rows<T> out, int64_t cols) {
  constexpr int64_t kWidth = kVectors * kLanes<T>;
  if constexpr (kVectors > 1)
    if (cols < kWidth) return denseRows<T, kRows, 1>(in, weights, out, cols);
  for (int64_t next = 0; next < cols; next += kWidth) {
    // The last wide block overlaps the one before it.
    const int64_t col = kVectors > 1 ? std::min(next, cols - kWidth) : next;
    DenseBlock<T, kRows, kVectors> block;
    block.compute(in.from(0, col), weights, out.from(0, col), cols - col, std::make_integer_sequence<int, kRows - 1>{});
  }
}

template <typename T>
void dense(const Strip<T>& strip, const Weights<T>& weights) {
  const auto [in, out, rows, cols, _] = strip;
  int64_t row = 0;
  for (; row + 4 <= rows && weights.rows >= 3; row += 4)
    denseRows<T, 4, kManyRegisters ? 4 : 2>(in.from(row, 0), weights, out.from(row, 0), cols);
  for (; row + 2 <= rows && weights.rows >= 2; row += 2)
    denseRows<T, 2, 4>(in.from(row, 0), weights, out.from(row, 0), cols);
  for (; row < rows; ++row) denseRows<T, 1, 4>(in.from(row, 0), weights, out.from(row, 0), cols);
}

template <typename T>
void addTimesJ(const T* a, const T* b, T* to, int64_t count) {
  for (int64_t at = 0; at < 2 * count; at += 2 * kLanes<T>) {
    const int64_t second = std::min(at + kLanes<T>, 2 * count - 1);
    Vector<T> re = load(b + at), im = load(b + second);
    unzip<T>(re, im);
    im = hn::Neg(im);
    zip<T>(im, re);
    storeUpTo(load(a + at) + im, to + at, 2 * count - at);
    storeUpTo(load(a + second) + re, to + second, 2 * count - at - kLanes<T>);
  }
}

template <typename T>
void toInt32(const T* from, int32_t* to, int64_t count) {
  const hn::Rebind<int32_t, hn::ScalableTag<T>> tag;
  const auto wholeAt = [&](int64_t at) HWY_ATTR {
    if constexpr (std::is_same_v<T, float>)
      return hn::ConvertTo(tag, load(from + at));
    else
      return hn::DemoteTo(tag, load(from + at));
  };
  int64_t at = 0;
  for (; at + kLanes<T> <= count; at += kLanes<T>) hn::StoreU(wholeAt(at), tag, to + at);
  if (at < count) hn::BlendedStore(wholeAt(at), hn::FirstN(tag, count - at), tag, to + at);
}

template <typename T>
constexpr FilterLoops<T> kLoops{kLanes<T>, weightedSum<T>, dense<T>, addTimesJ<T>, toInt32<T>};

std::tuple<FilterLoops<float>, FilterLoops<double>> allFilterLoops() { return {kLoops<float>, kLoops<double>}; }

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(allFilterLoops);

template <typename T>
FilterLoops<T> filterLoops() {
  return std::get<FilterLoops<T>>(HWY_DYNAMIC_DISPATCH(allFilterLoops)());
}
template FilterLoops<float> filterLoops();
template FilterLoops<double> filterLoops();

}  // namespace mdsdf::kernels
#endif
