// The field of a point source in two dimensions.
#pragma once

#include <vector>

#include "core/index.hpp"
#include "core/type.hpp"

namespace mdsdf::fwi {

/// The Hankel function of the first kind, J + jY.
Complex128 hankel(int order, double x);

/// (j/4) H0(phase), from cubics through the exact values and slopes: right to single precision, at a small part of the
/// Bessel functions' cost.
class Green {
 public:
  /// Greater phases are right too, but slow.
  explicit Green(double greatestPhase);

  Complex64 operator()(double phase) const {
    const double place = (phase - kLeastPhase) * kPiecesPerRadian;
    if (!(place >= 0 && place < end_)) return Complex64(exact(phase));
    const auto piece = static_cast<int64_t>(place);
    const auto t = static_cast<float>(place - piece);
    const std::array<Complex64, 4>& cubic = cubics_[piece];
    return cubic[0] + t * (cubic[1] + t * (cubic[2] + t * cubic[3]));
  }

 private:
  // Nearer to the source, the logarithm bends too sharply for a cubic.
  static constexpr double kLeastPhase = 0.5, kPiecesPerRadian = 32;
  static Complex128 exact(double phase) { return Complex128(0, 0.25) * hankel(0, phase); }

  std::vector<std::array<Complex64, 4>> cubics_;
  double end_;
};

}  // namespace mdsdf::fwi
