#include "core/array.hpp"

#include <cmath>

namespace mdsdf {

Complex128 valueAt(const View& view, const Index& at) {
  const Complex128 stored =
      visitType(view.type, [&]<typename T>(T) { return static_cast<Complex128>(*view.row<const T>(at)); });
  return view.type.isFixed() ? std::ldexp(stored.real(), -view.type.fractionBits) : stored;
}

Type leastTypeFor(const View& view) {
  bool complex = false, whole = true;
  double least = 0, greatest = 0;
  forEachIndex({{}, view.shape}, [&](const Index& at) {
    const Complex128 value = valueAt(view, at);
    complex |= value.imag() != 0;
    whole &= value.real() == std::floor(value.real());
    least = std::min(least, value.real());
    greatest = std::max(greatest, value.real());
  });
  const auto fits = [&]<typename T>(T) {
    return whole && least >= std::numeric_limits<T>::min() && greatest <= std::numeric_limits<T>::max();
  };
  if (complex) return kComplex64;
  if (fits(std::uint8_t{})) return kUInt8;
  if (fits(std::int8_t{})) return kInt8;
  if (fits(std::int16_t{})) return kInt16;
  return fits(std::int32_t{}) ? kInt32 : kFloat32;
}

}  // namespace mdsdf
