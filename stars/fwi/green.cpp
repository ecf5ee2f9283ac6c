#include "fwi/green.hpp"

#include <cmath>

namespace mdsdf::fwi {

Complex128 hankel(int order, double x) { return {jn(order, x), yn(order, x)}; }

Green::Green(double greatestPhase) {
  constexpr double kMostPieces = 1 << 16;
  end_ = std::ceil(std::fmin(greatestPhase * kPiecesPerRadian, kMostPieces));
  const auto slopeAt = [](double phase) { return Complex128(0, -0.25 / kPiecesPerRadian) * hankel(1, phase); };
  Complex128 value = exact(kLeastPhase), slope = slopeAt(kLeastPhase);
  while (cubics_.size() < end_) {
    const double phase = kLeastPhase + (cubics_.size() + 1) / kPiecesPerRadian;
    const Complex128 nextValue = exact(phase), nextSlope = slopeAt(phase), rise = nextValue - value;
    cubics_.push_back({Complex64(value), Complex64(slope), Complex64(3.0 * rise - 2.0 * slope - nextSlope),
                       Complex64(slope + nextSlope - 2.0 * rise)});
    value = nextValue;
    slope = nextSlope;
  }
}

}  // namespace mdsdf::fwi
