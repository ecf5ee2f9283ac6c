// The Python tests see only this processor's best loops. These check every instruction set against plain sums.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numbers>
#include <random>

#include "kernels/convert.hpp"
#include "kernels/fft/dct.hpp"
#include "kernels/fft/fft.hpp"
#include "kernels/filter/fir.hpp"
#include "kernels/filter/iir.hpp"
#include "support/targets.hpp"

namespace mdsdf::kernels {
namespace {

using std::numbers::pi;

template <typename Value>
Array arrayOf(Type type, int64_t rows, int64_t cols, Value value) {
  const Array exact(kComplex128, {rows, cols, 1, 1});
  for (int64_t i = 0; i < rows * cols; ++i) exact.data<Complex128>()[i] = value(i / cols, i % cols);
  return converted(exact.view(), type);
}

class EveryTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Array noise(Type type, int64_t rows, int64_t cols) {
    std::normal_distribution<double> normal;
    return arrayOf(type, rows, cols, [&](int64_t, int64_t) { return Complex128(normal(random), normal(random)); });
  }

  // Gives `run` an output within a larger array, of which it must write nothing else.
  template <typename Run, typename Wanted>
  static void check(Type type, int64_t rows, int64_t cols, Run run, Wanted wanted) {
    const Array found(type, {rows, cols + 2, 1, 1});
    run(found.view().sub({{0, 1, 0, 0}, {rows, cols + 1, 1, 1}}));
    double error = 0, largest = 0;
    forEachIndex({{}, found.shape()}, [&](const Index& at) {
      const Complex128 value = at[Col] > 0 && at[Col] <= cols ? wanted(at[Row], at[Col] - 1) : 0.0;
      const double distance = std::abs(valueAt(found.view(), at) - value);
      if (std::isnan(distance) || distance > error) error = distance;
      largest = std::max(largest, std::abs(value));
    });
    EXPECT_LE(error, largest * (type.isDouble() ? 1e-12 : 3e-6)) << toText(type) << " " << rows << " x " << cols;
  }

  static Complex128 at(const Array& array, int64_t row, int64_t col) { return valueAt(array.view(), {row, col, 0, 0}); }

  void checkFir(const Array& taps, Type type, int64_t rows, int64_t cols) {
    const int64_t height = taps.shape()[Row], width = taps.shape()[Col];
    SCOPED_TRACE("taps " + toText(taps.shape()));
    const Array x = noise(type, rows + height - 1, cols + width - 1);
    const Type out = taps.type().isComplex() ? complexOf(type) : type;
    const auto run = [&](const View& y) { planFir(taps.view(), type, out)->apply(x.view(), y, scratch); };
    check(out, rows, cols, run, [&](int64_t row, int64_t col) {
      Complex128 sum = 0;
      for (int64_t k = 0; k < taps.size(); ++k)
        sum += at(taps, k / width, k % width) * at(x, row + height - 1 - k / width, col + width - 1 - k % width);
      return sum;
    });
  }

