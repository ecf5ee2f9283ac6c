#include "kernels/filter/strip_filter.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/index.hpp"
#include "kernels/filter/separable_loops.hpp"

namespace mdsdf::kernels {
namespace {

// Costs are in cycles for each vector of outputs.
constexpr double kSparseTapCost = 1.1, kDenseTapCost = 0.55, kLeastTransformCost = 24;
// Intermediate rows are made in pieces that stay in the first cache.
constexpr int64_t kPieceRows = 4, kPieceCols = 1024;

template <typename T>
std::vector<T> rounded(const std::vector<double>& weights) {
  return {weights.begin(), weights.end()};
}

template <typename T>
Rows<T> takeRows(Scratch& scratch, int64_t rows, int64_t cols) {
  const int64_t pitch = (roundUp(cols * sizeof(T), kCacheLine) | kCacheLine) / sizeof(T);
  T** starts = scratch.take<T*>(rows);
  T* values = scratch.take<T>(rows * pitch);
  for (int64_t row = 0; row < rows; ++row) starts[row] = values + row * pitch;
  return {starts};
}

template <typename T>
class Dense final : public StripFilter<T> {
 public:
  explicit Dense(const Stencil& stencil)
      : values_(rounded<T>(stencil.weights)), weights_{values_.data(), stencil.rows, stencil.cols, stencil.step} {}
  void apply(const Strip<T>& strip, Scratch&) const override { loop_(strip, weights_); }

 private:
  decltype(FilterLoops<T>::dense) loop_ = filterLoops<T>().dense;
  std::vector<T> values_;
  Weights<T> weights_;
};

template <typename T>
class Sparse final : public StripFilter<T> {
 public:
  explicit Sparse(const Stencil& stencil) : extraRows_(stencil.rows - 1) {
    for (int64_t i = 0; i < std::ssize(stencil.weights); ++i) {
      if (stencil.weights[i] == 0) continue;
      const int64_t row = i / stencil.cols;
      places_.push_back({row / stencil.rows, row % stencil.rows, i % stencil.cols * stencil.step});
      weights_.push_back(static_cast<T>(stencil.weights[i]));
    }
  }

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const T** terms = scratch.take<const T*>(std::ssize(places_) + 1);
    for (int64_t row = 0; row < strip.rows; ++row) {
      const T** term = terms;
      for (const Place& at : places_) *term++ = strip.in[at.layer * (strip.rows + extraRows_) + at.row + row] + at.col;
      loop_(terms, weights_.data(), std::ssize(weights_), strip.out[row], strip.cols);
    }
  }

 private:
  struct Place {
    int64_t layer, row, col;
  };
  decltype(FilterLoops<T>::weightedSum) loop_ = filterLoops<T>().weightedSum;
  int64_t extraRows_;
  std::vector<Place> places_;
  std::vector<T> weights_;
};

template <typename T>
class SumOfLayers final : public StripFilter<T> {
 public:
  SumOfLayers(const Stencil& stencil, Liberties liberties) : extraRows_(stencil.rows - 1) {
    const int64_t size = stencil.rows * stencil.cols;
    for (auto first = stencil.weights.begin(); first != stencil.weights.end(); first += size)
      layers_.push_back(
          planStripFilter<T>({{first, first + size}, 1, stencil.rows, stencil.cols, stencil.step}, liberties));
  }

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const auto [in, out, rows, cols, _] = strip;
    const Rows<T> part = takeRows<T>(scratch, rows, cols);
    layers_[0]->apply(strip, scratch);
    for (int64_t layer = 1; layer < std::ssize(layers_); ++layer) {
      layers_[layer]->apply({in.from(layer * (rows + extraRows_), 0), part, rows, cols}, scratch);
      for (int64_t row = 0; row < rows; ++row) {
        const T *terms[] = {out[row], part[row]}, ones[] = {1, 1};
        loop_(terms, ones, 2, out[row], cols);
      }
    }
  }

 private:
  decltype(FilterLoops<T>::weightedSum) loop_ = filterLoops<T>().weightedSum;
  int64_t extraRows_;
  std::vector<StripFilterPtr<T>> layers_;
};

struct Factors {
  std::vector<double> down, along;
};

