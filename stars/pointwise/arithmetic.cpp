#include "star/registry.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

using expr::Op;
using expr::Token;

template <Op kOp>
class Combine final : public PointwiseStar {
 public:
  explicit Combine(const Settings&) {
    traits.takesAnyInputs = kOp == Op::Add || kOp == Op::Multiply;
    if (!traits.takesAnyInputs) inputs = {{"a"}, {"b"}};
    outputs = {{"out"}};
  }

 private:
  Token compute(Firing& firing, std::span<const Token> in) const override {
    if (in.empty()) throw Error({}, "no arc enters it");
    // Integers do not overflow on their way to a floating result.
    Type type = in[0].type;
    for (const Token& token : in) type = promote(type, token.type);
    Token result = in[0];
    if (type.isFloating() && !result.type.isFloating()) result = firing.settle(result, realOf(type));
    for (const Token& token : in.subspan(1)) result = firing.apply(kOp, result, token);
    return result.type.isInteger() ? firing.settle(result, kInt32) : result;
  }
};

class Gain final : public PointwiseStar {
 public:
  explicit Gain(const Settings& settings) : gain_(settings["gain"].complex()), offset_(settings["offset"].complex()) {
    inputs = {{"in"}};
    outputs = {{"out"}};
  }

 private:
  Token compute(Firing& firing, std::span<const Token> in) const override {
    const Token offset = Token::of(offset_);
    const bool floats = offset.type.isFloating() && !in[0].type.isFloating();
    const Token product = firing.apply(Op::Multiply, Token::of(gain_), floats ? firing.settle(in[0], kFloat32) : in[0]);
    return offset_ == 0.0 ? product : firing.apply(Op::Add, product, offset);
  }

  Complex128 gain_, offset_;
};

class Decibel final : public PointwiseStar {
 public:
  explicit Decibel(const Settings& settings) : least_(settings["min"].number()) {
    inputs = {{"in"}};
    outputs = {{"out"}};
  }

 private:
  Token compute(Firing& firing, std::span<const Token> in) const override {
    const Token size = firing.apply(Op::Abs, firing.settle(in[0], floatingOf(in[0].type)));
    const Token level = firing.apply(Op::Multiply, Token::of(20), firing.apply(Op::Log10, size));
    return firing.apply(Op::Max, level, Token::of(least_));
  }

  double least_;
};

constexpr const char* kAnyInputs = "any number of unnamed inputs, and `out`, all at [1, 1]";
constexpr const char* kTwoInputs = "`a`, `b` and `out` at [1, 1]";
constexpr const char* kOneInput = "`in` and `out` at [1, 1]";
constexpr const char* kExactness =
    "Integers give `int32`, and overflow fails the run. Fixed point grows, and stays exact.";

const Registration kAdd{{
    .name = "Add",
    .family = "Pointwise",
    .summary = "Adds one token from each input.",
    .ports = kAnyInputs,
    .example = "{type: Add}",
    .details = kExactness,
    .make = make<Combine<Op::Add>>,
}};

const Registration kMultiply{{
    .name = "Multiply",
    .family = "Pointwise",
    .summary = "Multiplies one token from each input.",
    .ports = kAnyInputs,
    .example = "{type: Multiply}",
    .details = kExactness,
    .make = make<Combine<Op::Multiply>>,
}};

const Registration kSubtract{{
    .name = "Subtract",
    .family = "Pointwise",
    .summary = "Writes a - b.",
    .ports = kTwoInputs,
    .example = "{type: Subtract}",
    .details = kExactness,
    .make = make<Combine<Op::Subtract>>,
}};

const Registration kDivide{{
    .name = "Divide",
    .family = "Pointwise",
    .summary = "Writes a / b.",
    .ports = kTwoInputs,
    .example = "{type: Divide}",
    .details = "Integers and fixed point give `float32`. Division by zero gives an infinity or NaN.",
    .make = make<Combine<Op::Divide>>,
}};

const Registration kGain{{
    .name = "Gain",
    .family = "Pointwise",
    .summary = "Writes gain * x + offset.",
    .ports = kOneInput,
    .settings = {{"gain", SettingKind::Number, "1", "The factor; it may be complex."},
                 {"offset", SettingKind::Number, "0", "Added after the factor."}},
    .example = "{type: Gain, gain: 2, offset: -1}",
    .details = "Whole settings keep integers and fixed point exact; a fractional one turns them into `float32`.",
    .make = make<Gain>,
}};

const Registration kDecibel{{
    .name = "Decibel",
    .family = "Pointwise",
    .summary = "Writes max(20 log10 abs(x), min).",
    .ports = kOneInput,
    .settings = {{"min", SettingKind::Number, "-200", "The least level, in dB."}},
    .example = "{type: Decibel, min: -120}",
    .make = make<Decibel>,
}};

}  // namespace
}  // namespace mdsdf
