#include "kernels/convert.hpp"

#include "core/diagnostic.hpp"
#include "kernels/quantize.hpp"

namespace mdsdf::kernels {

void convert(const View& from, const View& to, Rounding rounding, Overflow overflow) {
  forEachIndex({{}, from.shape}, [&](const Index& at) {
    const Complex128 value = valueAt(from, at);
    visitType(to.type, [&]<typename T>(T) {
      if constexpr (std::is_integral_v<T>) {
        const Counts counts(to.type);
        const int shift = to.type.fractionBits - from.type.fractionBits;
        const auto count = from.type.isFixed() ? counts.fit(rescale(*from.row<int64_t>(at), shift, rounding), overflow)
                                               : quantize(std::ldexp(value.real(), shift), counts, rounding, overflow);
        if (!count) throw RunFailure(fmt::format("overflow: {} does not fit {}", value.real(), toText(to.type)));
        *to.row<T>(at) = static_cast<T>(*count);
      } else if constexpr (std::is_floating_point_v<T>) {
        *to.row<T>(at) = static_cast<T>(value.real());
      } else {
        *to.row<T>(at) = static_cast<T>(value);
      }
    });
  });
}

}  // namespace mdsdf::kernels
