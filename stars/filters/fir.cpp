#include "kernels/filter/fir.hpp"

#include <cmath>

#include "filters/taps.hpp"
#include "kernels/convert.hpp"
#include "star/fusible.hpp"
#include "star/registry.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

class Fir final : public Star, public TokenFormula, public ProductReader {
 public:
  explicit Fir(const Settings& settings)
      : taps_(readTaps(settings["taps"], settings.has("axis"))), tapsType_(leastTypeFor(taps_.view())) {
    const Axis axis = settings.has("axis") ? settings["axis"].axis() : Col;
    if (settings.has("axis")) taps_ = alongAxis(taps_, settings["axis"]);
    if (!settings.has("axis") && isUnsizedGaussian(settings["taps"]))
      traits.signalsNeed = "`axis: col`, or a `size` for its Gaussian";
    if (settings.has("taps_dtype")) quantise(settings["taps_dtype"]);

    const Shape& size = taps_.shape();
    Index origin{size[0] / 2, size[1] / 2, size[2] / 2, size[3] / 2};
    if (settings.has("origin")) origin = settings["origin"].offset(axis);
    if (Box{origin, origin + kUnit}.clipped({{}, size}).empty())
      settings["origin"].fail(fmt::format("is {}, outside taps of shape {}", toText(origin, 0), toText(size)));
    inputs = {{.name = "in",
               .before = size - kUnit - origin,
               .after = origin,
               .border = settings["border"].border(),
               .readsByRow = true}};
    outputs = {{.name = "out"}};
  }

  Signature types(std::span<const Type> offered) const override {
    const Type in = offered[0], mixed = promote(in, tapsType_);
    if (mixed.isFloating()) return {{in.isComplex() ? mixed : realOf(mixed)}, {mixed}};
    if (mixed.isInteger()) return {{in}, {kInt32}};
    const Type tokens = fixedOf(in);
    int growth = 0;
    std::frexp(kernels::absoluteSum(taps_.view()), &growth);
    return {{in}, {fixedType(std::max(tokens.integerBits + growth, 1), tokens.fractionBits + tapsType_.fractionBits)}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Type out = binding.types.outputs[0];
    const Array taps = out.isFloating() ? taps_ : kernels::converted(taps_.view(), tapsType_);
    return makeKernel([fir = kernels::planFir(taps.view(), binding.types.inputs[0], out), port = inputs[0]](
                          const Call& call) { fir->apply(windowOf(port, call.in[0]), call.out[0], call.scratch); });
  }

  bool readsProducts() const override { return kernels::suitsProducts(taps_.view()); }

  std::unique_ptr<Kernel> prepareForProducts(const Binding& binding) const override {
    return makeKernel(
        [fir = kernels::planProductFir(taps_.view(), binding.types.outputs[0]), port = inputs[0]](const Call& call) {
          fir(windowOf(port, call.in.front()), windowOf(port, call.in.back()), call.out[0], call.scratch);
        });
  }

  expr::Token token(Firing& firing, const Index&) const override {
    std::optional<expr::Token> sum;
    forEachIndex({{}, taps_.shape()}, [&](const Index& at) {
      const Complex128 value = valueAt(taps_.view(), at);
      if (value == 0.0) return;
      const expr::Token in = firing.input(0, inputs[0].after - at);
      if (in.type.isInteger()) firing.computeInFloat64();  // Only the whole sum can overflow.
      const expr::Token tap = tapsType_.isFixed() ? firing.constant(taps_.view(), at) : expr::Token::of(value);
      const expr::Token term = firing.apply(expr::Op::Multiply, tap, in);
      sum = sum ? firing.apply(expr::Op::Add, *sum, term) : term;
    });
    return sum.value_or(expr::Token::of(0));
  }

 private:
  void quantise(const Setting& dtype) {
    const Type type = dtype.type();
    if (tapsType_.isComplex() && !type.isComplex()) dtype.fail("cannot hold complex taps");
    const Array quantised(type, taps_.shape());
    kernels::convert(taps_.view(), quantised.view(), kernels::Rounding::Nearest, kernels::Overflow::Saturate);
    taps_ = quantised;
    tapsType_ = type;
  }

  Array taps_;
  Type tapsType_;
};

const Registration kFir{{
    .name = "FIR",
    .family = "Filters",
    .summary = "Convolves: y[n] = sum_k taps[k] x[n + origin - k], on up to four axes.",
    .ports = "in [1, 1], with a window the size of the taps -> out [1, 1]",
    .settings = {{"taps", SettingKind::Other, kRequired, "A matrix, or a design such as {lowpass: 0.25, size: 63}."},
                 {"origin", SettingKind::Offset, kOptional,
                  "The tap that meets x[n]: size // 2 by default; [0, 0] is causal."},
                 {"border", SettingKind::Border, "zero", "What the window sees outside the data."},
                 {"axis", SettingKind::Axis, kOptional, "Lays one row of taps, and a bare `origin`, along this axis."},
                 {"taps_dtype", SettingKind::Type, kOptional,
                  "Rounds the taps to this type, to nearest and saturating, such as fixed2.14."}},
    .example = "{type: FIR, taps: [[1, 0, -1], [2, 0, -2], [1, 0, -1]], border: nearest}",
    .details =
        "Designs: `{lowpass: F, size: N}`, and likewise `highpass: F`, `bandpass: [F1, F2]` and `bandstop: [F1, F2]`, "
        "are as `scipy.signal.firwin`. A cutoff of 1 is half the sample rate, unless `rate` gives that in hertz. "
        "`window` is `hamming` by default, or any of `Taper`'s; `kaiser` needs `beta`. `{gaussian: SIGMA, size: [R, "
        "C]}` and `{box: [R, C]}` sum to 1; a Gaussian with no size reaches 4 sigma, along `axis` or else as a square. "
        "When time is `col`, it needs `axis` or `size`. Designs have at most 2^24 taps.\n\n"
        "Whole taps on integers give exact `int32`, and overflow fails the run. On fixed-point tokens, whole or "
        "fixed-point taps give an exact fixed-point sum that is wide enough for any input. Other taps make tokens "
        "floating.\n\n"
        "Separable, sparse and long taps are found and run faster. Long ones go through Fourier transforms, whose "
        "rounding is relative to the largest tokens within a few times the filter's length, or 1024 tokens.",
    .make = make<Fir>,
}};

}  // namespace
}  // namespace mdsdf
