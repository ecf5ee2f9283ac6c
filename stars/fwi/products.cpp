// The scattering operator K(p, q), its adjoint, and the diagonal of their product. K is never stored.
#include "core/parallel.hpp"
#include "fwi/block_star.hpp"
#include "fwi/survey.hpp"
#include "kernels/solver/gram.hpp"
#include "kernels/solver/vectors.hpp"

namespace mdsdf::fwi {
namespace {

namespace vectors = kernels::vectors;

class Product : public BlockStar {
 protected:
  explicit Product(const Settings& settings)
      : survey_(settings), block_(settings.has("block") ? settings["block"].rate() : kModel) {
    if (block_[Plane] != 1 || block_[Frame] != 1) settings["block"].fail("must be [rows, cols]");
  }

  void addFields() {
    p_ = addInput("p", kComplex64, with(block_, Plane, survey_.planes(Antennas::Sources)));
    q_ = addInput("q", kComplex64, with(block_, Plane, survey_.planes(Antennas::Receivers)));
  }

  /// Calls `work(f, p, q)` with the fields of each frequency, on several threads if that repays waking them.
  template <typename Work>
  void eachFrequency(const Firing& firing, const Work& work) const {
    constexpr int64_t kLeastShared = 200'000;
    const View p = firing.in(p_), q = firing.in(q_);
    const int64_t sources = survey_.sources, receivers = survey_.receivers, count = survey_.frequencies;
    const int64_t each = cappedProduct(volume(p.shape), receivers) < kLeastShared ? count : 1;
    parallelFor(count / each, [&](int64_t piece) {
      for (int64_t f = piece * each; f < (piece + 1) * each; ++f)
        work(f, planesOf(p, f * sources, sources), planesOf(q, f * receivers, receivers));
    });
  }

  /// Writes the sum over frequencies of the real grids that `work(f, p, q, grid)` writes.
  template <typename Work>
  void sumOverFrequencies(const Firing& firing, const Work& work) const {
    const Shape& shape = outputs[0].rate;
    const int64_t cells = volume(shape);
    float* grids = firing.scratch.take<float>(survey_.frequencies * cells);
    eachFrequency(firing, [&](int64_t f, const View& p, const View& q) {
      work(f, p, q, denseView(grids + f * cells, kFloat32, shape));
    });
    firing.write(0, [&](float* sum) {
      std::copy_n(grids, cells, sum);
      for (int64_t f = 1; f < survey_.frequencies; ++f) vectors::combine(1, sum, 1, grids + f * cells, sum, cells);
    });
  }

  float scale(int64_t f) const { return static_cast<float>(-survey_.cellStrength(f)); }

  const Survey survey_;
  const Shape block_;

 private:
  size_t p_ = 0, q_ = 0;
};

class Forward final : public Product {
 public:
  explicit Forward(const Settings& settings) : Product(settings) {
    addInput("chi", kFloat32, block_);
    addFields();
    addOutput("out", kComplex64, survey_.dataShape());
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring([this](const Firing& firing) {
      eachFrequency(firing, [&](int64_t f, const View& p, const View& q) {
        kernels::weightedGram(p, q, firing.in(0), scale(f), planesOf(firing.out(0), f), threadScratch());
      });
    });
  }
};

class Cost final : public Product {
 public:
  explicit Cost(const Settings& settings) : Product(settings) {
    addInput("residual", kComplex64, survey_.dataShape());
    addFields();
    addOutput("out", kFloat32, block_);
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring([this](const Firing& firing) {
      sumOverFrequencies(firing, [&](int64_t f, const View& p, const View& q, const View& grid) {
        kernels::bilinearForms(p, q, planesOf(firing.in(0), f), scale(f), grid, threadScratch());
      });
    });
  }
};

/// For each cell, the sums over planes of its real parts' squares and of its imaginary parts' squares.
const Complex64* energies(const View& fields, Scratch& scratch) {
  const int64_t cols = fields.shape[Col], cells = fields.shape[Row] * cols;
  auto* sums = scratch.take<Complex64>(cells);
  std::fill_n(sums, cells, 0);
  forEachRow(fields.shape, [&](const Index& at) {
    vectors::addSquares(fields.at<const float>(at), reinterpret_cast<float*>(sums + at[Row] * cols), 2 * cols);
  });
  return sums;
}

class Light final : public Product {
 public:
  explicit Light(const Settings& settings) : Product(settings) {
    addInput("weight", kFloat32, with(kUnit, Plane, survey_.frequencies));
    addFields();
    addOutput("out", kFloat32, block_);
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return eachFiring([this](const Firing& firing) {
      const float* weights = firing.read(0);
      sumOverFrequencies(firing, [&](int64_t f, const View& p, const View& q, const View& grid) {
        const Scratch::Scope scope(threadScratch());
        const Complex64* sent = energies(p, threadScratch());
        const Complex64* heard = q.data == p.data && q.shape == p.shape ? sent : energies(q, threadScratch());
        const float factor = weights[f] * scale(f) * scale(f);
        for (int64_t n = 0; n < volume(grid.shape); ++n)
          grid.at<float>({})[n] = factor * (sent[n].real() + sent[n].imag()) * (heard[n].real() + heard[n].imag());
      });
    });
  }
};

std::vector<SettingSpec> productSettings() {
  return Survey::settingsAfter(
      {{"block", SettingKind::Rate, kOptional, "[m, n], the cells of one firing; by default the whole model."}});
}

const Registration kForward{{
    .name = "FwiForward",
    .family = kFamily,
    .summary = "The data that a block of cells scatters: K(p, q) chi.",
    .ports = "`chi` [m, n], `p` [m, n, F*S] and `q` [m, n, F*R] -> `out` [S, R, F]",
    .settings = productSettings(),
    .example = "{type: FwiForward, sources: 20, receivers: 20, frequencies: 15}",
    .details = "`out[s, r, f]` is -(k h)^2 times the sum of `p chi q` over the block. Antenna i of A at frequency f is "
               "plane `f * A + i`. Feeding `p` and `q` from one output halves the work.",
    .make = make<Forward>,
}};

const Registration kCost{{
    .name = "FwiCost",
    .family = kFamily,
    .summary = "Sends a residual back into a block of cells: K'(p, q) residual, the adjoint of FwiForward.",
    .ports = "`residual` [S, R, F], `p` [m, n, F*S] and `q` [m, n, F*R] -> `out` [m, n]",
    .settings = productSettings(),
    .example = "{type: FwiCost, block: [8, 64]}",
    .details = "Feeding `p` and `q` from one output halves the work.",
    .make = make<Cost>,
}};

const Registration kLight{{
    .name = "FwiLight",
    .family = kFamily,
    .summary = "How brightly the survey lights each cell: the diagonal of K' w K.",
    .ports = "`weight` [1, 1, F], `p` [m, n, F*S] and `q` [m, n, F*R] -> `out` [m, n]",
    .settings = productSettings(),
    .example = "{type: FwiLight}",
    .make = make<Light>,
}};

}  // namespace
}  // namespace mdsdf::fwi
