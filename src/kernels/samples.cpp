#include "kernels/samples.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls `step(tag, i)` for whole vectors of T, and then for single lanes.
template <typename T, typename Step>
HWY_INLINE void forEachVector(int64_t count, Step step) {
  const hn::ScalableTag<T> whole;
  const int64_t lanes = hn::Lanes(whole);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) step(whole, i);
  for (; i < count; ++i) step(hn::CappedTag<T, 1>(), i);
}

// Stores `map(tag, pointer)` for each vector of `from`. Vectors have as many lanes as those of Lane.
template <typename Lane, typename From, typename To, typename Map>
void mapRows(const View& from, const View& to, Map map) {
  forEachRow(to.shape, [&](const Index& at) HWY_ATTR {
    const From* in = from.at<const From>(at);
    To* out = to.at<To>(at);
    forEachVector<Lane>(to.shape[Col], [=](auto d, int64_t i) HWY_ATTR {
      hn::StoreU(map(d, in + i), hn::Rebind<To, decltype(d)>(), out + i);
    });
  });
}

template <typename D, typename T>
HWY_INLINE auto loadAs(D d, const T* from) {
  const auto loaded = hn::LoadU(hn::Rebind<T, D>(), from);
  if constexpr (std::is_same_v<T, hn::TFromD<D>>)
    return loaded;
  else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<hn::TFromD<D>>)
    return hn::ConvertTo(d, loadAs(hn::Rebind<int32_t, D>(), from));
  else
    return hn::PromoteTo(d, loaded);
}

template <typename T>
void swapWords(T* words, int64_t count) {
  forEachVector<T>(count, [=](auto d, int64_t i) HWY_ATTR {
    auto v = hn::LoadU(d, words + i);
    // Swap neighbouring bytes, then pairs, then fours.
    for (int bits = 8; bits < 8 * sizeof(T); bits *= 2) {
      const auto low = hn::Set(d, static_cast<T>(~uint64_t{0} / ((uint64_t{1} << bits) + 1)));
      v = hn::Or(hn::ShiftLeftSame(hn::And(v, low), bits), hn::And(hn::ShiftRightSame(v, bits), low));
    }
    hn::StoreU(v, d, words + i);
  });
}

void swapBytesIn(std::byte* data, int64_t wordBytes, int64_t count) {
  if (wordBytes == 2) swapWords(reinterpret_cast<uint16_t*>(data), count);
  if (wordBytes == 4) swapWords(reinterpret_cast<uint32_t*>(data), count);
  if (wordBytes == 8) swapWords(reinterpret_cast<uint64_t*>(data), count);
}

void widenBoolRows(const View& from, const View& to) {
  mapRows<uint8_t, uint8_t, uint8_t>(
      from, to, [](auto d, auto* in) HWY_ATTR { return hn::Min(hn::LoadU(d, in), hn::Set(d, 1)); });
}

// Highway's own conversion takes infinities and NaN for large numbers on targets that lack the instruction.
void widenHalfRows(const View& from, const View& to) {
  mapRows<float, uint16_t, float>(from, to, [](auto d, auto* in) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> di;
    const auto half = loadAs(di, in), magnitude = hn::And(half, hn::Set(di, 0x7FFF));
    const auto shifted = hn::ShiftLeft<13>(magnitude);
    const auto normal = hn::Add(shifted, hn::Set(di, (127 - 15) << 23)),
               special = hn::Or(shifted, hn::Set(di, 0xFF << 23));
    const auto tiny = hn::BitCast(di, hn::Mul(hn::ConvertTo(d, magnitude), hn::Set(d, 0x1p-24F)));
    const auto bits = hn::IfThenElse(hn::Lt(magnitude, hn::Set(di, 0x400)), tiny,
                                     hn::IfThenElse(hn::Lt(magnitude, hn::Set(di, 0x7C00)), normal, special));
    return hn::BitCast(d, hn::Or(bits, hn::ShiftLeft<16>(hn::Xor(half, magnitude))));
  });
}

void widenWordRows(const View& from, const View& to) {
  mapRows<int32_t, uint16_t, int32_t>(from, to, [](auto d, auto* in) HWY_ATTR { return loadAs(d, in); });
}

