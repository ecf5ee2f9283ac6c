#include "kernels/histogram.hpp"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/histogram.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// Estimates each bin, then corrects it against its edges, which cost less to compute than to gather.
template <typename T, typename Lane>
void findBinsOf(const T* tokens, int64_t count, const Bins::Range range, int32_t* bins) {
  const hn::ScalableTag<Lane> d;
  const hn::Rebind<T, decltype(d)> narrow;
  const hn::Rebind<int32_t, decltype(d)> integers;
  const auto low = hn::Set(d, range.low), step = hn::Set(d, range.step());
  const auto scale = hn::Set(d, 1 / range.step()), one = hn::Set(d, 1);
  const auto least = hn::Set(d, static_cast<T>(range.low)), greatest = hn::Set(d, static_cast<T>(range.high));
  const auto last = hn::Set(d, range.count - 1), outside = hn::Set(d, range.count);
  const auto widen = [&](auto v) HWY_ATTR {
    if constexpr (std::is_same_v<T, Lane>)
      return v;
    else
      return hn::PromoteTo(d, v);
  };
  const auto edge = [&](auto bin) HWY_ATTR {
    const auto exact = hn::Add(hn::Mul(bin, step), low);
    if constexpr (std::is_same_v<T, Lane>)
      return exact;
    else
      return widen(hn::DemoteTo(narrow, exact));
  };
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto x = widen(hn::LoadU(narrow, tokens + i));
    auto bin = hn::Floor(hn::Mul(hn::Sub(x, low), scale));
    const auto next = hn::Add(bin, one);
    bin = hn::IfThenElse(hn::Lt(x, edge(bin)), hn::Sub(bin, one), hn::IfThenElse(hn::Ge(x, edge(next)), next, bin));
    const auto inside = hn::And(hn::Ge(x, least), hn::Le(x, greatest));
    bin = hn::IfThenElse(inside, hn::Min(hn::Max(bin, hn::Zero(d)), last), outside);
    if constexpr (std::is_same_v<Lane, float>)
      hn::StoreU(hn::ConvertTo(integers, bin), integers, bins + i);
    else
      hn::StoreU(hn::DemoteTo(integers, bin), integers, bins + i);
  }
}

}  // namespace

/// A token that no bin holds gets the number of bins.
void findBins(Type type, const std::byte* tokens, int64_t count, const Bins::Range& range, bool inFloat32,
              int32_t* bins) {
  if (type == kFloat64)
    findBinsOf<double, double>(reinterpret_cast<const double*>(tokens), count, range, bins);
  else if (inFloat32)
    findBinsOf<float, float>(reinterpret_cast<const float*>(tokens), count, range, bins);
  else
    findBinsOf<float, double>(reinterpret_cast<const float*>(tokens), count, range, bins);
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {
namespace {

constexpr int64_t kTallies = 4;

/// Whether float32 arithmetic gives the very same edges, as it does for most round ranges.
bool edgesFitFloat32(const Bins::Range& range) {
  const auto low = static_cast<float>(range.low), step = static_cast<float>(range.step());
  if (range.count > 1 << 16 || !std::isnormal(step) || !std::isnormal(step * range.count)) return false;
  for (int bin = 0; bin < range.count; ++bin)
    if (bin * step + low != static_cast<float>(bin * range.step() + range.low)) return false;
  return true;
}

/// Neighbours often share a bin, so they go to different tallies, `pitch` apart, and need not wait for each other.
template <typename T>
void tally(const T* bins, int64_t count, int32_t* tallies, int64_t pitch) {
  int64_t i = 0;
  for (; i + kTallies <= count; i += kTallies) {
#pragma GCC unroll 4
    for (int64_t k = 0; k < kTallies; ++k) ++(tallies + k * pitch)[bins[i + k]];
  }
  for (; i < count; ++i) ++tallies[bins[i]];
}

}  // namespace

HWY_EXPORT(findBins);

Bins::Bins(const Range& range) : range_(range), edgesFitFloat32_(edgesFitFloat32(range)) {
  std::array<double, 256> bytes{};
  std::ranges::iota(bytes, 0);
  HWY_DYNAMIC_DISPATCH(findBins)
  (kFloat64, reinterpret_cast<std::byte*>(bytes.data()), 256, range, false, binOfByte_.data());
}

void Bins::count(const View& block, int32_t* counts, Scratch& scratch) const {
  constexpr int64_t kPiece = 1024;
  const Scratch::Scope scope(scratch);
  const bool isBytes = block.type == kUInt8, isLarge = volume(block.shape) >= 16 * std::max<int64_t>(range_.count, 256);
  // A large block of bytes is tallied by value, and only the totals are binned.
  const bool byValue = isBytes && isLarge;
  const int64_t slots = byValue ? 256 : range_.count, pitch = isLarge ? slots + 1 : 0, cols = block.shape[Col];
  const int64_t room = (kTallies - 1) * pitch + slots + 1;
  int32_t *bins = scratch.take<int32_t>(kPiece), *tallies = scratch.take<int32_t>(room);
  std::fill_n(tallies, room, 0);
  forEachRow(block.shape, [&](Index at) {
    if (byValue) return tally(block.at<uint8_t>(at), cols, tallies, pitch);
    for (; at[Col] < cols; at[Col] += kPiece) {
      const int64_t count = std::min(kPiece, cols - at[Col]);
      if (isBytes)
        std::transform(block.at<uint8_t>(at), block.at<uint8_t>(at) + count, bins,
                       [&](uint8_t x) { return binOfByte_[x]; });
      else
        HWY_DYNAMIC_DISPATCH(findBins)(block.type, block.address(at), count, range_, edgesFitFloat32_, bins);
      tally(bins, count, tallies, pitch);
    }
  });
  std::fill_n(counts, range_.count, 0);
  for (int64_t k = 0; k < (isLarge ? kTallies : 1); ++k)
    for (int64_t slot = 0; slot < slots; ++slot)
      if (const int64_t bin = byValue ? binOfByte_[slot] : slot; bin < range_.count)
        counts[bin] += tallies[k * pitch + slot];
}

}  // namespace mdsdf::kernels
#endif
