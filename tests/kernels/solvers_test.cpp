// The kernels of iterative solvers on every instruction set, against plain sums.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "core/array.hpp"
#include "kernels/solver/gmres.hpp"
#include "kernels/solver/gram.hpp"
#include "kernels/solver/toeplitz.hpp"
#include "kernels/solver/vectors.hpp"
#include "support/targets.hpp"

namespace mdsdf::kernels {
namespace {

class Solvers : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Array noise(Type type, const Shape& shape, float size = 1) {
    Array array(type, shape);
    std::generate_n(array.data<float>(), array.size() * type.bytes() / 4,
                    [&] { return std::uniform_real_distribution(-size, size)(random); });
    return array;
  }

  void checkProducts(const View& a, const View& b) {
    const Shape cells = with(a.shape, Plane, 1), pairs{a.shape[Plane], b.shape[Plane], 1, 1};
    const Array weights = noise(kFloat32, cells), matrix = noise(kComplex64, pairs);
    const Array gram(kComplex64, pairs), forms(kFloat32, cells);
    weightedGram(a, b, weights.view(), 2, gram.view(), scratch);
    bilinearForms(a, b, matrix.view(), 3, forms.view(), scratch);
    std::vector<double> wantedForms(forms.size());
    forEachIndex({{}, pairs}, [&](const Index& pair) {
      Complex128 wanted = 0;
      double magnitudes = 0;  // Rounding goes by the terms, however they cancel.
      forEachIndex({{}, cells}, [&](const Index& cell) {
        const Complex128 product = valueAt(a, with(cell, Plane, pair[Row])) * valueAt(b, with(cell, Plane, pair[Col]));
        const Complex128 term = 2.0 * valueAt(weights.view(), cell) * product;
        wanted += term;
        magnitudes += std::abs(term);
        wantedForms[cell[Row] * cells[Col] + cell[Col]] +=
            3 * (std::conj(valueAt(matrix.view(), pair)) * product).real();
      });
      EXPECT_LT(std::abs(valueAt(gram.view(), pair) - wanted), 2e-6 * magnitudes) << toText(pairs);
    });
    for (int64_t i = 0; i < forms.size(); ++i)
      ASSERT_NEAR(forms.data<float>()[i], wantedForms[i], 1e-4) << toText(pairs);
  }

  std::mt19937 random{1};
  Scratch scratch;
};

TEST_P(Solvers, ProductsOfPlanes) {
  for (const int64_t planes : {1, 4, 7, 9, 10}) {
    const Array a = noise(kComplex64, {7, 43, planes, 1}), b = noise(kComplex64, {7, 43, planes + 1, 1});
    const auto inside = [](const Array& array) { return array.view().sub(Box{{}, array.shape()}.along(Col, 1, 38)); };
    checkProducts(a.view(), a.view());
    checkProducts(a.view(), b.view());
    checkProducts(inside(a), inside(a));
    checkProducts(inside(b), inside(a));
  }
}

TEST_P(Solvers, GmresInvertsAToeplitzOperator) {
  for (const auto& [rows, cols] : {std::pair<int64_t, int64_t>{1, 1}, {17, 9}, {2, 70}, {33, 3}, {3, 64}}) {
    const int64_t pitch = Toeplitz::pitch(cols), n = rows * pitch;
    const Array coupling = noise(kComplex64, {rows, cols, 1, 1}, 0.05F), weightArray = noise(kFloat32, {1, n, 1, 1});
    const Array sourceArray = noise(kComplex64, {1, n, 1, 1}), solution(kComplex64, {1, n, 1, 1});
    float *weights = weightArray.data<float>(), *source = sourceArray.data<float>(), *x = solution.data<float>();
    for (int64_t i = 0; i < n; ++i)
      if (i % pitch >= cols) weights[i] = source[i] = source[n + i] = 0;
    const Toeplitz matrix(rows, cols, coupling.data<Complex64>(), scratch);
    const auto apply = [&](const float* from, float* to) { matrix.addProduct(weights, from, to, scratch); };
    ASSERT_LE(gmres(apply, source, x, n, 1e-5, scratch), 1e-5);
    for (int64_t i = 0; i < n; ++i) {
      Complex64 sum(x[i], x[n + i]);
      for (int64_t j = 0; j < n && i % pitch < cols; ++j)
        if (j % pitch < cols)
          sum += *coupling.view().at<Complex64>({std::abs(i / pitch - j / pitch), std::abs(i % pitch - j % pitch)}) *
                 weights[j] * Complex64(x[j], x[n + j]);
      ASSERT_LT(std::abs(sum - Complex64(source[i], source[n + i])), 1e-4) << rows << " x " << cols;
    }
  }
}

TEST_P(Solvers, GmresGivesUpOnASingularMatrix) {
  const Array source = noise(kComplex64, {1, 8, 1, 1}), x(kComplex64, {1, 8, 1, 1});
  const auto zero = [](const float*, float* to) { std::fill_n(to, 16, 0); };
  EXPECT_FALSE(gmres(zero, source.data<float>(), x.data<float>(), 8, 1e-3, scratch) <= 1e-3);
}

TEST_P(Solvers, VectorsEndWhereTheyAreTold) {
  const int64_t n = 83;
  const Array arrays = noise(kFloat32, {3, n + 1, 1, 1});
  float *x = arrays.data<float>(), *y = x + n + 1, *out = y + n + 1;
  const float beyond = out[n];
  y[5] = 0;
  double dot = 0;
  for (int64_t i = 0; i < n; ++i) dot += x[i] * y[i];
  EXPECT_NEAR(vectors::dot(x, y, n), dot, 1e-5);
  vectors::divide(x, y, out, n);
  for (int64_t i = 0; i < n; ++i) EXPECT_FLOAT_EQ(out[i], i == 5 ? 0 : x[i] / y[i]);
  vectors::inverseMagnitude(2, x, 0.5F, out, n);
  vectors::multiply(out, y, out, n);
  vectors::addSquares(x, out, n);
  for (int64_t i = 0; i < n; ++i) EXPECT_NEAR(out[i], 2 / std::sqrt(x[i] * x[i] + 0.5) * y[i] + x[i] * x[i], 1e-5);
  EXPECT_EQ(out[n], beyond);
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, Solvers, testing::ValuesIn(test::vectorTargets()));

}  // namespace
}  // namespace mdsdf::kernels