  std::mt19937 random{1};
  Scratch scratch;
};

Array tent(int64_t rows, int64_t cols) {
  return arrayOf(kFloat64, rows, cols, [=](int64_t row, int64_t col) {
    return static_cast<double>((row + 1) * (rows - row) * (col + 1) * (cols - col));
  });
}

TEST_P(EveryTarget, Fir) {
  for (const Type type : {kFloat32, kFloat64, kComplex64}) {
    for (const int64_t cols : {1, 17, 67})
      for (const Array& taps :
           {tent(3, 3), tent(9, 9), tent(1, 7), tent(4, 6), noise(kFloat64, 3, 4), noise(kComplex128, 2, 2)})
        checkFir(taps, type, 7, cols);
    checkFir(noise(kFloat64, 2, 80), type, 2, 400);
  }
}

TEST_P(EveryTarget, ThreeByThreeFirOfEachPattern) {
  const std::vector<std::array<double, 3>> patterns{{1, 1, 1},  {-1, -2, -1}, {3, 10, 3},
                                                    {1, 0, -1}, {-2, 0, 2},   {1, 2, 4}};
  for (const Type type : {kFloat32, kFloat64})
    for (const auto& down : patterns)
      for (const auto& along : patterns)
        checkFir(arrayOf(kFloat64, 3, 3, [&](int64_t row, int64_t col) { return down[row] * along[col]; }), type, 7,
                 35);
}

TEST_P(EveryTarget, FirOfProducts) {
  constexpr int64_t kRows = 7;
  const auto box = [](double tap) { return arrayOf(kFloat64, 3, 3, [=](int64_t, int64_t) { return tap; }); };
  for (const Type type : {kFloat32, kFloat64})
    for (const Array& taps : {box(1), box(0.3), tent(3, 3), tent(5, 5), tent(7, 7)})
      for (const int64_t cols : {1, 16, 67}) {
        const int64_t size = taps.shape()[Row];
        const Array a = noise(type, kRows + size - 1, cols + size - 1),
                    b = noise(type, kRows + size - 1, cols + size - 1);
        const auto run = [&](const View& y) { planProductFir(taps.view(), type)(a.view(), b.view(), y, scratch); };
        check(type, kRows, cols, run, [&](int64_t row, int64_t col) {
          Complex128 sum = 0;
          forEachIndex({{}, taps.shape()}, [&](const Index& k) {
            sum += valueAt(taps.view(), k) * at(a, row + k[Row], col + k[Col]) * at(b, row + k[Row], col + k[Col]);
          });
          return sum;
        });
      }
}

TEST_P(EveryTarget, Fft) {
  for (const Type type : {kFloat32, kComplex64, kFloat64})
    for (const Shape& out : {Shape{2, 512, 1, 1}, Shape{32, 8, 1, 1}, Shape{16, 21, 1, 1}}) {
      const Shape in{2, out[Col] / 8 + 1, 1, 1};
      const Array x = noise(type, in[Row], in[Col]);
      const auto run = [&](const View& y) { BlockFft(type, in, out, false, out[Col]).apply(x.view(), y, scratch); };
      check(complexOf(type), out[Row], out[Col], run, [&](int64_t row, int64_t col) {
        Complex128 sum = 0;
        forEachIndex({{}, in}, [&](const Index& n) {
          const double turns = 1.0 * (n[Row] * row) / out[Row] + 1.0 * (n[Col] * col) / out[Col];
          sum += valueAt(x.view(), n) * std::polar(1.0, -2 * pi * turns);
        });
        return sum;
      });
    }
}

TEST_P(EveryTarget, Dct) {
  for (const Type type : {kFloat32, kFloat64})
    for (const int64_t size : {5, 8}) {
      const auto basis = [=](int64_t k, int64_t n) {
        return std::sqrt((k == 0 ? 1.0 : 2.0) / size) * std::cos(pi * k * (n + 0.5) / size);
      };
      const Array x = noise(type, size, 7 * size);
      const auto run = [&](const View& y) { BlockDct(type, {size, size, 1, 1}, false).apply(x.view(), y, scratch); };
      check(type, size, 7 * size, run, [&](int64_t row, int64_t col) {
        Complex128 sum = 0;
        for (int64_t n = 0; n < size * size; ++n)
          sum += at(x, n / size, col - col % size + n % size) * basis(row, n / size) * basis(col % size, n % size);
        return sum;
      });
    }
}

TEST_P(EveryTarget, IirTakesTilesInAnyOrderThatRespectsTheRecursion) {
  constexpr int64_t kRows = 6, kCols = 1100;
  const Array x = noise(kFloat64, kRows, kCols), b = noise(kFloat64, 2, 3);
  const Array a = arrayOf(kFloat64, 2, 3, [](int64_t row, int64_t col) { return std::pow(-0.4, row + col); });
  Complex128 y[kRows][kCols] = {};
  for (int64_t row = 0; row < kRows; ++row)
    for (int64_t col = 0; col < kCols; ++col)
      for (int64_t i = 0; i <= std::min<int64_t>(row, 1); ++i)
        for (int64_t j = 0; j <= std::min<int64_t>(col, 2); ++j)
          y[row][col] += at(b, i, j) * at(x, row - i, col - j) - (i + j > 0 ? at(a, i, j) * y[row - i][col - j] : 0.0);
  const auto columnsFirst = [&](const View& out) {
    const auto iir = planIir({{b, a}}, Row, kFloat64, x.shape());
    for (const auto& [left, right] : {std::pair(0, 1), {1, 50}, {50, 1090}, {1090, 1100}})
      for (int64_t top = 0; top < kRows; top += 3) {
        const Box box{{top, left, 0, 0}, {top + 3, right, 1, 1}};
        iir->apply(box, x.view().sub(box), out.sub(box), scratch);
      }
  };
  check(kFloat64, kRows, kCols, columnsFirst, [&](int64_t row, int64_t col) { return y[row][col]; });
}

INSTANTIATE_TEST_SUITE_P(Filters, EveryTarget, testing::ValuesIn(test::vectorTargets()));

}  // namespace
}  // namespace mdsdf::kernels
