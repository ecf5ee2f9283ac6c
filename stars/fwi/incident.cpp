// The antennas' fields in empty space, and picking one kind of antenna from a block that holds both.
#include <cmath>

#include "core/parallel.hpp"
#include "fwi/block_star.hpp"
#include "fwi/green.hpp"
#include "fwi/survey.hpp"
#include "kernels/copy.hpp"

namespace mdsdf::fwi {
namespace {

class Incident final : public BlockStar {
 public:
  explicit Incident(const Settings& settings)
      : survey_(settings), antennas_(static_cast<Antennas>(settings["antennas"].choice())) {
    addOutput("out", kComplex64, with(modelShape(settings), Plane, survey_.planes(antennas_)));
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    const Shape& shape = outputs[0].rate;
    const double farthest =
        std::hypot((survey_.spread + shape[Col] * survey_.cell) / 2, survey_.height + shape[Row] * survey_.cell);
    return eachFiring([this, green = Green(survey_.greatestWavenumber() * farthest)](const Firing& firing) {
      const View out = firing.out(0);
      parallelFor(out.shape[Plane], [&](int64_t plane) { radiate(green, plane, out); });
    });
  }

 private:
  void radiate(const Green& green, int64_t plane, const View& out) const {
    const Survey::Field field = survey_.field(antennas_, plane);
    const double k = survey_.wavenumber(field.frequency), step = k * survey_.cell;
    const double left = step * (1 - out.shape[Col]) / 2 - k * survey_.antennaX(field);
    for (int64_t row = 0; row < out.shape[Row]; ++row) {
      const double down = step * (row + 0.5) + k * survey_.height;
      auto* cells = out.at<Complex64>({row, 0, plane});
      for (int64_t col = 0; col < out.shape[Col]; ++col) {
        const double across = left + step * col;
        cells[col] = green(std::sqrt(across * across + down * down));
      }
    }
  }

  const Survey survey_;
  const Antennas antennas_;
};

class Pick final : public Star {
 public:
  explicit Pick(const Settings& settings) {
    const Survey survey(settings);
    const auto antennas = static_cast<Antennas>(settings["antennas"].choice());
    const int64_t offered = survey.planes(Antennas::Both), picked = survey.planes(antennas);
    traits.passesTokenOn = picked == offered;
    inputs = {{"in", with(kUnit, Plane, traits.passesTokenOn ? 1 : offered)}};
    outputs = {{"out", with(kUnit, Plane, traits.passesTokenOn ? 1 : picked)}};
    first_ = antennas == Antennas::Receivers ? offered - picked : 0;
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel(
        [first = first_, offered = inputs[0].rate[Plane], picked = outputs[0].rate[Plane]](const Call& call) {
          for (int64_t i = 0; i < call.firings.shape()[Plane]; ++i)
            kernels::copy(planesOf(call.in[0], i * offered + first, picked), planesOf(call.out[0], i * picked, picked));
        });
  }

 private:
  int64_t first_;
};

const Registration kIncident{{
    .name = "FwiIncident",
    .family = kFamily,
    .summary = "The fields of a line of antennas in the cells of an empty model.",
    .ports = "`out` [rows, cols, F*A], for A antennas",
    .settings = Survey::settingsAfter({rowsSetting(), colsSetting(), Survey::antennasSetting()}),
    .example = "{type: FwiIncident, rows: 32, cols: 64, antennas: receivers}",
    .details = "Every firing writes the same block: that of a model directly under the antennas.",
    .make = make<Incident>,
}};

const Registration kPick{{
    .name = "FwiPick",
    .family = kFamily,
    .summary = "The sources' or the receivers' fields, out of those of `both`.",
    .ports = "`in`, the planes of `both` -> `out`, the planes of `antennas`",
    .settings = Survey::settingsAfter({Survey::antennasSetting()}),
    .example = "{type: FwiPick, antennas: receivers}",
    .details = "When S = R it copies nothing, so the stars after it see that `q` is `p`.",
    .make = make<Pick>,
}};

}  // namespace
}  // namespace mdsdf::fwi
