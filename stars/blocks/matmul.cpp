#include "kernels/matmul.hpp"

#include "blocks/blocks.hpp"
#include "blocks/types.hpp"
#include "kernels/convert.hpp"
#include "kernels/reduce.hpp"

namespace mdsdf {
namespace {

/// A fixed-point view as the whole numbers that it stores.
View stepsOf(View view) {
  if (view.type.isFixed()) view.type = fixedType(kMaxFixedBits, 0);
  return view;
}

View convertedCopy(const View& view, Type type, Scratch& scratch) {
  const View copy = scratchView(scratch, type, view.shape);
  kernels::convert(stepsOf(view), copy);
  return copy;
}

double greatestMagnitude(const View& view) {
  double least = 0, greatest = 0;
  kernels::extremeWithin(view, kernels::Extreme::Least, reinterpret_cast<std::byte*>(&least));
  kernels::extremeWithin(view, kernels::Extreme::Greatest, reinterpret_cast<std::byte*>(&greatest));
  return std::max(-least, greatest);
}

/// Multiplies 64-bit whole numbers. Sums that do not fit saturate, to fail when they are narrowed.
void multiplyWide(const View& a, const View& b, const View& product, Scratch& scratch) {
  const int64_t cols = b.shape[Col];
  auto* sums = scratch.take<__int128>(cols);
  for (int64_t row = 0; row < a.shape[Row]; ++row) {
    std::fill_n(sums, cols, 0);
    for (int64_t k = 0; k < a.shape[Col]; ++k) {
      const int64_t factor = *a.at<int64_t>({row, k}), *others = b.at<int64_t>({k});
      for (int64_t col = 0; col < cols; ++col) sums[col] += static_cast<__int128>(factor) * others[col];
    }
    std::transform(sums, sums + cols, product.at<int64_t>({row}),
                   [](__int128 sum) { return static_cast<int64_t>(std::clamp<__int128>(sum, INT64_MIN, INT64_MAX)); });
  }
}

class MatMul final : public Star {
 public:
  explicit MatMul(const Settings& settings) {
    inputs = {settings.input("a"), settings.input("b")};
    outputs = {{"out"}};
  }

  void deriveRates() override {
    const Shape &a = inputs[0].rate, &b = inputs[1].rate;
    if (a[Col] != b[Row] || a[Plane] != b[Plane] || a[Frame] != b[Frame])
      throw Error({}, fmt::format("blocks of {} and {} have no matrix product", toText(a), toText(b)),
                  {"`a` must have as many columns as `b` has rows, and both the same planes and frames"});
    outputs[0].rate = with(a, Col, b[Col]);
  }

  Signature types(std::span<const Type> offered) const override {
    if (offered[0].isFloating() || offered[1].isFloating()) return Star::types(offered);
    if (offered[0].isInteger() && offered[1].isInteger()) return {{offered[0], offered[1]}, {kInt32}};
    const Type a = fixedOf(offered[0]), b = fixedOf(offered[1]);
    return {{offered[0], offered[1]},
            {fixedSum(a.integerBits + b.integerBits, a.fractionBits + b.fractionBits, inputs[0].rate[Col])}};
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([this](const Call& call) {
      if (call.out[0].type.isFloating())
        multiplyEach(call.in[0], call.in[1], call.out[0], call.scratch, kernels::multiplyMatrices);
      else
        multiplyExactly(call.in[0], call.in[1], call.out[0], call.scratch);
    });
  }

 private:
  template <typename Multiply>
  void multiplyEach(const View& a, const View& b, const View& products, Scratch& scratch, Multiply multiply) const {
    const auto matrix = [](const View& view, const Port& port, const Index& at) {
      return blockOf(view, {port.rate[Row], port.rate[Col], 1, 1}, at);
    };
    const Shape &all = products.shape, &rate = outputs[0].rate;
    forEachIndex({{}, {all[Row] / rate[Row], all[Col] / rate[Col], all[Plane], all[Frame]}}, [&](const Index& at) {
      const Scratch::Scope scope(scratch);
      multiply(matrix(a, inputs[0], at), matrix(b, inputs[1], at), matrix(products, outputs[0], at), scratch);
    });
  }

  /// Whole numbers use the float64 kernel wherever it cannot round.
  void multiplyExactly(const View& a, const View& b, const View& products, Scratch& scratch) const {
    const View realA = convertedCopy(a, kFloat64, scratch), realB = convertedCopy(b, kFloat64, scratch);
    const bool fits = greatestMagnitude(realA) * greatestMagnitude(realB) * inputs[0].rate[Col] < 0x1p52;
    const Type type = fits ? kFloat64 : fixedType(kMaxFixedBits, 0);
    const View sums = scratchView(scratch, type, products.shape);
    if (fits)
      multiplyEach(realA, realB, sums, scratch, kernels::multiplyMatrices);
    else
      multiplyEach(convertedCopy(a, type, scratch), convertedCopy(b, type, scratch), sums, scratch, multiplyWide);
    kernels::convert(sums, stepsOf(products));
  }
};

const Registration kMatMul{{
    .name = "MatMul",
    .family = "Blocks",
    .summary = "The matrix product of two blocks.",
    .ports = "`a` and `b`, as set; `out` has `a`'s rows and `b`'s columns",
    .settings = {{"a", SettingKind::Rate, "all", "The left matrix."},
                 {"b", SettingKind::Rate, "all", "The right matrix."}},
    .example = "{type: MatMul, a: [4, 8], b: [8, 2]}",
    .details =
        "Each plane and frame is a matrix of its own. Integer products are exact int32, and fixed-point products "
        "grow by the bits that they need.",
    .make = make<MatMul>,
}};

}  // namespace
}  // namespace mdsdf
