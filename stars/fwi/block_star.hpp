// The base of stars whose firings are large, taken one at a time, and in single precision.
#pragma once

#include <functional>

#include "blocks/blocks.hpp"

namespace mdsdf::fwi {

inline constexpr const char* kFamily = "Full waveform inversion";
/// A block of the whole model.
inline constexpr Shape kModel{kAll, kAll, 1, 1};

/// The blocks of one firing, by the numbers of their ports.
class Firing {
 public:
  Firing(const Star& star, const Call& call, const Index& at)
      : at(at), scratch(call.scratch), star_(star), call_(call) {}

  View in(size_t port) const { return blockOf(call_.in[port], star_.inputs[port].rate, at - call_.firings.lo); }
  View out(size_t port) const { return blockOf(call_.out[port], star_.outputs[port].rate, at - call_.firings.lo); }

  /// An input's tokens without gaps. A complex token is two floats.
  const float* read(size_t port) const;
  /// Lets `fill` write an output's tokens without gaps.
  void write(size_t port, const std::function<void(float*)>& fill) const;

  const Index at;
  Scratch& scratch;

 private:
  const Star& star_;
  const Call& call_;
};

class BlockStar : public Star {
 public:
  /// Checks that the inputs which take the whole model agree on its size, and gives that size to such outputs.
  void deriveRates() override;
  Signature types(std::span<const Type> offered) const override;

 protected:
  /// These return the port's number.
  size_t addInput(std::string name, Type type, const Shape& rate = kUnit);
  size_t addOutput(std::string name, Type type, const Shape& rate = kUnit);

  std::unique_ptr<Kernel> eachFiring(std::function<void(const Firing&)> fire) const;

 private:
  Signature signature_;
  std::vector<size_t> modelInputs_;
};

/// `count` planes of `view`, from `first`.
inline View planesOf(const View& view, int64_t first, int64_t count = 1) {
  return view.sub(Box{{}, view.shape}.along(Plane, first, first + count));
}

/// The algorithm's rule: a quotient with a zero divisor is 0.
inline double quotient(double dividend, double divisor) { return divisor == 0 ? 0 : dividend / divisor; }

}  // namespace mdsdf::fwi
