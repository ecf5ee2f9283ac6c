#include "kernels/filter/separable_loops.hpp"

#include <algorithm>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/separable_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

using enum Symmetry;

// Beyond this size, registers hold only symmetric weights of one row.
constexpr int kLargestSquare = 9;

// Folding symmetric weights trades multiplications for additions, which have execution units of their own.
template <typename T, WeightPattern kPattern>
HWY_INLINE Vector<T> weigh(const Vector<T>* values, const Vector<T>* weights) {
  constexpr int kMiddle = kPattern.size / 2, kLast = kPattern.size - 1;
  if constexpr (kPattern.startsWithOne) {
    static_assert(kPattern.size == 3 && kPattern.symmetry != None);
    return kPattern.symmetry == Even ? hn::MulAdd(values[1], weights[1], values[0] + values[2]) : values[0] - values[2];
  }
  // Starting from zero keeps a flat area's slope from being -0, which would turn its angle.
  Vector<T> sum = kPattern.symmetry == Odd ? splat<T>(0) : values[kMiddle] * weights[kMiddle];
  MDSDF_UNROLL
  for (int near = 0; near < kMiddle; ++near) {
    const Vector<T> a = values[near], b = values[kLast - near];
    if constexpr (kPattern.symmetry == None)
      sum = hn::MulAdd(b, weights[kLast - near], hn::MulAdd(a, weights[near], sum));
    else if constexpr (kPattern.symmetry == Even)
      sum = hn::MulAdd(a + b, weights[near], sum);
    else
      sum = hn::MulAdd(a - b, weights[near], sum);
  }
  return sum;
}

// Sums down each vector of columns once, and finds its neighbours by shifting lanes: a load that straddles two cache
// lines costs double.
template <typename T, SeparableKind kKind, int kRows>
struct SeparableRows {
  static constexpr int kDown = kKind.down.size, kAlong = kKind.along.size;
  static constexpr int kReach = kAlong / 2, kWindowRows = kRows + kDown - 1;

  const T *centres[kWindowRows], *multipliers[kWindowRows];
  T* to[kRows];
  Vector<T> down[kDown], along[kAlong];
  VectorPair<T> behind[kRows];  // The sums down the last two vectors of columns.

  HWY_INLINE void sumDown(int64_t col, Vector<T>* sums) const {
    Vector<T> values[kWindowRows];
    MDSDF_UNROLL
    for (int r = 0; r < kWindowRows; ++r)
      values[r] = kKind.ofProducts ? load(centres[r] + col) * load(multipliers[r] + col) : loadOnce(centres[r] + col);
    MDSDF_UNROLL
    for (int r = 0; r < kRows; ++r) sums[r] = kDown == 1 ? values[r] : weigh<T, kKind.down>(values + r, down);
  }

  template <int... kSide>
  HWY_INLINE Vector<T> sumAlong(const VectorPair<T>& left, const VectorPair<T>& right,
                                std::integer_sequence<int, kSide...>) const {
    const Vector<T> values[] = {left.template from<kLanes<T> - kReach + kSide>()..., right.low,
                                right.template from<kSide + 1>()...};
    return weigh<T, kKind.along>(values, along);
  }

  // Writes `count` outputs from `col` on, whose right neighbours start at `next`.
  HWY_INLINE void advance(int64_t col, int64_t next, int64_t count) {
    Vector<T> sums[kRows];
    sumDown(next, sums);
    MDSDF_UNROLL
    for (int r = 0; r < kRows; ++r) {
      const VectorPair<T> ahead{behind[r].high, sums[r]};
      storeUpTo(sumAlong(behind[r], ahead, std::make_integer_sequence<int, kReach>{}), to[r] + col, count);
      behind[r] = ahead;
    }
  }

