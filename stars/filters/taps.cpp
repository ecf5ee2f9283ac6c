#include "filters/taps.hpp"

#include <cmath>
#include <cstring>
#include <map>

#include "kernels/filter/design.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

using Words = std::vector<std::string>;

const Words kDesigns{"lowpass", "highpass", "bandpass", "bandstop", "gaussian", "box"};

// The entries of a map that describes taps.
class Description {
 public:
  explicit Description(const Setting& whole) : whole_(whole) {
    const std::vector<Setting> items = whole.items();
    for (size_t i = 0; i < items.size(); ++i) {
      const Value& key = whole.value().keys[i];
      if (std::ranges::contains(kDesigns, key.text) && design_.empty()) design_ = key.text;
      entries_.emplace(key.text, items[i]);
    }
    Words known = kDesigns;
    known.insert(known.end(), {"size", "window", "beta", "rate"});
    if (design_ == "box") known = {design_};
    if (design_ == "gaussian") known = {design_, "size"};
    for (const Value& key : whole.value().keys) {
      if (key.text != design_ && std::ranges::contains(kDesigns, key.text))
        throw Error(key.where, fmt::format("taps cannot be both '{}' and '{}'", design_, key.text));
      if (!std::ranges::contains(known, key.text))
        throw Error(key.where, fmt::format("these taps have no '{}'", key.text), suggestName(key.text, known));
    }
    if (design_.empty()) whole.fail("names no design", {"hint: for example, {lowpass: 0.25, size: 63}"});
  }

  const std::string& design() const { return design_; }
  bool has(const std::string& key) const { return entries_.contains(key); }
  const Setting& operator[](const std::string& key) const {
    if (!has(key)) whole_.fail(fmt::format("needs a '{}'", key));
    return entries_.at(key);
  }

 private:
  const Setting& whole_;
  std::string design_;
  std::map<std::string, Setting> entries_;
};

// The product of one set of weights along each axis.
template <typename WeightsAlong>
Array separableTaps(const Shape& shape, const Setting& culprit, WeightsAlong weightsAlong) {
  if (cappedVolume(shape) > kMaxDesignedTaps) culprit.fail(fmt::format("asks for more than {} taps", kMaxDesignedTaps));
  std::array<std::vector<double>, 4> weights;
  for (const Axis axis : kAxes) weights[axis] = shape[axis] > 1 ? weightsAlong(shape[axis]) : std::vector{1.0};
  Array taps(kFloat64, shape);
  forEachIndex({{}, shape}, [&](const Index& at) {
    double product = 1;
    for (const Axis axis : kAxes) product *= weights[axis][at[axis]];
    if (!std::isfinite(product)) culprit.fail("has too few taps to pass anything");
    *taps.view().at<double>(at) = product;
  });
  return taps;
}

double positive(const Setting& setting) {
  const double number = setting.number();
  if (number <= 0) setting.fail(fmt::format("needs a number above 0, not {}", number));
  return number;
}

Array gaussian(const Description& description, bool asRow) {
  const Setting& width = description["gaussian"];
  const double sigma = positive(width);
  const int64_t side = 2 * std::llround(std::min<double>(4 * sigma, kMaxDesignedTaps)) + 1;
  const bool sized = description.has("size");
  return separableTaps(sized ? description["size"].shape() : Shape{asRow ? 1 : side, side, 1, 1},
                       sized ? description["size"] : width,
                       [&](int64_t size) { return kernels::gaussianTaps(sigma, size); });
}

// The bounds of the pass bands, in pairs, where 1 is half the sample rate.
std::vector<double> passBands(const Description& description) {
  const std::string& design = description.design();
  const Setting& cutoffs = description[design];
  const double nyquist = description.has("rate") ? positive(description["rate"]) / 2 : 1;
  const std::vector<Setting> items = cutoffs.asList();
  if (items.size() != (design.starts_with("band") ? 2 : 1))
    cutoffs.fail(fmt::format("needs {} for '{}'", design.starts_with("band") ? "two cutoffs" : "one cutoff", design));
  std::vector<double> edges;
  if (design == "lowpass" || design == "bandstop") edges.push_back(0);
  for (const Setting& item : items) {
    const double edge = item.number() / nyquist;
    if (edge <= 0 || edge >= 1)
      item.fail(
          fmt::format("needs cutoffs between 0 and {}, which is half the sample rate", nyquist),
          description.has("rate") ? Words{} : Words{"hint: for cutoffs in hertz, add the sample rate: `rate: 48000`"});
    if (!edges.empty() && edge <= edges.back()) item.fail("needs the lower cutoff first");
    edges.push_back(edge);
  }
  if (edges.size() % 2 == 1) edges.push_back(1);
  return edges;
}

kernels::WindowKind windowKind(const Setting& setting) {
  const auto& names = kernels::kWindowNames;
  const auto* found = std::ranges::find_if(names, [&](std::string_view name) { return setting.is(name); });
  if (found == names.end())
    setting.fail(fmt::format("has the unknown window '{}'", setting.text()),
                 suggestName(setting.text(), {names.begin(), names.end()}));
  return static_cast<kernels::WindowKind>(found - names.begin());
}

Array windowedSinc(const Description& description) {
  using kernels::WindowKind;
  const std::vector<double> edges = passBands(description);
  const WindowKind window = description.has("window") ? windowKind(description["window"]) : WindowKind::Hamming;
  double beta = 0;
  if (window == WindowKind::Kaiser || description.has("beta")) {
    beta = description["beta"].number();
    if (window != WindowKind::Kaiser) description["beta"].fail("has a 'beta', which only `window: kaiser` takes");
    if (beta < 0 || beta > kernels::kMaxKaiserBeta)
      description["beta"].fail(fmt::format("needs a 'beta' from 0 to {}", kernels::kMaxKaiserBeta));
  }
  const Setting& size = description["size"];
  const Shape shape = size.shape();
  if (description.design() != "lowpass" && cappedVolume(shape) > std::ranges::max(shape))
    size.fail("may span several axes only for 'lowpass'");
  return separableTaps(shape, size, [&](int64_t count) {
    if (edges.back() == 1 && count % 2 == 0) size.fail("needs an odd size to pass the highest frequency");
    return kernels::windowedSinc(edges, count, window, beta);
  });
}

}  // namespace

Array readCoefficients(const Setting& setting) {
  Array matrix = setting.matrix();
  forEachIndex({{}, matrix.shape()}, [&](const Index& at) {
    if (!std::isfinite(std::abs(valueAt(matrix.view(), at))))
      setting.fail(fmt::format("is not a finite number at {}", toText(at, 0)));
  });
  return matrix;
}

bool isUnsizedGaussian(const Setting& setting) {
  return isMap(setting.value()) && findEntry(setting.value(), "gaussian") && !findEntry(setting.value(), "size");
}

Array readTaps(const Setting& setting, bool asRow) {
  if (setting.value().kind != Value::Kind::Map) return readCoefficients(setting);
  const Description description(setting);
  if (description.design() == "gaussian") return gaussian(description, asRow);
  if (description.design() != "box") return windowedSinc(description);
  return separableTaps(description["box"].shape(), description["box"],
                       [](int64_t size) { return std::vector(size, 1 / static_cast<double>(size)); });
}

Array alongAxis(const Array& row, const Setting& axis) {
  if (row.size() != row.shape()[Col]) axis.fail("is for coefficients that are one row");
  Array turned(row.type(), with(kUnit, axis.axis(), row.size()));
  std::memcpy(turned.data<std::byte>(), row.data<std::byte>(), row.size() * row.type().bytes());
  return turned;
}

}  // namespace mdsdf