template <typename T>
class SmallSeparable final : public StripFilter<T> {
 public:
  SmallSeparable(SeparableLoop<T> loop, const Factors& factors)
      : loop_(loop), down_(rounded<T>(factors.down)), along_(rounded<T>(factors.along)) {}
  void apply(const Strip<T>& strip, Scratch&) const override { loop_(strip, down_.data(), along_.data()); }

 private:
  SeparableLoop<T> loop_;
  std::vector<T> down_, along_;
};

// Goes down first, so that a strip of few rows computes none twice.
template <typename T>
class TwoPasses final : public StripFilter<T> {
 public:
  TwoPasses(const Stencil& stencil, const Factors& factors, Liberties liberties)
      : down_(planStripFilter<T>({factors.down, 1, stencil.rows, 1, stencil.step}, liberties)),
        along_(planStripFilter<T>({factors.along, 1, 1, stencil.cols, stencil.step}, liberties)),
        reach_(stencil.reach()),
        pieceCols_(kPieceCols * ceilDiv(reach_, 16)) {}

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const Rows<T> sums = takeRows<T>(scratch, kPieceRows, std::min(pieceCols_, strip.cols) + reach_);
    for (int64_t row = 0; row < strip.rows; row += kPieceRows)
      for (int64_t col = 0; col < strip.cols; col += pieceCols_) {
        const int64_t rows = std::min(kPieceRows, strip.rows - row), cols = std::min(pieceCols_, strip.cols - col);
        down_->apply({strip.in.from(row, col), sums, rows, cols + reach_}, scratch);
        along_->apply({sums, strip.out.from(row, col), rows, cols}, scratch);
      }
  }

 private:
  StripFilterPtr<T> down_, along_;
  int64_t reach_, pieceCols_;
};

// For products where vectors are too short for the loop, or the weights separate only in float32.
template <typename T>
class MultiplyFirst final : public StripFilter<T> {
 public:
  MultiplyFirst(const Stencil& stencil, Liberties liberties)
      : filter_(planStripFilter<T>(stencil, liberties)), extraRows_(stencil.rows - 1), reach_(stencil.reach()) {}

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const int64_t rows = strip.rows + extraRows_, cols = strip.cols + reach_;
    const Rows<T> products = takeRows<T>(scratch, rows, cols);
    for (int64_t row = 0; row < rows; ++row)
      std::transform(strip.in[row], strip.in[row] + cols, strip.multipliers[row], products[row], std::multiplies{});
    filter_->apply({products, strip.out, strip.rows, strip.cols}, scratch);
  }

 private:
  StripFilterPtr<T> filter_;
  int64_t extraRows_, reach_;
};

// The greatest number that all of `values` are exact multiples of.
double commonDivisor(const std::vector<double>& values) {
  double divisor = 0;
  for (double value : values)
    while (value != 0) divisor = std::exchange(value, std::fmod(divisor, value));
  return std::abs(divisor);
}

// A column and a row whose product is the matrix, to within T's rounding if that is allowed.
template <typename T>
std::optional<Factors> factorise(const Stencil& stencil, Liberties liberties) {
  const double tolerance = liberties.roundWeights ? 2 * std::numeric_limits<T>::epsilon() : 0;
  if (stencil.rows == 1) return Factors{{1}, stencil.weights};
  if (!std::ranges::all_of(stencil.weights, [](double w) { return std::isfinite(w); })) return std::nullopt;
  const auto largest = std::ranges::max_element(stencil.weights, {}, [](double w) { return std::abs(w); });
  const int64_t pivotCol = (largest - stencil.weights.begin()) % stencil.cols;
  Factors factors{{}, {largest - pivotCol, largest - pivotCol + stencil.cols}};
  // Whole factors, where there are any, keep sums exact that the plain sum would.
  const double divisor = commonDivisor(factors.along);
  const double unit = std::abs(*largest) <= divisor * (1 << 20) ? divisor : *largest;
  // A row that starts with 1 saves a multiplication.
  for (const double scale = std::copysign(unit, factors.along[0]); double& weight : factors.along) weight /= scale;
  double error = 0, total = 0;
  for (int64_t row = 0; row < stencil.rows; ++row) {
    factors.down.push_back(stencil.at(row, pivotCol) / factors.along[pivotCol]);
    for (int64_t col = 0; col < stencil.cols; ++col) {
      error += std::abs(std::fma(factors.down[row], factors.along[col], -stencil.at(row, col)));
      total += std::abs(stencil.at(row, col));
    }
  }
  if (tolerance == 0 && unit != divisor) return std::nullopt;
  return error <= tolerance * total ? std::optional(factors) : std::nullopt;
}

