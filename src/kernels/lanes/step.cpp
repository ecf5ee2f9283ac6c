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
T* startOf(const Operand& operand, std::byte* const* bases) {
  return reinterpret_cast<T*>(bases[operand.base] + operand.offset);
}

// Steps through an operand, a vector at a time.
template <typename T, class D>
class Cursor {
 public:
  Cursor(const Operand& operand, std::byte* const* bases)
      : data_(startOf<T>(operand, bases)), step_(static_cast<int64_t>(hn::Lanes(D())) & operand.mask) {}
  T* next() { return std::exchange(data_, data_ + step_); }

 private:
  T* data_;
  int64_t step_;
};

template <class F>
void runFunction(const Step& step, std::byte* const* bases, int64_t count) {
  using D = Tag<typename F::Widest>;
  const D d;
  const auto operand = [&](int i) { return Cursor<typename F::In, D>(step.in[i < F::kArity ? i : 0], bases); };
  auto a = operand(0), b = operand(1), c = operand(2), e = operand(3);
  auto* out = startOf<typename F::Out>(step.out, bases);
  for (auto* const end = out + count; out < end; out += hn::Lanes(d)) {
    const auto first = F::load(d, a.next());
    const auto load = [&](int i, auto& cursor) HWY_ATTR { return i < F::kArity ? F::load(d, cursor.next()) : first; };
    const auto result = F::apply(first, load(1, b), load(2, c), load(3, e));
    hn::StoreU(result, hn::Rebind<typename F::Out, D>(), out);
  }
}

template <typename T>
void runComplex(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  Cursor<T, Tag<T>> re(step.in[0], bases), im(step.in[1], bases);
  T* out = startOf<T>(step.out, bases);
  for (int64_t i = 0; i < count; i += hn::Lanes(d))
    hn::StoreInterleaved2(hn::LoadU(d, re.next()), hn::LoadU(d, im.next()), d, out + 2 * i);
}

template <typename T>
void runCheck(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  Cursor<T, Tag<T>> values(step.in[0], bases);
  const T least = *startOf<T>(step.in[1], bases), most = *startOf<T>(step.in[2], bases);
  // A NaN equals nothing.
  auto fits = hn::FirstN(d, hn::Lanes(d));
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values.next());
    fits = hn::And(fits, hn::Eq(value, hn::Min(hn::Max(value, hn::Set(d, least)), hn::Set(d, most))));
  }
  if (hn::AllTrue(d, fits)) return;
  Status& status = *startOf<Status>(step.out, bases);
  for (int64_t i = status.first; i < status.last && status.fault < 0; ++i)
    if (!isWithin(startOf<T>(step.in[0], bases)[i & step.in[0].mask], least, most))
      status = {status.first, status.last, step.fault, i};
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
