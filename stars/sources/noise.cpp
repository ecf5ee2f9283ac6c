#include <numbers>

#include "star/positional.hpp"
#include "star/registry.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

namespace lanes = kernels::lanes;
using expr::Op;
using expr::Token;
using enum lanes::Primitive;

// FNV-1a, which unlike std::hash is the same everywhere.
int64_t hashOf(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : name) hash = (hash ^ c) * 0x100000001b3;
  return static_cast<int64_t>(hash);
}

// Each row is a stream of SplitMix64, whose start is a hash of the seed and the row's position.
class Noise final : public PointwiseStar, public Positional {
 public:
  explicit Noise(const Settings& settings)
      : seed_(settings.has("seed") ? settings["seed"].integer() : hashOf(settings.starName())),
        normal_(settings["distribution"].choice() == 0),
        dtype_(settings["dtype"].type()) {
    outputs = {{"out", settings["out"].shape()}};
  }

  bool dependsOn(Axis) const override { return true; }

 private:
  static constexpr auto kGoldenGamma = static_cast<int64_t>(0x9e3779b97f4a7c15);

  Token compute(Firing& firing, std::span<const Token>) const override {
    lanes::Code& code = firing.code();
    const lanes::Value gamma = code.integer(kGoldenGamma);
    lanes::Value bits = code.apply(Scramble, code.integer(seed_));
    for (const Axis axis : {Frame, Plane, Row, Col}) {
      const lanes::Value index = code.convert(firing.position(axis), lanes::kInt64);
      bits = code.apply(Scramble, code.apply(Add, code.apply(Add, bits, gamma), code.apply(Multiply, index, gamma)));
    }
    const Token first = uniform(firing, bits),
                second = uniform(firing, code.apply(Scramble, code.apply(Add, bits, gamma)));
    const Token value = normal_ ? boxMuller(firing, first, second) : belowOne(firing, first, second);
    return firing.settle(value, dtype_, kernels::Rounding::Nearest, kernels::Overflow::Saturate);
  }

  // In [0, 1), from the top 53 bits.
  static Token uniform(Firing& firing, lanes::Value bits) {
    lanes::Code& code = firing.code();
    const lanes::Value centred = toLane(code, code.apply(ShiftRight, bits, code.integer(11)), Scalar::Float64, 53);
    return firing.apply(Op::Add, Token::of(kFloat64, {centred}), Token::of(0.5));
  }

  Token belowOne(Firing& firing, const Token& re, const Token& im) const {
    const Token most = Token::of(dtype_.isDouble() ? 1 : std::nextafter(1.0F, 0.0F));
    return Token::of(kComplex128, {firing.apply(Op::Min, re, most).parts.re, firing.apply(Op::Min, im, most).parts.re});
  }

  Token boxMuller(Firing& firing, const Token& u, const Token& v) const {
    const Token log = firing.apply(Op::Log, firing.apply(Op::Subtract, Token::of(1), u));
    const Token radius =
        firing.apply(Op::Sqrt, firing.apply(Op::Multiply, Token::of(dtype_.isComplex() ? -1 : -2), log));
    const Token angle = firing.apply(Op::Multiply, Token::of(2 * std::numbers::pi), v);
    const auto part = [&](Op wave) { return firing.apply(Op::Multiply, radius, firing.apply(wave, angle)).parts.re; };
    return Token::of(kComplex128, {part(Op::Cos), part(Op::Sin)});
  }

  int64_t seed_;
  bool normal_;
  Type dtype_;
};

const Registration kNoise{{
    .name = "Noise",
    .family = "Sources",
    .summary = "Writes random values that depend only on the seed and the position.",
    .ports = "`out` at the rate `out`",
    .settings = {{"out", SettingKind::Shape, "[1, 1]", "The block that a firing writes."},
                 {"distribution",
                  SettingKind::Choice,
                  "normal",
                  "Mean 0 and variance 1, or uniform in [0, 1).",
                  {"normal", "uniform"}},
                 {"seed", SettingKind::Integer, kOptional, "By default, a hash of the star's name."},
                 {"dtype", SettingKind::Type, "float32", "The tokens' type. Integers and fixed point saturate."}},
    .example = "{type: Noise, out: [256, 256], seed: 1}",
    .details = "All real types give the same values, but for rounding. Complex normal noise is circular, with a mean "
               "power of 1; "
               "complex uniform noise fills the unit square.",
    .make = make<Noise>,
}};

}  // namespace
}  // namespace mdsdf