template <typename From, typename To>
void divideAs(const View& from, To divisor, const View& to) {
  mapRows<To, From, To>(from, to,
                        [=](auto d, auto* in) HWY_ATTR { return hn::Div(loadAs(d, in), hn::Set(d, divisor)); });
}

void divideRows(const View& from, double divisor, const View& to) {
  switch (from.type.scalar) {
    case Scalar::UInt8: return divideAs<uint8_t, float>(from, divisor, to);
    case Scalar::Int16: return divideAs<int16_t, float>(from, divisor, to);
    case Scalar::Int32: return divideAs<int32_t, float>(from, divisor, to);
    case Scalar::Float32: return divideAs<float, float>(from, divisor, to);
    default: return divideAs<double, double>(from, divisor, to);
  }
}

// As differences from green, so that a gray pixel keeps its value exactly.
template <typename T>
void lumaAs(const View& rgb, const View& to) {
  const int64_t plane = rgb.stride[Plane] / static_cast<int64_t>(sizeof(T));
  mapRows<T, T, T>(rgb, to, [=](auto d, auto* in) HWY_ATTR {
    const auto green = hn::LoadU(d, in + plane);
    const auto red = hn::Mul(hn::Sub(hn::LoadU(d, in), green), hn::Set(d, static_cast<T>(0.299)));
    const auto blue = hn::Mul(hn::Sub(hn::LoadU(d, in + 2 * plane), green), hn::Set(d, static_cast<T>(0.114)));
    return hn::Add(green, hn::Add(red, blue));
  });
}

void lumaRows(const View& rgb, const View& to) { (to.type.isDouble() ? lumaAs<double> : lumaAs<float>)(rgb, to); }

template <typename T, typename To>
void quantiseAs(const View& from, double low, double high, int top, const View& to) {
  const T origin = static_cast<T>(low), scale = static_cast<T>(high == low ? 0 : top / (high - low));
  mapRows<T, T, To>(from, to, [=](auto d, auto* in) HWY_ATTR {
    const auto level =
        hn::Add(hn::Mul(hn::Sub(hn::LoadU(d, in), hn::Set(d, origin)), hn::Set(d, scale)), hn::Set(d, 0.5));
    const auto clipped = hn::IfThenElseZero(hn::Gt(level, hn::Zero(d)), hn::Min(level, hn::Set(d, top)));
    const hn::Rebind<int32_t, decltype(d)> whole;
    if constexpr (std::is_same_v<T, float>)
      return hn::DemoteTo(hn::Rebind<To, decltype(d)>(), hn::ConvertTo(whole, clipped));
    else
      return hn::DemoteTo(hn::Rebind<To, decltype(d)>(), hn::DemoteTo(whole, clipped));
  });
}

void quantiseRows(const View& from, double low, double high, int top, const View& to) {
  if (to.type == kUInt8)
    (from.type.isDouble() ? quantiseAs<double, uint8_t> : quantiseAs<float, uint8_t>)(from, low, high, top, to);
  else
    (from.type.isDouble() ? quantiseAs<double, uint16_t> : quantiseAs<float, uint16_t>)(from, low, high, top, to);
}

template <typename T, typename To>
bool toFullScaleAs(const View& from, int bits, const View& to) {
  const auto scale = static_cast<T>(int64_t{1} << (bits - 1));
  bool fits = true;
  mapRows<T, T, To>(from, to, [=, &fits](auto d, auto* in) HWY_ATTR {
    const auto token = hn::LoadU(d, in);
    const auto within = hn::Le(hn::Abs(token), hn::Set(d, 1));
    fits &= hn::AllTrue(d, within);
    const auto level = hn::IfThenElseZero(hn::Eq(token, token), hn::Mul(token, hn::Set(d, scale)));
    const auto rounded = hn::Round(hn::Min(hn::Max(level, hn::Set(d, -scale)), hn::Set(d, scale - 1)));
    const hn::Rebind<int32_t, decltype(d)> whole;
    if constexpr (std::is_same_v<T, double>)
      return hn::ShiftLeftSame(hn::DemoteTo(whole, rounded), 32 - bits);
    else if constexpr (std::is_same_v<To, int32_t>)
      return hn::ShiftLeftSame(hn::ConvertTo(whole, rounded), 32 - bits);
    else
      return hn::DemoteTo(hn::Rebind<To, decltype(d)>(), hn::ConvertTo(whole, rounded));
  });
  return fits;
}