  static HWY_NOINLINE void run(const Strip<T>& strip, const T* down, const T* along) {
    const int64_t cols = strip.cols;
    SeparableRows self{};
    MDSDF_UNROLL
    for (int r = 0; r < kWindowRows; ++r) {
      self.centres[r] = strip.in[r] + kReach;
      if constexpr (kKind.ofProducts) self.multipliers[r] = strip.multipliers[r] + kReach;
    }
    MDSDF_UNROLL
    for (int k = 0; k < kDown; ++k) self.down[k] = splat(down[k]);
    MDSDF_UNROLL
    for (int k = 0; k < kAlong; ++k) self.along[k] = splat(along[k]);

    Vector<T> left[kRows], here[kRows];
    self.sumDown(-kReach, left);
    self.sumDown(0, here);
    MDSDF_UNROLL
    for (int r = 0; r < kRows; ++r) {
      self.to[r] = strip.out[r];
      self.behind[r] = {slide<T, kReach>(left[r], left[r]), here[r]};
    }
    int64_t col = 0;
    for (; col + kLanes<T> <= cols; col += kLanes<T>) self.advance(col, col + kLanes<T>, kLanes<T>);
    // A vector that would start past the window is not needed, and must not be loaded.
    if (col < cols) self.advance(col, std::min(col + kLanes<T>, cols + kReach - 1), cols - col);
  }
};

constexpr int rowsAtOnce(const SeparableKind& kind) {
  if (kind.down.size == 1) return 1;
  return kManyRegisters || kind.along.startsWithOne ? 4 : 2;
}

template <typename T, SeparableKind kKind, int kRows = rowsAtOnce(kKind)>
void separable(const Strip<T>& strip, const T* down, const T* along) {
  int64_t row = 0;
  for (; row + kRows <= strip.rows; row += kRows) SeparableRows<T, kKind, kRows>::run(strip.below(row), down, along);
  if constexpr (kRows > 1)
    if (row < strip.rows) separable<T, kKind, kRows / 2>(strip.below(row), down, along);
}

// The loop for the first of the kinds that covers what is wanted.
template <typename T, SeparableKind... kKinds>
SeparableLoop<T> firstFor(const SeparableKind& wanted) {
  for (const auto& [kind, loop] : {std::pair(kKinds, &separable<T, kKinds>)...})
    if (kind.down.covers(wanted.down) && kind.along.covers(wanted.along) && kind.ofProducts == wanted.ofProducts)
      return loop;
  return nullptr;
}

// Box and Sobel filters, which need few multiplications.
template <typename T>
SeparableLoop<T> chooseThreeByThree(const SeparableKind& wanted) {
  using Kind = SeparableKind;
  constexpr WeightPattern kEven{3, Even}, kOdd{3, Odd}, kSum{3, Even, true}, kDifference{3, Odd, true};
  return firstFor<T, Kind{kSum, kSum}, Kind{kEven, kSum}, Kind{kSum, kSum, true}, Kind{kEven, kSum, true},
                  Kind{kSum, kDifference}, Kind{kEven, kDifference}, Kind{kEven, kOdd}, Kind{kOdd, kSum},
                  Kind{kOdd, kEven}>(wanted);
}

template <typename T, int kSize = 3>
SeparableLoop<T> chooseSeparable(const SeparableKind& wanted) {
  using Kind = SeparableKind;
  constexpr WeightPattern kOneRow, kEven{kSize, Even}, kAny{kSize};
  // Neighbours must lie within the next vector.
  if constexpr (kSize / 2 > kLanes<T> || kLanes<T> == 1) {
    return nullptr;
  } else {
    if (wanted.along.size != kSize) return chooseSeparable<T, kSize + 2>(wanted);
    if (const auto loop = kSize == 3 ? chooseThreeByThree<T>(wanted) : nullptr) return loop;
    if constexpr (kSize <= kLargestOfProducts)
      if (wanted.ofProducts) return firstFor<T, Kind{kEven, kEven, true}>(wanted);
    if constexpr (kSize <= kLargestSquare)
      return firstFor<T, Kind{kOneRow, kEven}, Kind{kOneRow, kAny}, Kind{kEven, kEven}>(wanted);
    else
      return firstFor<T, Kind{kOneRow, kEven}>(wanted);
  }
}

std::tuple<SeparableLoop<float>, SeparableLoop<double>> separableLoops(const SeparableKind& kind) {
  return {chooseSeparable<float>(kind), chooseSeparable<double>(kind)};
}

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(separableLoops);

template <typename T>
SeparableLoop<T> separableLoop(const SeparableKind& kind) {
  return std::get<SeparableLoop<T>>(HWY_DYNAMIC_DISPATCH(separableLoops)(kind));
}
template SeparableLoop<float> separableLoop(const SeparableKind&);
template SeparableLoop<double> separableLoop(const SeparableKind&);

}  // namespace mdsdf::kernels
#endif
