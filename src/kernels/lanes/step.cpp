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

// Steps through an operand, `kStep` lanes at a time.
template <typename T, int kStep>
class Cursor {
 public:
  Cursor(const Operand& operand, std::byte* const* bases)
      : data_(startOf<T>(operand, bases)), step_(kStep & operand.mask) {}
  T* next() { return std::exchange(data_, data_ + step_); }

 private:
  T* data_;
  int64_t step_;
};

template <class F>
void runFunction(const Step& step, std::byte* const* bases, int64_t count) {
  using D = Tag<typename F::Widest>;
  const D d;
  // Arithmetic is cheaper than stepping the cursors, so it takes two vectors where a cache line holds them.
  constexpr int kLanes = hn::MaxLanes(d),
                kStep = F::kCheap && kLanes * sizeof(typename F::Widest) == 32 ? 2 * kLanes : kLanes;
  const auto operand = [&](int i) { return Cursor<typename F::In, kStep>(step.in[i < F::kArity ? i : 0], bases); };
  auto a = operand(0), b = operand(1), c = operand(2), e = operand(3);
  auto* out = startOf<typename F::Out>(step.out, bases);
  for (auto* const end = out + count; out < end; out += kStep) {
    const std::array from{a.next(), b.next(), c.next(), e.next()};
    const auto resultAt = [&](int lane) HWY_ATTR {
      const auto first = F::load(d, from[0] + lane);
      const auto load = [&](int i) HWY_ATTR { return i < F::kArity ? F::load(d, from[i] + lane) : first; };
      return F::apply(first, load(1), load(2), load(3));
    };
    hn::StoreU(resultAt(0), hn::Rebind<typename F::Out, D>(), out);
    if constexpr (kStep > kLanes) hn::StoreU(resultAt(kLanes), hn::Rebind<typename F::Out, D>(), out + kLanes);
  }
}

// Levels in decibels. Two short loops overlap their iterations far better than one long one.
template <typename T>
void runLevels(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  Cursor<std::complex<T>, hn::MaxLanes(d)> in(step.in[0], bases);
  T* out = startOf<T>(step.out, bases);
  // As unsigned numbers, sums that are too small wrap round to beyond the infinities and NaNs.
  const hn::RebindToUnsigned<Tag<T>> du;
  const auto least = hn::BitCast(du, leastSquares<hn::Vec<Tag<T>>>());
  auto farthest = hn::Zero(du);
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto [re, im] = loadParts(d, in.next());
    const auto sum = squares(re, im);
    farthest = hn::Max(farthest, hn::Sub(hn::BitCast(du, sum), least));
    hn::StoreU(sum, d, out + i);
  }
  if (!hn::AllTrue(du, hn::Lt(farthest, hn::Sub(hn::BitCast(du, hn::Inf(d)), least))))
    return runFunction<Part<T, Log10Hypot>>(step, bases, count);
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(halfLog10OfNormal(hn::LoadU(d, out + i)), d, out + i);
}

#if HWY_TARGET == HWY_AVX2
// AVX2 narrows two vectors to bytes in fewer shuffles than it takes over one.
template <Primitive kComparison>
void runToBytes(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<float> d;
  Cursor<float, kLaneGroup> a(step.in[0], bases), b(step.in[arityOf(kComparison) - 1], bases);
  auto* out = startOf<std::uint8_t>(step.out, bases);
  for (int64_t i = 0; i < count; i += kLaneGroup) {
    const float *x = a.next(), *y = b.next();
    const auto wholeAt = [&](size_t lane) HWY_ATTR {
      const auto other = hn::LoadU(d, y + lane);
      return _mm256_cvtps_epi32(compute<kComparison>(hn::LoadU(d, x + lane), other, other).raw);
    };
    const __m256i shorts = _mm256_packs_epi32(wholeAt(0), wholeAt(hn::Lanes(d)));
    const __m128i bytes = _mm_packus_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + i), _mm_shuffle_epi32(bytes, 0b11'01'10'00));
  }
}
#endif

template <typename T>
void runComplex(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  Cursor<T, hn::MaxLanes(d)> re(step.in[0], bases), im(step.in[1], bases);
  T* out = startOf<T>(step.out, bases);
  for (int64_t i = 0; i < count; i += hn::Lanes(d))
    hn::StoreInterleaved2(hn::LoadU(d, re.next()), hn::LoadU(d, im.next()), d, out + 2 * i);
}

template <typename T>
void runCheck(const Step& step, std::byte* const* bases, int64_t count) {
  const Tag<T> d;
  Cursor<T, hn::MaxLanes(d)> values(step.in[0], bases);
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

template <class F>
constexpr StepKernel kKernel = runFunction<F>;
template <typename T>
constexpr StepKernel kKernel<Part<T, Log10Hypot>> = runLevels<T>;
#if HWY_TARGET == HWY_AVX2
template <Primitive kComparison>
constexpr StepKernel kKernel<Conversion<float, std::uint8_t, kComparison>> = runToBytes<kComparison>;
#endif

struct StepMaker {
  using Result = StepKernel;
  template <class F>
  static Result make() {
    return kKernel<F>;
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
