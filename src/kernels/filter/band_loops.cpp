#include "kernels/filter/band_loops.hpp"

#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/band_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

template <typename T>
bool multiply(const T* const* from, T* const* to, std::span<const BandGroup> groups, const T* weights) {
  constexpr int kRuns = BandLoops<T>::kRuns;
  const T* runs[kRuns];
  MDSDF_UNROLL
  for (int run = 0; run < kRuns; ++run) runs[run] = from[run];
  Vector<T> total = splat<T>(0);
  int64_t done = 0;
  for (const auto [first, span, outputs] : groups) {
    Vector<T> sums[kRuns];
    MDSDF_UNROLL
    for (auto& sum : sums) sum = splat<T>(0);
    for (int64_t k = first; k < first + span; ++k, weights += kLanes<T>) {
      const Vector<T> weight = load(weights);
      MDSDF_UNROLL
      for (int run = 0; run < kRuns; ++run) sums[run] = hn::MulAdd(splat(runs[run][k]), weight, sums[run]);
    }
    MDSDF_UNROLL
    for (int run = 0; run < kRuns; ++run) {
      storeUpTo(sums[run], to[run] + done, outputs);
      total += sums[run];
    }
    done += outputs;
  }
  return hn::AllTrue(kTag<T>, hn::IsFinite(total));
}

template <typename T>
T dot(const T* a, const T* b, int64_t count) {
  constexpr int kChains = 4;
  Vector<T> sums[kChains];
  MDSDF_UNROLL
  for (auto& sum : sums) sum = splat<T>(0);
  int64_t at = 0;
  for (; at + kChains * kLanes<T> <= count; at += kChains * kLanes<T>) {
    MDSDF_UNROLL
    for (int i = 0; i < kChains; ++i)
      sums[i] = hn::MulAdd(load(a + at + i * kLanes<T>), load(b + at + i * kLanes<T>), sums[i]);
  }
  Vector<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; at < count; at += kLanes<T>)
    sum += hn::IfThenElseZero(hn::FirstN(kTag<T>, count - at), load(a + at) * load(b + at));
  return hn::GetLane(hn::SumOfLanes(kTag<T>, sum));
}

template <typename T>
constexpr BandLoops<T> kLoops{kLanes<T>, multiply<T>, dot<T>};

std::tuple<BandLoops<float>, BandLoops<double>> allBandLoops() { return {kLoops<float>, kLoops<double>}; }

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(allBandLoops);

template <typename T>
BandLoops<T> bandLoops() {
  return std::get<BandLoops<T>>(HWY_DYNAMIC_DISPATCH(allBandLoops)());
}
template BandLoops<float> bandLoops();
template BandLoops<double> bandLoops();

}  // namespace mdsdf::kernels
#endif
