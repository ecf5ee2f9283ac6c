// The Python tests see only this processor's best loops. These check every instruction set against plain ones.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "kernels/bits.hpp"
#include "kernels/convert.hpp"
#include "kernels/histogram.hpp"
#include "kernels/lookup.hpp"
#include "kernels/matmul.hpp"
#include "kernels/rank.hpp"
#include "kernels/strided.hpp"
#include "support/targets.hpp"

namespace mdsdf::kernels {
namespace {

class BlockKernels : public testing::TestWithParam<int64_t> {
 protected:
  BlockKernels() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~BlockKernels() override { hwy::SetSupportedTargetsForTest(0); }

  /// Whole numbers below `limit`, so that every sum is exact.
  Array numbers(Type type, const Shape& shape, int limit = 100) {
    const Array exact(kComplex128, shape);
    std::generate_n(exact.data<Complex128>(), exact.size(),
                    [&] { return Complex128(random() % limit, random() % limit); });
    return converted(exact.view(), type);
  }

  std::mt19937 random{1};
  Scratch scratch;
};

std::vector<double> valuesOf(const View& view) {
  std::vector<double> values;
  forEachIndex({{}, view.shape}, [&](const Index& at) { values.push_back(valueAt(view, at).real()); });
  return values;
}

void naiveCopy(const std::byte* from, std::byte* to, int64_t bytes, std::vector<CopyLoop> loops) {
  if (loops.empty()) {
    std::memcpy(to, from, bytes);
    return;
  }
  const CopyLoop loop = loops.back();
  loops.pop_back();
  for (int64_t i = 0; i < loop.count; ++i) naiveCopy(from + i * loop.from, to + i * loop.to, bytes, loops);
}

void checkRandomNest(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<int64_t> options) { return options.begin()[random() % options.size()]; };
  const int64_t bytes = pick({1, 2, 4, 4, 8, 16});
  std::vector<CopyLoop> loops(1 + random() % 3);
  int64_t toBytes = bytes, fromBytes = bytes, start = 0;
  for (CopyLoop& loop : loops) {
    loop.count = toBytes > 200 * bytes ? 2 : pick({1, 2, 3, 4, 5, 8, 16, 37, 70});
    loop.to = toBytes + bytes * pick({0, 0, 0, 0, 1});
    toBytes = loop.to * loop.count;
  }
  std::shuffle(loops.begin(), loops.end(), random);
  for (CopyLoop& loop : loops) {
    loop.from = pick({fromBytes, fromBytes, fromBytes, -fromBytes, 2 * fromBytes, bytes, 0});
    fromBytes += std::abs(loop.from) * (loop.count - 1);
    start -= std::min<int64_t>(loop.from, 0) * (loop.count - 1);
  }
  std::vector<std::byte> from(fromBytes), found(toBytes + 64), wanted(found);
  std::ranges::generate(from, [&] { return static_cast<std::byte>(random()); });
  CopyNest nest(bytes);
  for (const CopyLoop& loop : loops) nest.add(loop);
  nest.copy(from.data() + start, found.data());
  naiveCopy(from.data() + start, wanted.data(), bytes, loops);
  ASSERT_EQ(std::memcmp(found.data(), wanted.data(), found.size()), 0);
}

TEST_P(BlockKernels, CopyByAnyLoops) {
  for (int i = 0; i < 1500; ++i) ASSERT_NO_FATAL_FAILURE(checkRandomNest(random)) << i;
}

TEST_P(BlockKernels, CopyLongRunsAtEveryAlignment) {
  std::vector<uint8_t> from(5000);
  std::ranges::generate(from, [&] { return 1 + random() % 255; });
  for (int offset = 0; offset < 64; ++offset) {
    const int bytes = 2040 + 37 * offset;
    std::vector<uint8_t> found(from.size()), wanted(from.size());
    copyBytes(from.data() + 3, found.data() + offset, bytes);
    std::copy_n(from.begin() + 3, bytes, wanted.begin() + offset);
    ASSERT_EQ(found, wanted) << offset;
  }
}

TEST_P(BlockKernels, ReduceAcrossRunsAndWithinBlocks) {
  for (const Type type : {kUInt8, kInt8, kInt16, kInt32, fixedType(64, 0), kFloat32, kFloat64})
    for (const int64_t size : {9, 12, 25}) {
      SCOPED_TRACE(toText(type) + " x " + std::to_string(size));
      const int64_t count = 301;
      const Array x = numbers(type, {size, count, 1, 1}), found(type, {4, 320, 1, 1});
      const Array sums(sumType(type, false), {1, 320, 1, 1});
      const auto row = [&](int64_t i) { return found.view().address({i}); };
      std::vector<const std::byte*> starts(size);
      for (int64_t i = 0; i < size; ++i) starts[i] = x.view().address({i});
      const auto check = [&](std::vector<double> values, int64_t col) {
        const auto result = [&](int64_t i) { return valueAt(found.view(), {i, col}).real(); };
        EXPECT_EQ(valueAt(sums.view(), {0, col}).real(), std::accumulate(values.begin(), values.end(), 0.0));
        std::ranges::sort(values);
        EXPECT_EQ((std::array{result(0), result(1), result(2)}),
                  (std::array{values[0], values.back(), values[size / 2]}));
      };
      const auto argmax = [](const std::vector<double>& v) { return std::ranges::max_element(v) - v.begin(); };

      const Runs runs{type, starts, count};
      const Selection selection(size, size / 2, false);
      sumAcross(runs, false, sums.view().data);
      extremeAcross(runs, Extreme::Least, row(0));
      extremeAcross(runs, Extreme::Greatest, row(1));
      selection.across(runs, row(2), 0, scratch);
      argmaxAcross(runs, row(3));
      for (int64_t col = 0; col < count; ++col) {
        const std::vector<double> values = valuesOf(x.view().sub({{0, col}, {size, col + 1, 1, 1}}));
        check(values, col);
        EXPECT_EQ(valueAt(found.view(), {3, col}).real(), argmax(values));
      }

      sumWithin(x.view(), false, sums.view().data);
      extremeWithin(x.view(), Extreme::Least, row(0));
      extremeWithin(x.view(), Extreme::Greatest, row(1));
      selection.within(x.view(), row(2), 0, scratch);
      check(valuesOf(x.view()), 0);
      EXPECT_EQ(argmaxWithin(x.view()), argmax(valuesOf(x.view())));
    }
}

TEST_P(BlockKernels, SumComplexTokens) {
  const Array x = numbers(kComplex64, {3, 37, 1, 1});
  Complex128 found, wanted;
  sumWithin(x.view(), false, reinterpret_cast<std::byte*>(&found));
  forEachIndex({{}, x.shape()}, [&](const Index& at) { wanted += valueAt(x.view(), at); });
  EXPECT_EQ(found, wanted);
}

TEST_P(BlockKernels, CountInBins) {
  for (const Type type : {kUInt8, kFloat32, kFloat64})
    for (const double width : {2.0, 1.0 / 0.37}) {
      const Array x = numbers(type, {3, 101, 1, 1});
      std::array<int32_t, 20> found{}, wanted{};
      Bins({10.5, 10.5 + 20 * width, 20}).count(x.view(), found.data(), scratch);
      for (const double value : valuesOf(x.view()))
        if (value > 10.5 && value < 10.5 + 20 * width) ++wanted[static_cast<int>((value - 10.5) / width)];
      EXPECT_EQ(found, wanted);
    }
}

TEST_P(BlockKernels, LookUpBytes) {
  const Array table = numbers(kUInt8, {1, 256, 1, 1}, 256), x = numbers(kUInt8, {1, 999, 1, 1}, 256),
              y(kUInt8, x.shape());
  EXPECT_EQ(lookUp({table.view().data, 256, 1}, kUInt8, x.view().data, x.size(), y.view().data), x.size());
  for (int64_t i = 0; i < x.size(); ++i) ASSERT_EQ(y.data<uint8_t>()[i], table.data<uint8_t>()[x.data<uint8_t>()[i]]);
}

TEST_P(BlockKernels, MultiplyMatrices) {
  for (const Type type : {kFloat32, kFloat64, kComplex64})
    for (const auto& [rows, depth, cols] : {std::array{7, 5, 77}, std::array{3, 45, 2}, std::array{2, 1100, 9}}) {
      const Array a = numbers(type, {rows, depth, 1, 1}, 9), b = numbers(type, {depth, cols, 1, 1}, 9);
      const Array product(type, {rows, cols + 1, 1, 1});
      multiplyMatrices(a.view(), b.view(), product.view().sub({{}, {rows, cols, 1, 1}}), scratch);
      forEachIndex({{}, product.shape()}, [&, n = b.shape()](const Index& at) {
        Complex128 wanted;
        for (int64_t k = 0; k < n[Row] && at[Col] < n[Col]; ++k)
          wanted += valueAt(a.view(), {at[Row], k}) * valueAt(b.view(), {k, at[Col]});
        ASSERT_EQ(valueAt(product.view(), at), wanted);
      });
    }
}

TEST_P(BlockKernels, MultiplySigns) {
  constexpr int64_t kChannels = 45, kFilters = 70;
  const Array weights = numbers(kInt8, {1, 1, kChannels, kFilters}, 2);
  std::replace(weights.data<int8_t>(), weights.data<int8_t>() + weights.size(), 0, -1);
  for (const Type type : {kInt32, kFloat64}) {
    const Array x = numbers(type, {1, kChannels, 1, 1}), levels = numbers(type, x.shape());
    std::array<uint32_t, 2> words{};
    std::array<int32_t, kFilters + 1> found{}, wanted{};
    packSigns(x.view().data, 1, levels, words.data());
    SignFilters(weights.view()).apply({{{reinterpret_cast<std::byte*>(words.data()), found.data()}}}, 0);
    forEachIndex({{}, weights.shape()}, [&](const Index& at) {
      const bool isAbove = valueAt(x.view(), {0, at[Plane]}).real() > valueAt(levels.view(), {0, at[Plane]}).real();
      wanted[at[Frame]] += *weights.view().at<int8_t>(at) * (isAbove ? 1 : -1);
    });
    EXPECT_EQ(found, wanted);
  }
}

INSTANTIATE_TEST_SUITE_P(, BlockKernels, testing::ValuesIn(test::vectorTargets()));

}  // namespace
}  // namespace mdsdf::kernels
