// The parser, and compiled expressions against long double, on every instruction set.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "expr/arithmetic.hpp"
#include "expr/constant.hpp"
#include "expr/period.hpp"
#include "kernels/lanes/pointwise.hpp"
#include "support/targets.hpp"

namespace mdsdf::expr {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Long = long double;

TEST(Constants, BindAsInPython) {
  const std::pair<const char*, Complex128> cases[] = {{"-2 ^ 2", -4},
                                                      {"2 ^ 3 ^ 2", 512},
                                                      {"2 ** -1 * 4", 2},
                                                      {"7 / 2", 3.5},
                                                      {"-7 % 3", 2},
                                                      {"7 % -3", -2},
                                                      {"1 - 2 - 3", -4},
                                                      {"not 1 == 2", 1},
                                                      {"1 or 0 and 0", 1},
                                                      {"!0 && 1 || 0", 1},
                                                      {"3 > 2 > 1", 1},
                                                      {"round(-2.5) + round(2.5)", 1},
                                                      {"round(0.49999999999999994)", 0},
                                                      {"max(1, 5, 3)", 5},
                                                      {"j ^ 2", -1},
                                                      {"(1 + 2j) * 1e1j", {-20, 10}},
                                                      {"where(0, 1, .5)", 0.5}};
  for (const auto& [source, value] : cases) EXPECT_EQ(evaluateConstant(source), value) << source;
}

TEST(Constants, FaultsSayWhatAndWhere) {
  const std::pair<const char*, const char*> cases[] = {{"", "the expression ends"},
                                                       {"1 2", "in: 1 2\n        ^"},
                                                       {"(1", "')'"},
                                                       {"1)", "'('"},
                                                       {"n + 1", "'$'"},
                                                       {"col", "no value"},
                                                       {"1 = 1", "'=='"},
                                                       {"sin(1, 2)", "takes 1 argument, not 2"},
                                                       {"j < 1", "real numbers"},
                                                       {"1e999", "range"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { evaluateConstant(entry.first); }, ThrowsMessage<Error>(HasSubstr(entry.second)));
}

TEST(Constants, NestingHasALimit) {
  const auto nested = [](int depth) { return std::string(depth, '(') + "1" + std::string(depth, ')'); };
  EXPECT_EQ(evaluateConstant(nested(kMaxDepth)), 1.0);
  EXPECT_THROW(evaluateConstant(nested(kMaxDepth + 1)), Error);
  EXPECT_THROW(evaluateConstant(std::string(100000, '-') + "1"), Error);
}

TEST(Periods, AreFoundOnlyWhereRoundingCannotMatter) {
  EXPECT_EQ(periodAlongRow(parse("sin(2 * pi * 1000 * col / 48000) + cos(pi * (col - 1) / 5) ^ 2"), 1000), 240);
  for (const char* source :
       {"sin(col)", "sin(pi * col / 4) > 0", "sin(pi * col / 4) + row", "sin(pi * col / 501)", "sin(pi * col * col)"})
    EXPECT_EQ(periodAlongRow(parse(source), 1000), std::nullopt) << source;
}

class OnEachTarget : public testing::TestWithParam<int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};
INSTANTIATE_TEST_SUITE_P(, OnEachTarget, testing::ValuesIn(test::vectorTargets()));

Array compute(const std::string& source, const std::vector<View>& in, Type type,
              kernels::Overflow overflow = kernels::Overflow::Fail) {
  lanes::Code code;
  Arithmetic arithmetic(code);
  std::vector<Token> variables;
  variables.reserve(in.size());
  for (const View& view : in) variables.push_back(Token::load(code, view.type));
  const Token result = evaluate(arithmetic, parse(source), variables, {});
  storeToken(code, arithmetic.settle(result, type, kernels::Rounding::Nearest, overflow).parts, type);
  Array out(type, in[0].shape);
  Scratch scratch;
  lanes::Pointwise(code).run(in, out.view(), nullptr, scratch);
  return out;
}

template <typename T>
View rowOf(std::vector<T>& values, Type type) {
  return denseView(values.data(), type, {1, std::ssize(values), 1, 1});
}

// Every pair of special values, then numbers of ordinary size and of any size.
template <typename T>
std::pair<std::vector<T>, std::vector<T>> operands() {
  using Limits = std::numeric_limits<T>;
  const T special[] = {0,
                       1,
                       -1,
                       0.5,
                       -2.5,
                       3,
                       1e9,
                       Limits::denorm_min(),
                       Limits::min(),
                       Limits::max(),
                       Limits::infinity(),
                       -Limits::infinity(),
                       Limits::quiet_NaN()};
  std::vector<T> a, b;
  for (const T x : special)
    for (const T y : special) {
      a.push_back(x);
      b.push_back(y);
    }
  std::mt19937 random(1);
  std::uniform_real_distribution<T> unit(-1, 1);
  for (int i = 0; i < 2000; ++i)
    for (std::vector<T>* values : {&a, &b})
      values->push_back(
          std::ldexp(unit(random), static_cast<int>(unit(random) * (i < 1500 ? 7 : Limits::max_exponent))));
  return {a, b};
}

template <typename T>
void checkFunctions(Type type) {
  struct Case {
    const char* source;
    Long (*exact)(Long, Long);
    int ulps;
  };
  const Case cases[] = {
      {"exp(a)", [](Long a, Long) { return std::exp(a); }, 4},
      {"log(a)", [](Long a, Long) { return std::log(a); }, 4},
      {"log10(a)", [](Long a, Long) { return std::log10(a); }, 4},
      {"sin(a)", [](Long a, Long) { return std::sin(a); }, 4},
      {"cos(a)", [](Long a, Long) { return std::cos(a); }, 4},
      {"tan(a)", [](Long a, Long) { return std::tan(a); }, 4},
      {"tanh(a)", [](Long a, Long) { return std::tanh(a); }, 4},
      {"a ^ b", [](Long a, Long b) { return std::pow(a, b); }, 4},
      {"atan2(a, b)", [](Long a, Long b) { return std::atan2(a, b); }, 4},
      {"hypot(a, b)", [](Long a, Long b) { return std::hypot(a, b); }, 2},
      // The offset hides the cancellation near 1, which log10 of a rounded hypot has too.
      {"abs(log10(hypot(a, b))) + 1", [](Long a, Long b) { return std::abs(std::log10(std::hypot(a, b))) + 1; }, 3},
      {"a % b", [](Long a, Long b) { return std::fmod(a, b) + (std::fmod(a, b) * b < 0 ? b : 0); }, 0},
      {"ceil(a)", [](Long a, Long) { return std::ceil(a); }, 0},
      {"round(a)", [](Long a, Long) { return std::floor(a + 0.5L); }, 0},
      {"max(a, b)", [](Long a, Long b) { return std::isnan(a + b) && a != -b ? a + b : std::max(a, b); }, 0},
      {"a <= b", [](Long a, Long b) -> Long { return a <= b; }, 0}};
  auto [a, b] = operands<T>();
  for (const auto& [source, exact, ulps] : cases) {
    const Array out = compute(source, {rowOf(a, type), rowOf(b, type)}, type);
    for (size_t i = 0; i < a.size(); ++i) {
      const T found = out.data<T>()[i], wanted = static_cast<T>(exact(a[i], b[i]));
      const T ulp = std::abs(wanted) - std::nextafter(std::abs(wanted), T{-1});
      ASSERT_TRUE(found == wanted || (std::isnan(found) && std::isnan(wanted)) ||
                  (std::isfinite(wanted) && std::abs(found - wanted) <= ulps * ulp))
          << source << " of " << a[i] << ", " << b[i] << " is " << found << ", not " << wanted;
    }
  }
}

TEST_P(OnEachTarget, FunctionsHoldOverTheWholeRange) {
  checkFunctions<float>(kFloat32);
  checkFunctions<double>(kFloat64);
}

TEST_P(OnEachTarget, WholePowersAreExact) {
  std::vector<float> a{2, 3, 10, 7, -3, 9}, b{100, 15, 10, 8, 3, 0.5};
  const Array out = compute("a ^ b", {rowOf(a, kFloat32), rowOf(b, kFloat32)}, kFloat32);
  EXPECT_THAT(std::vector(out.data<float>(), out.data<float>() + 6),
              testing::ElementsAre(0x1p100F, 14348907, 1e10F, 5764801, -27, 3));
}

TEST_P(OnEachTarget, ComparingAHypotNeedsNoRoot) {
  std::vector<float> a, b;
  for (int i = 0; i < 3000; ++i) {
    a.push_back(0.7F * std::cos(static_cast<float>(i)));
    b.push_back(0.7F * std::sin(static_cast<float>(i)));
  }
  const Array hypot = compute("hypot(a, b)", {rowOf(a, kFloat32), rowOf(b, kFloat32)}, kFloat32);
  for (const std::string comparison : {" < 0.7", " <= 0.7", " > 0.7", " >= 0.7"}) {
    const Array direct = compute("hypot(a, b)" + comparison, {rowOf(a, kFloat32), rowOf(b, kFloat32)}, kUInt8);
    const Array staged = compute("h" + comparison, {hypot.view()}, kUInt8);
    EXPECT_TRUE(std::equal(direct.view().data, direct.view().data + a.size(), staged.view().data)) << comparison;
  }
}

Long valueOf(const Array& array, int64_t i) {
  if (!array.type().isFixed()) return valueAt(array.view(), {0, i}).real();
  return std::ldexp(static_cast<Long>(array.data<int64_t>()[i]), -array.type().fractionBits);
}

Long quantized(Long value, Type type, kernels::Overflow overflow) {
  if (type.isFloating()) return type.isDouble() ? static_cast<double>(value) : static_cast<float>(value);
  const auto [least, most] = Bounds::of(type);
  const Long steps = std::ldexp(value, type.fractionBits);
  const auto count = static_cast<Int128>(std::floor(steps)) + (steps - std::floor(steps) >= 0.5L ? 1 : 0);
  const Int128 fitted = overflow == kernels::Overflow::Saturate ? std::clamp(count, least, most)
                                                                : least + ((count - least) & (most - least));
  return std::ldexp(static_cast<Long>(fitted), -type.fractionBits);
}

TEST_P(OnEachTarget, EveryPairOfTypesConverts) {
  const Type types[] = {kUInt8,           kInt8,
                        kInt16,           kInt32,
                        fixedType(3, 5),  fixedType(20, 20),
                        fixedType(1, 63), fixedType(56, 3),
                        fixedType(64, 0), kFloat32,
                        kFloat64,         kComplex64,
                        kComplex128};
  std::vector<double> values{0, 0.5, -0.5, 127.5, -128.5, 255.5, 0x1p63, -0x1p63, 0x1p52 + 1};
  for (int i = 0; i < 120; ++i) values.push_back(std::ldexp(std::sin(i), i / 2));
  for (const auto overflow : {kernels::Overflow::Saturate, kernels::Overflow::Wrap})
    for (const Type from : types) {
      const Array in = compute("x", {rowOf(values, kFloat64)}, from, overflow);
      for (const Type to : types) {
        const Array out = compute("x", {in.view()}, to, overflow);
        for (int64_t i = 0; i < in.size(); ++i)
          ASSERT_EQ(valueOf(out, i), quantized(valueOf(in, i), to, overflow))
              << valueOf(in, i) << " from " << toText(from) << " to " << toText(to);
      }
    }
}

TEST(Convert, TouchesOnlyItsViewAndFailsOnOverflow) {
  for (const int64_t cols : {1, 7, 16, 47, 50, 1030}) {
    const Array from(kFloat64, {9, cols + 3, 2, 1}), to(kInt16, from.shape());
    for (int64_t i = 0; i < from.size(); ++i) from.data<double>()[i] = static_cast<double>(i) + 0.5;
    const Box box{{1, 2, 0, 0}, {8, cols + 2, 2, 1}};
    kernels::convert(from.view().sub(box), to.view().sub(box));
    forEachIndex({{}, to.shape()}, [&](const Index& at) {
      const bool inside = !box.clipped({at, at + kUnit}).empty();
      ASSERT_EQ(valueAt(to.view(), at), inside ? valueAt(from.view(), at) + 0.5 : 0);
    });
    *from.view().at<double>(box.hi - kUnit) = 32767.5;
    EXPECT_THAT([&] { kernels::convert(from.view().sub(box), to.view().sub(box)); },
                ThrowsMessage<RunFailure>(HasSubstr("overflow")));
  }
}

}  // namespace
}  // namespace mdsdf::expr
