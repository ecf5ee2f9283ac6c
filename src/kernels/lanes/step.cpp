#include "kernels/lanes/step.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lanes/step.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes/primitives-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::lanes::HWY_NAMESPACE {

// At most a cache line. Emulated vectors gain nothing over one lane.
template <typename T>
using Tag = hn::CappedTag<T, HWY_TARGET == HWY_EMU128 ? 1 : 64 / sizeof(T)>;

template <typename T>
struct Source {
  Source(const Operand& operand, std::byte* const* bases)
      : data(reinterpret_cast<T*>(bases[operand.base] + operand.offset)), mask(operand.mask) {}
  T* at(int64_t lane) const { return data + (lane & mask); }

  T* data;
  int64_t mask;
};

template <class F>
void runFunction(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<typename F::Widest> d;
  // Operands past the arity repeat the first, and their loads vanish.
  const auto operand = [&](int i) { return Source<typename F::In>(step.in[i < F::kArity ? i : 0], bases); };
  const auto a = operand(0), b = operand(1), c = operand(2), e = operand(3);
  auto* out = Source<typename F::Out>(step.out, bases).data;
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto result = F::apply(F::load(d, a.at(i)), F::load(d, b.at(i)), F::load(d, c.at(i)), F::load(d, e.at(i)));
    hn::StoreU(result, hn::Rebind<typename F::Out, decltype(d)>(), out + i);
  }
}

template <typename T>
void runComplex(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  const Source<T> re(step.in[0], bases), im(step.in[1], bases), out(step.out, bases);
  for (int64_t i = 0; i < count; i += hn::Lanes(d))
    hn::StoreInterleaved2(hn::LoadU(d, re.at(i)), hn::LoadU(d, im.at(i)), d, out.data + 2 * i);
}

template <typename T>
void runCheck(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  const Source<T> flags(step.in[0], bases);
  auto any = hn::Zero(d);
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) any = hn::Or(any, hn::LoadU(d, flags.at(i)));
  if (hn::AllTrue(d, hn::Eq(any, hn::Zero(d)))) return;
  Status& status = *Source<Status>(step.out, bases).data;
  for (int64_t i = status.first; i < status.last && status.fault < 0; ++i)
    if (*flags.at(i) != 0) status = {status.first, status.last, step.fault, i};
}

struct StepMaker {
  using Result = StepKernel;
  template <class F>
  static Result make() {
    return runFunction<F>;
  }
  template <typename T>
  static Result makeComplex() {
    return runComplex<T>;
  }
  template <typename T>
  static Result makeCheck() {
    return runCheck<T>;
  }
};

StepKernel findKernel(const Operation& operation) { return makeFor<StepMaker>(operation); }

void writeRamp(double* lanes, double first, double step, int64_t count) {
  const Tag<double> d;
  const auto stride = hn::Set(d, step * static_cast<double>(hn::Lanes(d)));
  auto values = hn::MulAdd(hn::Iota(d, 0), hn::Set(d, step), hn::Set(d, first));
  count = roundUp(count, kLaneGroup);
  for (int64_t i = 0; i < count; i += hn::Lanes(d), values = hn::Add(values, stride)) hn::StoreU(values, d, lanes + i);
}

}  // namespace mdsdf::kernels::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels::lanes {

HWY_EXPORT(findKernel);
HWY_EXPORT(writeRamp);

StepKernel kernelFor(const Operation& operation) { return HWY_DYNAMIC_DISPATCH(findKernel)(operation); }

void fillRamp(double* lanes, double first, double step, int64_t count) {
  HWY_DYNAMIC_DISPATCH(writeRamp)(lanes, first, step, count);
}

}  // namespace mdsdf::kernels::lanes
#endif
