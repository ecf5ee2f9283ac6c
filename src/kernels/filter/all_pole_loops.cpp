#include "kernels/filter/all_pole.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/all_pole_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

constexpr int kSide = kLanes<double>, kBlock = 2 * kSide;

// Only the newest output's product waits for the step before.
void plain(const AllPole::Plain& plan, const double* x, double* y, int64_t count) {
  constexpr int kNear = AllPole::kNear;
  const hn::CappedTag<double, 1> one;
  hn::Vec<decltype(one)> weights[kNear], latest[kNear];
  MDSDF_UNROLL
  for (int k = 0; k < kNear; ++k) {
    weights[k] = hn::Set(one, plan.near[k]);
    latest[k] = hn::LoadU(one, y - 1 - k);
  }
  for (int64_t n = 0; n < count; ++n) {
    auto sum = hn::LoadU(one, x + n);
    for (const auto [lag, weight] : plan.far) sum = hn::MulAdd(hn::LoadU(one, y + n - lag), hn::Set(one, weight), sum);
    MDSDF_UNROLL
    for (int k = kNear - 1; k >= 0; --k) {
      sum = hn::MulAdd(latest[k], weights[k], sum);
      latest[k] = k > 0 ? latest[k - 1] : sum;
    }
    hn::StoreU(sum, one, y + n);
  }
}

bool blocks(const AllPole::Blocks& plan, const double* x, double* y, int64_t count) {
  Vector<double> delayed[kBlock];  // the impulse response, from lane 0 or from kSide, delayed by each lane
  MDSDF_UNROLL
  for (int k = 0; k < kBlock; ++k) delayed[k] = load(plan.impulse.data() + kBlock + kSide - k);
  const auto* const responses = reinterpret_cast<const double*>(plan.responses.data());
  const int64_t* const lags = plan.lags.data();
  const int64_t lagCount = std::ssize(plan.lags);
  Vector<double> total = splat(0.0);
  for (int64_t n = 0; n < count; n += kBlock) {
    Vector<double> low = splat(0.0), high = low, own = low;
    MDSDF_UNROLL
    for (int k = 0; k < kSide; ++k) {
      low = hn::MulAdd(splat(x[n + k]), delayed[kSide + k], low);
      high = hn::MulAdd(splat(x[n + k]), delayed[k], high);
      own = hn::MulAdd(splat(x[n + kSide + k]), delayed[kSide + k], own);
    }
    high += own;
    for (int64_t i = 0; i < lagCount; ++i) {
      const Vector<double> earlier = splat(y[n - lags[i]]);
      low = hn::MulAdd(earlier, load(responses + i * kBlock), low);
      high = hn::MulAdd(earlier, load(responses + i * kBlock + kSide), high);
    }
    store(low, y + n);
    store(high, y + n + kSide);
    total += high;
  }
  return hn::AllTrue(kTag<double>, hn::IsFinite(total));
}

AllPole::Loops targetAllPoleLoops() { return {kBlock, plain, blocks}; }

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(targetAllPoleLoops);

AllPole::Loops allPoleLoops() { return HWY_DYNAMIC_DISPATCH(targetAllPoleLoops)(); }

}  // namespace mdsdf::kernels
#endif