bool toFullScaleRow(const View& from, int bits, const View& to) {
  if (from.type.isDouble()) return toFullScaleAs<double, int32_t>(from, bits, to);
  return (to.type == kInt16 ? toFullScaleAs<float, int16_t> : toFullScaleAs<float, int32_t>)(from, bits, to);
}

template <typename T>
void findRangeAs(const View& view, double& least, double& greatest) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d), cols = view.shape[Col];
  const auto infinity = hn::Set(d, std::numeric_limits<T>::infinity());
  auto low = infinity, high = hn::Neg(infinity);
  forEachRow(view.shape, [&](const Index& at) HWY_ATTR {
    for (int64_t i = 0; i < cols; i += lanes) {
      const auto v = hn::LoadU(d, view.at<const T>(at) + i);
      const auto counts = hn::And(hn::FirstN(d, std::min(lanes, cols - i)), hn::Lt(hn::Abs(v), infinity));
      low = hn::Min(low, hn::IfThenElse(counts, v, low));
      high = hn::Max(high, hn::IfThenElse(counts, v, high));
    }
  });
  least = hn::GetLane(hn::MinOfLanes(d, low));
  greatest = hn::GetLane(hn::MaxOfLanes(d, high));
}

void findRange(const View& view, double& least, double& greatest) {
  (view.type.isDouble() ? findRangeAs<double> : findRangeAs<float>)(view, least, greatest);
}

void subtractRow(const uint8_t* a, const uint8_t* b, uint8_t* to, int64_t count) {
  forEachVector<uint8_t>(count, [=](auto d, int64_t i) HWY_ATTR {
    hn::StoreU(hn::Sub(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, to + i);
  });
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {
HWY_EXPORT(swapBytesIn);
HWY_EXPORT(widenBoolRows);
HWY_EXPORT(widenHalfRows);
HWY_EXPORT(widenWordRows);
HWY_EXPORT(divideRows);
HWY_EXPORT(lumaRows);
HWY_EXPORT(quantiseRows);
HWY_EXPORT(toFullScaleRow);
HWY_EXPORT(findRange);
HWY_EXPORT(subtractRow);

void swapBytes(std::byte* data, int64_t wordBytes, int64_t count) {
  HWY_DYNAMIC_DISPATCH(swapBytesIn)(data, wordBytes, count);
}
void widenBools(const View& from, const View& to) { HWY_DYNAMIC_DISPATCH(widenBoolRows)(from, to); }
void widenHalves(const View& from, const View& to) { HWY_DYNAMIC_DISPATCH(widenHalfRows)(from, to); }
void widenWords(const View& from, const View& to) { HWY_DYNAMIC_DISPATCH(widenWordRows)(from, to); }
void divideSamples(const View& from, double divisor, const View& to) {
  HWY_DYNAMIC_DISPATCH(divideRows)(from, divisor, to);
}
void luma(const View& rgb, const View& to) { HWY_DYNAMIC_DISPATCH(lumaRows)(rgb, to); }

void quantise(const View& from, double low, double high, int top, const View& to) {
  HWY_DYNAMIC_DISPATCH(quantiseRows)(from, low, high, top, to);
}

bool toFullScale(const View& from, int bits, const View& to) {
  return HWY_DYNAMIC_DISPATCH(toFullScaleRow)(from, bits, to);
}

std::pair<double, double> finiteRange(const View& view) {
  std::pair<double, double> range;
  HWY_DYNAMIC_DISPATCH(findRange)(view, range.first, range.second);
  return range;
}

void subtractBytes(const std::byte* a, const std::byte* b, std::byte* to, int64_t count) {
  HWY_DYNAMIC_DISPATCH(subtractRow)
  (reinterpret_cast<const uint8_t*>(a), reinterpret_cast<const uint8_t*>(b), reinterpret_cast<uint8_t*>(to), count);
}

}  // namespace mdsdf::kernels
#endif
