#include <numeric>

#include "filters/taps.hpp"
#include "kernels/copy.hpp"
#include "kernels/filter/axis_maps.hpp"
#include "kernels/filter/design.hpp"
#include "star/registry.hpp"

namespace mdsdf {
namespace {

// SciPy's default filter: a Kaiser window over ten zero crossings of the sinc on each side.
constexpr int64_t kCrossings = 10;
constexpr double kBeta = 5;
constexpr int64_t kMaxFactor = 1 << 18;

// Upsampling by `up`, a centred filter of `size` taps, and downsampling by `down`.
struct Polyphase {
  int64_t up, down, size;

  int64_t tapFor(int64_t output, int64_t input) const { return output * down + (size - 1) / 2 - input * up; }
  int64_t firstInput(int64_t output) const { return ceilDiv(tapFor(output, 0) - size + 1, up); }
  int64_t endInput(int64_t output) const { return tapFor(output, 0) / up + 1; }
  int64_t before() const { return -firstInput(0); }
  int64_t after() const { return std::max<int64_t>(endInput(up - 1) - down, 0); }

  kernels::AxisMap map(Axis axis, const std::vector<double>& taps) const {
    kernels::AxisMap map{axis, down, before() + after(), {}};
    for (int64_t output = 0; output < up; ++output) {
      kernels::Band& band = map.bands.emplace_back(kernels::Band{firstInput(output) + before(), {}});
      for (int64_t input = firstInput(output); input < endInput(output); ++input)
        band.weights.push_back(taps[tapFor(output, input)] * static_cast<double>(up));
    }
    return map;
  }
};

class Resample final : public Star {
 public:
  explicit Resample(const Settings& settings) {
    inputs = {settings.input("in")};
    outputs = {{.name = "out", .rate = settings["out"].shape()}};
    traits.endsWithInput = true;
    if (!settings.has("taps")) return;
    const Array taps = readTaps(settings["taps"], true);
    if (taps.size() != std::ranges::max(taps.shape()) || leastTypeFor(taps.view()).isComplex())
      settings["taps"].fail("must be one row of real numbers");
    forEachIndex({{}, taps.shape()}, [&](const Index& at) { taps_.push_back(valueAt(taps.view(), at).real()); });
  }

  void deriveRates() override {
    for (const Axis axis : kAxes) {
      const int64_t in = inputs[0].rate[axis], out = outputs[0].rate[axis];
      if (in == out) continue;
      const int64_t up = out / std::gcd(in, out), down = in / std::gcd(in, out);
      if (std::max(up, down) > kMaxFactor)
        throw Error({}, fmt::format("the ratio {} / {} has a term above {}", up, down, kMaxFactor),
                    {"hint: resample in two steps"});
      const Polyphase filter{up, down, taps_.empty() ? 2 * kCrossings * std::max(up, down) + 1 : std::ssize(taps_)};
      inputs[0].before[axis] = filter.before();
      inputs[0].after[axis] = filter.after();
      inputs[0].readsByRow = true;
      filters_.emplace_back(axis, filter);
    }
  }

  Signature types(std::span<const Type> offered) const override {
    return {{floatingOf(offered[0])}, {floatingOf(offered[0])}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    if (filters_.empty()) return makeKernel([](const Call& call) { kernels::copy(call.in[0], call.out[0]); });
    std::vector<kernels::AxisMap> maps;
    maps.reserve(filters_.size());
    for (const auto& [axis, filter] : filters_) maps.push_back(filter.map(axis, tapsFor(filter)));
    return makeKernel(
        [maps = std::make_unique<kernels::AxisMaps>(std::move(maps), binding.types.inputs[0]),
         port = inputs[0]](const Call& call) { maps->apply(windowOf(port, call.in[0]), call.out[0], call.scratch); });
  }

 private:
  std::vector<double> tapsFor(const Polyphase& filter) const {
    if (!taps_.empty()) return taps_;
    const double passBand[] = {0, 1 / static_cast<double>(std::max(filter.up, filter.down))};
    return kernels::windowedSinc(passBand, filter.size, kernels::WindowKind::Kaiser, kBeta);
  }

  std::vector<double> taps_;
  std::vector<std::pair<Axis, Polyphase>> filters_;
};

const Registration kResample{{
    .name = "Resample",
    .family = "Filters",
    .summary = "Changes the rate by out / in, axis by axis, with a polyphase low-pass filter.",
    .ports = "in, at rate `in`, with a window -> out, at rate `out`",
    .settings = {{"in", SettingKind::Rate, "1", "The block that it reads."},
                 {"out", SettingKind::Shape, "1", "The block that it writes."},
                 {"taps", SettingKind::Other, kOptional,
                  "One row of taps, or a design as for `FIR`, at the upsampled rate and with a gain of 1."}},
    .example = "{type: Resample, in: 147, out: 160}",
    .details = "It equals `scipy.signal.resample_poly` on each axis whose rate changes, with `taps` as its `window`. "
               "The default filter spans ten zero crossings each way, under a Kaiser window with beta 5. A stream of n "
               "tokens becomes ceil(n * out / in). In lowest terms, neither side of a ratio may exceed 262144.",
    .make = make<Resample>,
}};

}  // namespace
}  // namespace mdsdf
