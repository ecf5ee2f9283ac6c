// One step of preconditioned conjugate gradients on the misfit plus a total-variation penalty. The graph closes the
// loop.
#include <cmath>

#include "fwi/block_star.hpp"
#include "fwi/survey.hpp"
#include "kernels/solver/vectors.hpp"
#include "star/positional.hpp"

namespace mdsdf::fwi {
namespace {

using namespace kernels::vectors;

/// W(y): the sum over frequencies of weight times energy.
double weightedEnergy(const Survey& survey, const float* weights, const float* y) {
  const int64_t n = 2 * survey.sources * survey.receivers;
  double energy = 0;
  for (int64_t f = 0; f < survey.frequencies; ++f) energy += weights[f] * dot(y + f * n, y + f * n, n);
  return energy;
}

/// It tells the first step of a pass by its frame.
class PassStar : public BlockStar, public Positional {
 public:
  bool dependsOn(Axis axis) const override { return axis == Frame; }
};

class Misfit final : public PassStar {
 public:
  explicit Misfit(const Settings& settings) : survey_(settings), inner_(settings["inner"].integer(1)) {}

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring([this](const Firing& firing) {
      const float* residual = firing.read(firing.at[Frame] % inner_ == 0 ? fresh_ : last_);
      const float* weights = firing.read(weight_);
      const double misfit = weightedEnergy(survey_, weights, residual);
      if (!std::isfinite(misfit))
        throw Error({}, fmt::format("the misfit is {} at step {}", misfit, firing.at[Frame]),
                    {"hint: the data must be finite, and scaled as for a source of strength 1"});
      const int64_t n = 2 * survey_.sources * survey_.receivers;
      firing.write(residual_, [&](float* out) { std::copy_n(residual, survey_.frequencies * n, out); });
      firing.write(weighted_, [&](float* out) {
        for (int64_t f = 0; f < survey_.frequencies; ++f)
          combine(weights[f], residual + f * n, 0, residual + f * n, out + f * n, n);
      });
      *firing.out(misfit_).at<float>({}) = static_cast<float>(misfit);
    });
  }

 private:
  const Survey survey_;
  const int64_t inner_;
  const size_t fresh_ = addInput("fresh", kComplex64, survey_.dataShape());
  const size_t last_ = addInput("last", kComplex64, survey_.dataShape());
  const size_t weight_ = addInput("weight", kFloat32, with(kUnit, Plane, survey_.frequencies));
  const size_t residual_ = addOutput("residual", kComplex64, survey_.dataShape());
  const size_t weighted_ = addOutput("weighted", kComplex64, survey_.dataShape());
  const size_t misfit_ = addOutput("misfit", kFloat32);
};

/// The penalty as a quadratic form that touches it at the current model: the sum over i of b_i . (D_i v)^2, where D_0
/// and D_1 take differences down and across, and D_2 is the identity.
class Penalty {
 public:
  /// Takes the penalty's pull at `chi` from `gradient`, and adds its diagonal to `diagonal`.
  Penalty(const Shape& shape, double strength, const float* chi, float* gradient, float* diagonal, Scratch& scratch)
      : cols_(shape[Col]), cells_(volume(shape)), lags_{cols_, 1, 0}, work_(scratch.take<float>(cells_)) {
    constexpr float kFloor = 1e-5F;
    for (int i = 0; i < 3; ++i) {
      const bool identity = lags_[i] == 0;
      float* b = weights_[i] = scratch.take<float>(cells_);
      const float* jumps = apply(i, chi);
      inverseMagnitude(static_cast<float>((identity ? 0.5 : 1) * strength / cells_), jumps, kFloor, b, cells_);
      combine(1, diagonal, identity ? 1 : 2, b, diagonal, cells_);
      multiply(b, jumps, work_, cells_);
      combine(1, gradient, identity ? -1 : 1, work_, gradient, cells_);
      if (!identity) combine(1, gradient + lags_[i], -1, work_, gradient + lags_[i], cells_ - lags_[i]);
    }
  }

  double curvature(const float* direction, Scratch& scratch) const {
    float* weighted = scratch.take<float>(cells_);
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
      const float* jumps = apply(i, direction);
      multiply(weights_[i], jumps, weighted, cells_);
      sum += dot(weighted, jumps, cells_);
    }
    return sum;
  }

 private:
  /// D_i v, valid until the next call.
  const float* apply(int i, const float* v) const {
    const int64_t lag = lags_[i];
    if (lag == 0) return v;
    combine(1, v + lag, -1, v, work_, cells_ - lag);
    if (i == Row) std::fill_n(work_ + cells_ - cols_, cols_, 0);
    if (i == Col)
      for (int64_t last = cols_ - 1; last < cells_; last += cols_) work_[last] = 0;
    return work_;
  }

  int64_t cols_, cells_;
  std::array<int64_t, 3> lags_;
  float* work_;
  std::array<float*, 3> weights_{};
};

class Direction final : public PassStar {
 public:
  explicit Direction(const Settings& settings)
      : model_(modelShape(settings)), inner_(settings["inner"].integer(1)), penalty_(settings["penalty"].number()) {
    if (penalty_ < 0) settings["penalty"].fail("must not be negative");
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring(
        [this](const Firing& firing) { firing.write(state_, [&](float* state) { fire(firing, state); }); });
  }

