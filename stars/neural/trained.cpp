#include "neural/trained.hpp"

#include <mutex>
#include <random>

namespace mdsdf::neural {
namespace {

Array randomSigns(const Shape& shape, const std::string& seed) {
  std::seed_seq sequence(seed.begin(), seed.end());
  std::mt19937_64 random(sequence);
  Array signs(kInt8, shape);
  uint64_t bits = 0;
  for (int64_t i = 0; i < signs.size(); ++i, bits >>= 1) {
    if (i % 64 == 0) bits = random();
    signs.data<int8_t>()[i] = static_cast<int8_t>(2 * static_cast<int>(bits & 1) - 1);
  }
  return signs;
}

}  // namespace

Trained::Trained(const Settings& settings, const std::string& name, const Shape& shape) {
  const Setting setting = settings[name];
  if (!settings.has("model")) {
    values_ = setting.matrix();
  } else if (const Setting model = settings["model"]; model.is("random")) {
    if (cappedVolume(shape) > machineMemory() / 16) setting.fail("would not fit in this machine's memory");
    values_ = randomSigns(shape, settings.starName());
    askedForRandom_ = model.where();
  } else {
    Value path = model.value();
    path.text = path.arithmetic = (std::filesystem::path(model.text()) / setting.text()).string();
    values_ = Setting(name, path, settings.scope()).matrix();
  }
  if (values_.type().isComplex()) setting.fail("must be real");
  const auto inFileOrder = [](const Shape& s) {
    return fmt::format("({}, {}, {}, {})", s[Frame], s[Row], s[Col], s[Plane]);
  };
  if (values_.shape() != shape)
    setting.fail(
        fmt::format("has the shape {}, but this layer needs {}", inFileOrder(values_.shape()), inFileOrder(shape)));
}

const Array& Trained::use() const {
  static std::once_flag said;
  if (askedForRandom_)
    std::call_once(said, [&] {
      warn({*askedForRandom_, "the network runs on seeded random weights, so its results mean nothing"});
    });
  return values_;
}

}  // namespace mdsdf::neural
