#include "kernels/rank.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "kernels/copy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rank.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef MDSDF_KERNELS_RANK_ONCE
#define MDSDF_KERNELS_RANK_ONCE
namespace mdsdf::kernels {
namespace {

/// Calls `exchange(low, high)` for each step of Batcher's odd-even merge sort.
template <typename Visit>
constexpr void forEachExchange(int size, Visit&& exchange) {
  for (int sorted = 1; sorted < size; sorted *= 2)
    for (int gap = sorted; gap > 0; gap /= 2)
      for (int start = gap % sorted; start + gap < size; start += 2 * gap)
        for (int low = start; low < std::min(start + gap, size - gap); ++low)
          if (low / (2 * sorted) == (low + gap) / (2 * sorted)) exchange(low, low + gap);
}

template <int kSize>
constexpr auto sortingNetwork() {
  constexpr int kSteps = [] {
    int steps = 0;
    forEachExchange(kSize, [&](int, int) { ++steps; });
    return steps;
  }();
  std::array<std::array<int, 2>, kSteps> network{};
  int step = 0;
  forEachExchange(kSize, [&](int low, int high) { network[step++] = {low, high}; });
  return network;
}

struct Wanted {
  std::span<const Selection::Exchange> network;
  int64_t first, count;
  std::byte* results;
  int64_t pitch;
};

}  // namespace
}  // namespace mdsdf::kernels
#endif

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// Marks with all ones, itself a NaN, the lanes of `marks` where `tokens` is NaN.
template <class D>
HWY_INLINE hn::Vec<D> markNaN(D d, hn::Vec<D> marks, hn::Vec<D> tokens) {
  if constexpr (std::is_floating_point_v<hn::TFromD<D>>)
    return hn::IfThenElse(hn::Eq(tokens, tokens), marks, hn::NaN(d));
  return marks;
}

template <class V>
HWY_INLINE void order(V& low, V& high) {
  high = hn::Max(std::exchange(low, hn::Min(low, high)), high);
}

/// Sorts, in effect: the compiler drops the steps that the middle does not need.
template <class V, size_t kSize>
HWY_INLINE V middleOf(V (&v)[kSize]) {
  static constexpr auto kNetwork = sortingNetwork<kSize>();
#pragma GCC unroll 256
  for (size_t step = 0; step < kNetwork.size(); ++step) order(v[kNetwork[step][0]], v[kNetwork[step][1]]);
  return v[kSize / 2];
}

/// Paeth's way with nine takes fewer steps than Batcher's.
template <class V>
HWY_INLINE V middleOf(V (&v)[9]) {
#pragma GCC unroll 3
  for (int k = 0; k < 9; k += 3) {
    order(v[k], v[k + 1]);
    order(v[k + 1], v[k + 2]);
    order(v[k], v[k + 1]);
  }
  V middles[] = {v[1], v[4], v[7]};
  V candidates[] = {hn::Max(hn::Max(v[0], v[3]), v[6]), middleOf(middles), hn::Min(hn::Min(v[2], v[5]), v[8])};
  return middleOf(candidates);
}

/// The commonest medians stay in registers.
template <int kSize, typename T>
void medianInRegisters(const Runs& runs, T* medians) {
  const hn::ScalableTag<T> d;
  std::array<const T*, kSize> starts;
  for (int i = 0; i < kSize; ++i) starts[i] = reinterpret_cast<const T*>(runs.starts[i]);
  // Sums keep a NaN, and use other units of the core than comparisons do.
  hn::Vec<decltype(d)> sums[] = {hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (int64_t i = 0, count = runs.count; i < count; i += hn::Lanes(d)) {
    hn::Vec<decltype(d)> v[kSize];
#pragma GCC unroll 32
    for (int k = 0; k < kSize; ++k) {
      v[k] = hn::LoadU(d, starts[k] + i);
      sums[k % 3] = hn::Add(sums[k % 3], v[k]);
    }
    hn::StoreU(middleOf(v), d, medians + i);
  }
  const auto total = hn::Add(hn::Add(sums[0], sums[1]), sums[2]);
  if (std::is_integral_v<T> || hn::AllTrue(d, hn::Eq(total, total))) return;
  for (int64_t i = 0, count = runs.count; i < count; i += hn::Lanes(d)) {
    auto marks = hn::Zero(d);
#pragma GCC unroll 32
    for (const T* start : starts) marks = markNaN(d, marks, hn::LoadU(d, start + i));
    hn::StoreU(hn::Or(hn::LoadU(d, medians + i), marks), d, medians + i);
  }
}

template <typename T>
void selectInMemory(const Runs& runs, const Wanted wanted, Scratch& scratch) {
  constexpr int64_t kVectors = 4;
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d), width = kVectors * lanes, size = std::ssize(runs.starts);
  T* work = scratch.take<T>((size + 1) * width);
  T* marks = work + size * width;
  for (int64_t start = 0; start < runs.count; start += width) {
    const int64_t used = std::min(width, runs.count - start);
    for (int64_t i = 0; i < used; i += lanes) {
      auto mark = hn::Zero(d);
      for (int64_t k = 0; k < size; ++k) {
        const auto tokens = hn::LoadU(d, reinterpret_cast<const T*>(runs.starts[k]) + start + i);
        mark = markNaN(d, mark, tokens);
        hn::Store(tokens, d, work + k * width + i);
      }
      hn::Store(mark, d, marks + i);
    }
    for (const Selection::Exchange exchange : wanted.network) {
      T *low = work + exchange.low * width, *high = work + exchange.high * width;
#pragma GCC unroll 4
      for (int64_t i = 0; i < width; i += lanes) {
        if (i >= used) break;
        const auto a = hn::Load(d, low + i), b = hn::Load(d, high + i);
        hn::Store(hn::Min(a, b), d, low + i);
        hn::Store(hn::Max(a, b), d, high + i);
      }
    }
    for (int64_t k = 0; k < wanted.count; ++k)
      for (int64_t i = 0; i < used; i += lanes)
        hn::StoreU(hn::Or(hn::Load(d, work + (wanted.first + k) * width + i), hn::Load(d, marks + i)), d,
                   reinterpret_cast<T*>(wanted.results + k * wanted.pitch) + start + i);
  }
}

}  // namespace