 private:
  void fire(const Firing& firing, float* state) const {
    const int64_t n = volume(model_);
    float *gradient = state, *scaled = state + n, *direction = state + 2 * n;
    std::copy_n(firing.read(cost_), n, gradient);
    std::copy_n(firing.read(light_), n, scaled);
    const double strength = penalty_ * std::sqrt(*firing.read(misfit_));
    const Penalty penalty(model_, strength, firing.read(chi_), gradient, scaled, firing.scratch);
    divide(gradient, scaled, scaled, n);

    if (firing.at[Frame] % inner_ == 0) {
      std::copy_n(scaled, n, direction);
    } else {
      const float *lastGradient = firing.read(last_), *lastScaled = lastGradient + n, *lastDirection = lastScaled + n;
      combine(1, gradient, -1, lastGradient, direction, n);
      const double beta = std::max(0.0, quotient(dot(direction, scaled, n), dot(lastGradient, lastScaled, n)));
      combine(1, scaled, static_cast<float>(beta), lastDirection, direction, n);
    }
    firing.write(direction_, [&](float* out) { std::copy_n(direction, n, out); });
    *firing.out(slope_).at<float>({}) = dot(gradient, direction, n);
    *firing.out(curvature_).at<float>({}) = static_cast<float>(penalty.curvature(direction, firing.scratch));
  }

  const Shape model_;
  const int64_t inner_;
  const double penalty_;
  const size_t cost_ = addInput("cost", kFloat32, model_);
  const size_t chi_ = addInput("chi", kFloat32, model_);
  const size_t light_ = addInput("light", kFloat32, model_);
  const size_t misfit_ = addInput("misfit", kFloat32);
  const size_t last_ = addInput("last", kFloat32, with(model_, Plane, 3));
  const size_t direction_ = addOutput("direction", kFloat32, model_);
  const size_t slope_ = addOutput("slope", kFloat32);
  const size_t curvature_ = addOutput("curvature", kFloat32);
  const size_t state_ = addOutput("state", kFloat32, with(model_, Plane, 3));
};

class Step final : public BlockStar {
 public:
  explicit Step(const Settings& settings) : survey_(settings), model_(modelShape(settings)) {}

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring([this](const Firing& firing) {
      const float* change = firing.read(change_);
      const double curvature = weightedEnergy(survey_, firing.read(weight_), change) + *firing.read(curvature_);
      const auto alpha = static_cast<float>(quotient(*firing.read(slope_), curvature));
      firing.write(nextChi_, [&](float* out) {
        combine(alpha, firing.read(direction_), 1, firing.read(chi_), out, volume(model_));
      });
      firing.write(nextResidual_, [&](float* out) {
        combine(-alpha, change, 1, firing.read(residual_), out, 2 * volume(survey_.dataShape()));
      });
    });
  }

 private:
  const Survey survey_;
  const Shape model_;
  const size_t chi_ = addInput("chi", kFloat32, model_);
  const size_t direction_ = addInput("direction", kFloat32, model_);
  const size_t residual_ = addInput("residual", kComplex64, survey_.dataShape());
  const size_t change_ = addInput("change", kComplex64, survey_.dataShape());
  const size_t weight_ = addInput("weight", kFloat32, with(kUnit, Plane, survey_.frequencies));
  const size_t slope_ = addInput("slope", kFloat32);
  const size_t curvature_ = addInput("curvature", kFloat32);
  const size_t nextChi_ = addOutput("next_chi", kFloat32, model_);
  const size_t nextResidual_ = addOutput("next_residual", kComplex64, survey_.dataShape());
};

SettingSpec innerSetting() { return {"inner", SettingKind::Integer, "50", "The steps in a pass. A step is a frame."}; }

const Registration kMisfit{{
    .name = "FwiMisfit",
    .family = kFamily,
    .summary = "Takes the fresh residual in a pass's first step and the last step's after that, and weighs it.",
    .ports = "`fresh` and `last` [S, R, F], `weight` [1, 1, F] -> `residual` and `weighted` [S, R, F], `misfit`",
    .settings = Survey::settingsAfter({innerSetting()}),
    .example = "{type: FwiMisfit, inner: 50}",
    .details = "`weighted` is `weight * residual`, and `misfit` is the sum of `weight * abs(residual)^2`.",
    .make = make<Misfit>,
}};

const Registration kDirection{{
    .name = "FwiDirection",
    .family = kFamily,
    .summary = "The next conjugate direction (Polak-Ribiere) for the misfit plus a total-variation penalty.",
    .ports = "`cost`, `chi` and `light` [rows, cols], `misfit`, `last` [rows, cols, 3] -> `direction` [rows, cols], "
             "`slope`, `curvature`, `state` [rows, cols, 3]",
    .settings = {rowsSetting(),
                 colsSetting(),
                 innerSetting(),
                 {"penalty", SettingKind::Number, "2", "The strength of the penalty."}},
    .example = "{type: FwiDirection, rows: 32, cols: 64, inner: 50, penalty: 2}",
    .details = "`state` holds the gradient, the preconditioned gradient and the direction; feed it to `last` with a "
               "delay of 1. `slope` is the gradient along the direction, and `curvature` the penalty's.",
    .make = make<Direction>,
}};

const Registration kStep{{
    .name = "FwiStep",
    .family = kFamily,
    .summary = "Moves the model along a direction to the least cost, and the residual with it.",
    .ports = "`chi` and `direction` [rows, cols], `residual` and `change` [S, R, F], `weight` [1, 1, F], `slope`, "
             "`curvature` -> `next_chi`, `next_residual`",
    .settings = Survey::settingsAfter({rowsSetting(), colsSetting()}),
    .example = "{type: FwiStep, rows: 32, cols: 64}",
    .details = "`change` is FwiForward's product with the direction.",
    .make = make<Step>,
}};

}  // namespace
}  // namespace mdsdf::fwi
