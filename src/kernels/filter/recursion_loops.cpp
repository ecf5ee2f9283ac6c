#include <span>

#include "kernels/filter/recursion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter/recursion_loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

constexpr int kSide = kLanes<double>, kBlock = 2 * kSide;

// Only the newest output's product waits for the step before.
void plain(const Recursion::Plain& plan, const double* x, double* y, int64_t count) {
  constexpr int kNear = Recursion::kNear;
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

// Holds the responses where the loop's stores cannot alias them.
struct Earlier {
  explicit Earlier(const Recursion::Responses& responses)
      : lags(responses.lags), blocks(reinterpret_cast<const double*>(responses.blocks.data())) {}

  HWY_INLINE void add(const double* values, Vector<double>& low, Vector<double>& high) const {
    const double* block = blocks;
    for (const int64_t lag : lags) {
      const Vector<double> value = splat(values[-lag]);
      low = hn::MulAdd(value, load(block), low);
      high = hn::MulAdd(value, load(block + kSide), high);
      block += kBlock;
    }
  }

  std::span<const int64_t> lags;
  const double* blocks;
};

bool blocks(const Recursion::Blocks& plan, const double* x, double* y, int64_t count) {
  // The second half of the impulse response, delayed by 0, 1, 2... tokens; from kSide on, these are also first halves.
  Vector<double> delayed[kBlock];
  MDSDF_UNROLL
  for (int k = 0; k < kBlock; ++k) delayed[k] = load(plan.impulse.data() + kBlock + kSide - k);
  const Earlier inputs(plan.toInputs), outputs(plan.toOutputs);
  Vector<double> total = splat(0.0);
  for (int64_t n = 0; n < count; n += kBlock) {
    Vector<double> low = splat(0.0), high = low, own = low;
    inputs.add(x + n, low, high);
    MDSDF_UNROLL
    for (int k = 0; k < kSide; ++k) {
      low = hn::MulAdd(splat(x[n + k]), delayed[kSide + k], low);
      high = hn::MulAdd(splat(x[n + k]), delayed[k], high);
      own = hn::MulAdd(splat(x[n + kSide + k]), delayed[kSide + k], own);
    }
    high += own;
    outputs.add(y + n, low, high);
    store(low, y + n);
    store(high, y + n + kSide);
    total += high;
  }
  return hn::AllTrue(kTag<double>, hn::IsFinite(total));
}

Recursion::Loops targetRecursionLoops() { return {kBlock, plain, blocks}; }

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(targetRecursionLoops);

Recursion::Loops recursionLoops() { return HWY_DYNAMIC_DISPATCH(targetRecursionLoops)(); }

}  // namespace mdsdf::kernels
#endif
