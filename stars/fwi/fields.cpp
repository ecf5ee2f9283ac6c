// Total fields: the Lippmann-Schwinger equation p + C (chi p) = p0, for each antenna and frequency.
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "fwi/block_star.hpp"
#include "fwi/green.hpp"
#include "fwi/survey.hpp"
#include "kernels/copy.hpp"
#include "kernels/solver/gmres.hpp"
#include "kernels/solver/toeplitz.hpp"
#include "kernels/transpose.hpp"

namespace mdsdf::fwi {
namespace {

using kernels::Toeplitz;
using Couplings = std::vector<Toeplitz>;

/// The matrix C of each frequency.
Couplings couplingsOf(const Survey& survey, int64_t rows, int64_t cols) {
  const Green green(survey.greatestWavenumber() * survey.cell * std::hypot(rows, cols));
  std::vector<Complex64> byOffset(rows * cols);
  Scratch scratch;
  Couplings couplings;
  for (int64_t f = 0; f < survey.frequencies; ++f) {
    const double kh = survey.wavenumber(f) * survey.cell, ka = kh * std::numbers::inv_sqrtpi;
    for (int64_t n = 1; n < rows * cols; ++n) {
      const int64_t down = n / cols, across = n % cols;
      byOffset[n] = static_cast<float>(kh * kh) * green(kh * std::sqrt(down * down + across * across));
    }
    byOffset[0] = Complex128(0, std::numbers::pi / 2) * ka * hankel(1, ka) - 1.0;
    couplings.emplace_back(rows, cols, byOffset.data(), scratch);
  }
  return couplings;
}

/// Moves blocks to and from the layout that `Toeplitz` works on.
class Grid {
 public:
  explicit Grid(const Shape& shape) : rows_(shape[Row]), cols_(shape[Col]), pitch_(Toeplitz::pitch(cols_)) {}

  int64_t size() const { return rows_ * pitch_; }

  float* load(const View& block, Scratch& scratch) const {
    const int64_t parts = block.type.bytes() / kBytes;
    float* grid = scratch.take<float>(parts * size());
    if (pitch_ > cols_) std::fill_n(grid, parts * size(), 0);
    eachRun(block, [&](std::byte* tokens, int64_t at, int64_t count) {
      kernels::transpose(tokens, parts * kBytes, grid + at, size() * kBytes, count, parts, kBytes);
    });
    return grid;
  }

  void store(const float* grid, const View& block) const {
    eachRun(block, [&](std::byte* tokens, int64_t at, int64_t count) {
      kernels::transpose(grid + at, size() * kBytes, tokens, 2 * kBytes, 2, count, kBytes);
    });
  }

 private:
  /// Visits each row, or all of them at once where neither side has gaps.
  template <typename Visit>
  void eachRun(const View& block, const Visit& visit) const {
    if (pitch_ == cols_ && block.stride[Row] == cols_ * block.type.bytes()) return visit(block.data, 0, size());
    for (int64_t row = 0; row < rows_; ++row) visit(block.address({row}), row * pitch_, cols_);
  }

  static constexpr int64_t kBytes = sizeof(float);
  int64_t rows_, cols_, pitch_;
};

class Fields final : public BlockStar {
 public:
  explicit Fields(const Settings& settings)
      : survey_(settings),
        antennas_(static_cast<Antennas>(settings["antennas"].choice())),
        born_(settings["born"].flag()),
        tolerance_(settings["tolerance"].number()) {
    if (!(tolerance_ > 0 && tolerance_ < 1)) settings["tolerance"].fail("must lie between 0 and 1");
    const Shape model = modelShape(settings);
    const Shape fields = with(model, Plane, survey_.planes(antennas_));
    chi_ = addInput("chi", kFloat32, model);
    incident_ = addInput("incident", kComplex64, fields);
    guess_ = addInput("guess", kComplex64, fields);
    addOutput("out", kComplex64, fields);
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    if (binding.firings[Plane] > 1)
      throw Error(fmt::format("a model has rows and columns only, but this one has {} planes", binding.firings[Plane]));
    const Shape& model = inputs[chi_].rate;
    const auto couplings =
        std::make_shared<Couplings>(born_ ? Couplings() : couplingsOf(survey_, model[Row], model[Col]));
    return eachFiring([this, couplings](const Firing& firing) { fire(*couplings, firing); });
  }

 private:
  /// Whether any cell has a contrast.
  static bool checkContrast(const View& chi) {
    bool any = false;
    forEachIndex({{}, chi.shape}, [&](const Index& at) {
      const float contrast = *chi.at<const float>(at);
      if (!std::isfinite(contrast))
        throw Error(fmt::format("the model holds {} at row {}, col {}", contrast, at[Row], at[Col]));
      any = any || contrast != 0;
    });
    return any;
  }

  void fire(const Couplings& couplings, const Firing& firing) const {
    const View chi = firing.in(chi_), incident = firing.in(incident_), guess = firing.in(guess_), out = firing.out(0);
    if (!checkContrast(chi) || born_) return kernels::copy(incident, out);
    const Grid grid(chi.shape);
    const float* contrast = grid.load(chi, firing.scratch);
    parallelFor(out.shape[Plane], [&](int64_t plane) {
      Scratch& scratch = threadScratch();
      const Survey::Field field = survey_.field(antennas_, plane);
      const auto matrix = [&](const float* x, float* y) {
        couplings[field.frequency].addProduct(contrast, x, y, scratch);
      };
      const float* source = grid.load(planesOf(incident, plane), scratch);
      float* total = grid.load(planesOf(guess, plane), scratch);
      const double residual = kernels::gmres(std::cref(matrix), source, total, grid.size(), tolerance_, scratch);
      if (!(residual <= tolerance_)) throw failure(field, residual);
      grid.store(total, planesOf(out, plane));
    });
  }

  RunFailure failure(const Survey::Field& field, double residual) const {
    const double hertz = survey_.hertz(field.frequency);
    return {{},
            fmt::format("the field of {} {} at {:.4g} Hz does not converge: its residual stays at {:.2g}, above {:g}",
                        field.ofSource ? "source" : "receiver", field.antenna, hertz, residual, tolerance_),
            {fmt::format("hint: a model holds contrasts, 1 - (c0 / c)^2, and needs several cells to its shortest "
                         "wavelength; at speed c0 this one spans {:.3g}",
                         survey_.c0 / hertz / survey_.cell)}};
  }

  const Survey survey_;
  const Antennas antennas_;
  const bool born_;
  const double tolerance_;
  size_t chi_, incident_, guess_;
};

const Registration kFields{{
    .name = "FwiFields",
    .family = kFamily,
    .summary = "The antennas' total fields in a model, with all multiple scattering.",
    .ports = "`chi` [rows, cols], `incident` and `guess` [rows, cols, F*A] -> `out` [rows, cols, F*A]",
    .settings = Survey::settingsAfter(
        {rowsSetting(),
         colsSetting(),
         Survey::antennasSetting(),
         {"tolerance", SettingKind::Number, "1e-5", "The residual's norm, as a share of the incident field's."},
         {"born", SettingKind::Flag, "false", "Whether to ignore multiple scattering, and write `incident`."}}),
    .example = "{type: FwiFields, rows: 32, cols: 64, tolerance: 1e-3}",
    .details = "It solves by GMRES from `guess`: the incident fields, or those of a similar model. A solve that does "
               "not converge fails the run.",
    .make = make<Fields>,
}};

}  // namespace
}  // namespace mdsdf::fwi