template <typename T>
WeightPattern patternOf(const std::vector<double>& weights) {
  const std::vector<T> values = rounded<T>(weights);
  const bool even = std::equal(values.begin(), values.end(), values.rbegin());
  const bool odd = std::equal(values.begin(), values.end(), values.rbegin(), [](T a, T b) { return a == -b; });
  return {static_cast<int>(values.size()),
          even  ? Symmetry::Even
          : odd ? Symmetry::Odd
                : Symmetry::None,
          values[0] == 1};
}

// Null if no loop holds these factors in registers.
template <typename T>
StripFilterPtr<T> smallSeparable(const Factors& factors, bool ofProducts) {
  const SeparableLoop<T> loop = separableLoop<T>({patternOf<T>(factors.down), patternOf<T>(factors.along), ofProducts});
  return loop ? std::make_unique<SmallSeparable<T>>(loop, factors) : nullptr;
}

}  // namespace

template <typename T>
StripFilterPtr<T> planStripFilter(const Stencil& stencil, Liberties liberties) {
  const auto taps = static_cast<double>(stencil.weights.size());
  const double sparseCost = kSparseTapCost * (taps - std::ranges::count(stencil.weights, 0.0));
  const double denseCost = taps * (stencil.rows == 1 ? kSparseTapCost : kDenseTapCost);
  const bool sparse = sparseCost < 0.7 * denseCost;
  if (sparseCost == 0 || (stencil.layers > 1 && sparseCost < 8.0 * stencil.layers))
    return std::make_unique<Sparse<T>>(stencil);
  if (stencil.layers > 1) return std::make_unique<SumOfLayers<T>>(stencil, liberties);

  if (const auto factors = stencil.cols > 1 ? factorise<T>(stencil, liberties) : std::nullopt) {
    if (auto filter = stencil.step == 1 ? smallSeparable<T>(*factors, false) : nullptr) return filter;
    const double twoPassCost = kDenseTapCost * stencil.rows + kSparseTapCost * stencil.cols + 3;
    if (stencil.rows > 1 && twoPassCost < std::min(sparseCost, denseCost))
      return std::make_unique<TwoPasses<T>>(stencil, *factors, liberties);
  }

  StripFilterPtr<T> direct;
  if (sparse)
    direct = std::make_unique<Sparse<T>>(stencil);
  else
    direct = std::make_unique<Dense<T>>(stencil);
  const double cost = sparse ? sparseCost : denseCost;
  if (!liberties.transform || cost < kLeastTransformCost + 2.5 * stencil.rows) return direct;
  return overlapSave<T>(stencil, std::move(direct), cost);
}
template StripFilterPtr<float> planStripFilter(const Stencil&, Liberties);
template StripFilterPtr<double> planStripFilter(const Stencil&, Liberties);

bool suitsProducts(const Stencil& stencil) {
  const int64_t size = stencil.cols;
  const bool isSmallSquare =
      stencil.layers == 1 && stencil.rows == size && size % 2 == 1 && size > 1 && size <= kLargestOfProducts;
  if (!isSmallSquare || std::ranges::count(stencil.weights, 0.0) == size * size) return false;
  const auto isEven = [](const std::vector<double>& weights) {
    return patternOf<float>(weights).symmetry == Symmetry::Even;
  };
  const std::optional<Factors> factors = factorise<float>(stencil, {});
  return factors && isEven(factors->down) && isEven(factors->along);
}

template <typename T>
StripFilterPtr<T> planProductFilter(const Stencil& stencil, Liberties liberties) {
  const std::optional<Factors> factors = factorise<T>(stencil, liberties);
  if (auto filter = factors ? smallSeparable<T>(*factors, true) : nullptr) return filter;
  return std::make_unique<MultiplyFirst<T>>(stencil, liberties);
}
template StripFilterPtr<float> planProductFilter(const Stencil&, Liberties);
template StripFilterPtr<double> planProductFilter(const Stencil&, Liberties);

}  // namespace mdsdf::kernels
