#include "kernels/solver/gmres.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/solver/vectors.hpp"

namespace mdsdf::kernels {
namespace {

// A long basis is what makes hard problems converge, and only the part that is used is ever touched.
constexpr int64_t kBasisBytes = 256 << 20, kLeastSteps = 30, kMostSteps = 500;
constexpr int kMostCycles = 40;
// A cycle that leaves more than this share of the residual has stalled.
constexpr double kStalled = 0.95;
// Below this, rounding in single precision may part the recurrence's residual from the true one.
constexpr double kTrustedResidual = 1e-4;

double norm(const float* x, int64_t n) { return std::sqrt(static_cast<double>(vectors::dot(x, x, 2 * n))); }

void scale(double factor, float* x, int64_t n) { vectors::combine(static_cast<float>(factor), x, 0, x, x, 2 * n); }

/// The least-squares problem on the Hessenberg matrix, which Givens rotations keep triangular.
class Projection {
 public:
  Projection(int64_t steps, double residual, Scratch& scratch)
      : triangle_(scratch.take<Complex64>(steps * (steps + 1) / 2)),
        cosines_(scratch.take<Complex64>(steps)),
        sines_(scratch.take<float>(steps)),
        target_(scratch.take<Complex64>(steps + 1)) {
    target_[0] = static_cast<float>(residual);
  }

  Complex64* column(int64_t step) const { return triangle_ + step * (step + 1) / 2; }

  /// Takes in `column(step)` and the entry under it, and returns the residual.
  double add(int64_t step, float under) {
    Complex64* entries = column(step);
    for (int64_t i = 0; i < step; ++i) rotate(i, entries[i], entries[i + 1]);
    const float length = std::sqrt(std::norm(entries[step]) + under * under);
    cosines_[step] = entries[step] / length;
    sines_[step] = under / length;
    entries[step] = length;
    target_[step + 1] = 0;
    rotate(step, target_[step], target_[step + 1]);
    return std::abs(target_[step + 1]);
  }

  /// The weights of the first `steps` vectors of the basis.
  const Complex64* solve(int64_t steps) {
    for (int64_t j = steps - 1; j >= 0; --j) {
      target_[j] /= column(j)[j].real();
      for (int64_t i = 0; i < j; ++i) target_[i] -= column(j)[i] * target_[j];
    }
    return target_;
  }

 private:
  void rotate(int64_t i, Complex64& upper, Complex64& lower) const {
    const Complex64 rotated = std::conj(cosines_[i]) * upper + sines_[i] * lower;
    lower = cosines_[i] * lower - sines_[i] * upper;
    upper = rotated;
  }

  Complex64 *triangle_, *cosines_;
  float* sines_;
  Complex64* target_;
};

/// Corrects `x` within the Krylov space of the residual at the start of `basis`; returns the recurrence's residual.
double cycle(const LinearMap& matrix, float* basis, int64_t mostSteps, double residual, double goal, float* x,
             int64_t n, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  Projection projection(mostSteps, residual, scratch);
  const auto vector = [&](int64_t i) { return basis + 2 * n * i; };
  int64_t steps = 0;
  for (double length = residual; steps < mostSteps && residual > goal; ++steps) {
    float* next = vector(steps + 1);
    scale(1 / length, vector(steps), n);
    matrix(vector(steps), next);
    for (int64_t i = 0; i <= steps; ++i) {
      const Complex64 share = projection.column(steps)[i] = vectors::splitDot(vector(i), next, n);
      vectors::splitAdd(-share, vector(i), next, n);
    }
    length = norm(next, n);
    residual = projection.add(steps, static_cast<float>(length));
  }
  const Complex64* weights = projection.solve(steps);
  for (int64_t i = 0; i < steps; ++i) vectors::splitAdd(weights[i], vector(i), x, n);
  return residual;
}

}  // namespace

double gmres(const LinearMap& matrix, const float* b, float* x, int64_t n, double tolerance, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  const int64_t mostSteps = std::clamp<int64_t>(kBasisBytes / (n * sizeof(Complex64)), kLeastSteps, kMostSteps);
  float* basis = scratch.take<float>((mostSteps + 1) * 2 * n);
  const double size = norm(b, n), goal = tolerance * size;
  double before = HUGE_VAL;
  for (int cycles = 0;; ++cycles) {
    matrix(x, basis);
    vectors::combine(1, b, -1, basis, basis, 2 * n);
    const double residual = norm(basis, n);
    if (residual == 0) return 0;
    if (residual <= goal || !(residual < kStalled * before) || cycles == kMostCycles) return residual / size;
    before = residual;
    // Where the true residual will be checked, aim a little lower, so that rounding seldom costs another cycle.
    const bool trusted = tolerance >= kTrustedResidual;
    const double estimate = cycle(matrix, basis, mostSteps, residual, trusted ? goal : goal / 2, x, n, scratch);
    if (trusted && estimate <= goal) return estimate / size;
  }
}

}  // namespace mdsdf::kernels