void selectByNetwork(const Runs& runs, const Wanted& wanted, Scratch& scratch) {
  visitPart(runs.type, [&]<typename T>(T) HWY_ATTR {
    if constexpr (!HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR &&
                  (std::is_same_v<T, uint8_t> || std::is_same_v<T, float>)) {
      const int64_t size = std::ssize(runs.starts);
      const bool isMedian = wanted.count == 1 && wanted.first == size / 2;
      auto* medians = reinterpret_cast<T*>(wanted.results);
      if (isMedian && size == 9) return medianInRegisters<9>(runs, medians);
      if (isMedian && size == 25) return medianInRegisters<25>(runs, medians);
    }
    selectInMemory<T>(runs, wanted, scratch);
  });
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {
namespace {

/// Copies to `kept` the tokens of a large block that lie near `rank`, judging by a sample, as Floyd and Rivest do.
/// Returns how many tokens lie below them, and their count.
template <typename T>
std::pair<int64_t, int64_t> keepNear(const View& block, int64_t rank, T* kept) {
  constexpr int64_t kSamples = 4096, kMargin = 128;
  const Shape& shape = block.shape;
  const int64_t size = volume(shape), place = rank / (size / kSamples);
  for (int64_t i = 0; i < kSamples; ++i) {
    // A stride near the golden ratio of the size keeps the sample from following a pattern in the block.
    const auto token = static_cast<int64_t>(std::fmod(i * 0.6180339887498949, 1.0) * size);
    const int64_t row = token / shape[Col], plane = row / shape[Row];
    kept[i] = *block.at<T>({row % shape[Row], token % shape[Col], plane % shape[Plane], plane / shape[Plane]});
  }
  const auto sampleAt = [&](int64_t i) {
    T* chosen = kept + std::clamp<int64_t>(i, 0, kSamples - 1);
    std::nth_element(kept, chosen, kept + kSamples);
    return *chosen;
  };
  const T low = sampleAt(place - kMargin), high = sampleAt(place + kMargin);
  int64_t below = 0, count = 0;
  forEachRow(shape, [&](const Index& at) {
    const T* row = block.at<T>(at);
    int64_t rowBelow = 0, next = count;
    for (const T token : std::span(row, shape[Col])) {
      kept[next] = token;
      rowBelow += token < low;
      next += (token <= high) - (token < low);
    }
    below += rowBelow;
    count = next;
  });
  return {below, count};
}

}  // namespace

HWY_EXPORT(selectByNetwork);

Selection::Selection(int64_t size, int64_t first, bool isPair) : first_(first), isPair_(isPair) {
  if (size > kLargestNetwork) return;
  std::vector<Exchange> sorting;
  forEachExchange(size, [&](int low, int high) { sorting.push_back({uint16_t(low), uint16_t(high)}); });
  std::vector<bool> needed(size);
  needed[first] = needed[first + (isPair ? 1 : 0)] = true;
  for (auto step = sorting.rbegin(); step != sorting.rend(); ++step) {
    if (!needed[step->low] && !needed[step->high]) continue;
    needed[step->low] = needed[step->high] = true;
    network_.push_back(*step);
  }
  std::ranges::reverse(network_);
}

void Selection::across(const Runs& runs, std::byte* results, int64_t pitch, Scratch& scratch) const {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(selectByNetwork)(runs, {network_, first_, isPair_ ? 2 : 1, results, pitch}, scratch);
}

void Selection::within(const View& block, std::byte* result, int64_t pitch, Scratch& scratch) const {
  constexpr int64_t kLarge = 1 << 16;
  const Scratch::Scope scope(scratch);
  visitPart(block.type, [&]<typename T>(T) {
    T &found = *reinterpret_cast<T*>(result), &next = *reinterpret_cast<T*>(result + (isPair_ ? pitch : 0));
    if constexpr (std::is_floating_point_v<T>) {
      extremeWithin(block, Extreme::Greatest, result);
      next = found;
      if (std::isnan(found)) return;
    }
    const int64_t size = volume(block.shape);
    T* tokens = scratch.take<T>(size);
    auto [below, count] = size >= kLarge ? keepNear(block, first_, tokens) : std::pair<int64_t, int64_t>();
    if (first_ < below || first_ + (isPair_ ? 1 : 0) >= below + count) {
      copy(block, denseView(tokens, block.type, block.shape));
      below = 0;
      count = size;
    }
    T* chosen = tokens + (first_ - below);
    std::nth_element(tokens, chosen, tokens + count);
    found = *chosen;
    if (isPair_) next = *std::min_element(chosen + 1, tokens + count);
  });
}

}  // namespace mdsdf::kernels
#endif
