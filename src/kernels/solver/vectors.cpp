#include "kernels/solver/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solver/vectors.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

using V = Vector<float>;
constexpr int64_t kWidth = kLanes<float>;

struct Whole {
  int64_t at;
  HWY_INLINE V load(const float* x) const { return HWY_NAMESPACE::load(x + at); }
  HWY_INLINE void store(V value, float* x) const { HWY_NAMESPACE::store(value, x + at); }
};

/// The last `count` floats; the other lanes load as zeros.
struct Tail {
  int64_t at, count;
  HWY_INLINE V load(const float* x) const {
    return hn::IfThenElseZero(hn::FirstN(kTag<float>, count), HWY_NAMESPACE::load(x + at));
  }
  HWY_INLINE void store(V value, float* x) const { storeUpTo(value, x + at, count); }
};

/// Calls `step(piece, way)` along the vector. Sums keep `kWays` chains apart, so as not to wait for each other.
template <int kWays = 1, typename Step>
HWY_INLINE void along(int64_t n, const Step& step) {
  int64_t at = 0;
  for (; at + kWays * kWidth <= n; at += kWays * kWidth) {
    MDSDF_UNROLL
    for (int way = 0; way < kWays; ++way) step(Whole{at + way * kWidth}, way);
  }
  for (; at < n; at += kWidth) step(Tail{at, std::min(kWidth, n - at)}, 0);
}

HWY_INLINE float total(V sums) { return hn::GetLane(hn::SumOfLanes(kTag<float>, sums)); }

}  // namespace

void combineLoop(float a, const float* x, float b, const float* y, float* out, int64_t n) {
  along(n, [=](auto piece, int)
               HWY_ATTR { piece.store(hn::MulAdd(splat(a), piece.load(x), hn::Mul(splat(b), piece.load(y))), out); });
}

void multiplyLoop(const float* x, const float* y, float* out, int64_t n) {
  along(n, [=](auto piece, int) HWY_ATTR { piece.store(hn::Mul(piece.load(x), piece.load(y)), out); });
}

void divideLoop(const float* x, const float* y, float* out, int64_t n) {
  along(n, [=](auto piece, int) HWY_ATTR {
    const V divisor = piece.load(y);
    piece.store(hn::IfThenZeroElse(hn::Eq(divisor, splat(0.0F)), hn::Div(piece.load(x), divisor)), out);
  });
}

void addSquaresLoop(const float* x, float* sum, int64_t n) {
  along(n, [=](auto piece, int) HWY_ATTR {
    const V value = piece.load(x);
    piece.store(hn::MulAdd(value, value, piece.load(sum)), sum);
  });
}

void inverseMagnitudeLoop(float scale, const float* x, float floor, float* out, int64_t n) {
  along(n, [=](auto piece, int) HWY_ATTR {
    const V value = piece.load(x);
    piece.store(hn::Div(splat(scale), hn::Sqrt(hn::MulAdd(value, value, splat(floor)))), out);
  });
}

float dotLoop(const float* x, const float* y, int64_t n) {
  V sum[4] = {splat(0.0F), splat(0.0F), splat(0.0F), splat(0.0F)};
  along<4>(n, [&](auto piece, int way) HWY_ATTR { sum[way] = hn::MulAdd(piece.load(x), piece.load(y), sum[way]); });
  return total(hn::Add(hn::Add(sum[0], sum[1]), hn::Add(sum[2], sum[3])));
}

Complex64 splitDotLoop(const float* x, const float* y, int64_t n) {
  V re[2] = {splat(0.0F), splat(0.0F)}, im[2] = {splat(0.0F), splat(0.0F)};
  along(n, [&](auto piece, int) HWY_ATTR {
    const V xRe = piece.load(x), xIm = piece.load(x + n), yRe = piece.load(y), yIm = piece.load(y + n);
    re[0] = hn::MulAdd(xRe, yRe, re[0]);
    re[1] = hn::MulAdd(xIm, yIm, re[1]);
    im[0] = hn::MulAdd(xRe, yIm, im[0]);
    im[1] = hn::MulAdd(xIm, yRe, im[1]);
  });
  return {total(hn::Add(re[0], re[1])), total(hn::Sub(im[0], im[1]))};
}

void splitAddLoop(Complex64 a, const float* x, float* sum, int64_t n) {
  const V aRe = splat(a.real()), aIm = splat(a.imag());
  along(n, [&](auto piece, int) HWY_ATTR {
    const V re = piece.load(x), im = piece.load(x + n);
    piece.store(hn::NegMulAdd(aIm, im, hn::MulAdd(aRe, re, piece.load(sum))), sum);
    piece.store(hn::MulAdd(aIm, re, hn::MulAdd(aRe, im, piece.load(sum + n))), sum + n);
  });
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(combineLoop);
HWY_EXPORT(multiplyLoop);
HWY_EXPORT(divideLoop);
HWY_EXPORT(addSquaresLoop);
HWY_EXPORT(inverseMagnitudeLoop);
HWY_EXPORT(dotLoop);
HWY_EXPORT(splitDotLoop);
HWY_EXPORT(splitAddLoop);

void vectors::combine(float a, const float* x, float b, const float* y, float* out, int64_t n) {
  HWY_DYNAMIC_DISPATCH(combineLoop)(a, x, b, y, out, n);
}
void vectors::multiply(const float* x, const float* y, float* out, int64_t n) {
  HWY_DYNAMIC_DISPATCH(multiplyLoop)(x, y, out, n);
}
void vectors::divide(const float* x, const float* y, float* out, int64_t n) {
  HWY_DYNAMIC_DISPATCH(divideLoop)(x, y, out, n);
}
void vectors::addSquares(const float* x, float* sum, int64_t n) { HWY_DYNAMIC_DISPATCH(addSquaresLoop)(x, sum, n); }
void vectors::inverseMagnitude(float scale, const float* x, float floor, float* out, int64_t n) {
  HWY_DYNAMIC_DISPATCH(inverseMagnitudeLoop)(scale, x, floor, out, n);
}
float vectors::dot(const float* x, const float* y, int64_t n) { return HWY_DYNAMIC_DISPATCH(dotLoop)(x, y, n); }
Complex64 vectors::splitDot(const float* x, const float* y, int64_t n) {
  return HWY_DYNAMIC_DISPATCH(splitDotLoop)(x, y, n);
}
void vectors::splitAdd(Complex64 a, const float* x, float* sum, int64_t n) {
  HWY_DYNAMIC_DISPATCH(splitAddLoop)(a, x, sum, n);
}

}  // namespace mdsdf::kernels
#endif
