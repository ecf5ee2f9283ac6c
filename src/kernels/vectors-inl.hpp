// Vector operations on float and double that Highway lacks. Included once for each target.
#if defined(MDSDF_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_VECTORS_INL
#undef MDSDF_VECTORS_INL
#else
#define MDSDF_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <utility>

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#define MDSDF_UNROLL _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
inline constexpr hn::ScalableTag<T> kTag;
template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
template <typename T>
inline constexpr int kLanes = hn::MaxLanes(kTag<T>);
inline constexpr bool kManyRegisters = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 == 1;

template <typename T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(kTag<T>, from);
}
/// For a vector that is used more than once: GCC would otherwise load it again for each use.
template <typename T>
HWY_INLINE Vector<T> loadOnce(const T* from) {
  Vector<T> v = load(from);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(v.raw));
#endif
  return v;
}
template <typename T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(kTag<T>, value);
}
template <typename T>
HWY_INLINE void store(Vector<T> v, T* to) {
  hn::StoreU(v, kTag<T>, to);
}
/// Stores no more than `count` lanes, which may be any number.
template <typename T>
HWY_INLINE void storeUpTo(Vector<T> v, T* to, std::int64_t count) {
  if (HWY_LIKELY(count >= kLanes<T>))
    store(v, to);
  else if (count > 0)
    hn::BlendedStore(v, hn::FirstN(kTag<T>, count), kTag<T>, to);
}

template <typename T, int (*kSource)(int), int... kLane>
HWY_INLINE Vector<T> pickLanes(Vector<T> low, Vector<T> high, std::integer_sequence<int, kLane...>) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  T both[2 * kLanes<T>];
  store(low, both);
  store(high, both + kLanes<T>);
  const T picked[] = {both[kSource(kLane)]...};
  return load(picked);
#else
  return Vector<T>{__builtin_shufflevector(low.raw, high.raw, kSource(kLane)...)};
#endif
}
/// Lane i is lane `kSource(i)` of the two vectors side by side.
template <typename T, int (*kSource)(int)>
HWY_INLINE Vector<T> pick(Vector<T> low, Vector<T> high) {
  return pickLanes<T, kSource>(low, high, std::make_integer_sequence<int, kLanes<T>>{});
}

template <int kFirst>
constexpr int startingAt(int lane) {
  return kFirst + lane;
}
// Each field of the result takes the even or the odd units of that field of the first vector, and then of the second.
template <int kCount, int kField, int kUnit, int kOdd>
constexpr int unzipped(int lane) {
  const int within = lane % kField, source = (within / kUnit * 2 + kOdd) * kUnit + within % kUnit;
  return source / kField * kCount + lane - within + source % kField;
}
template <int kCount, int kHalf>
constexpr int zipped(int lane) {
  return (lane + kHalf * kCount) / 2 + (lane + kHalf * kCount) % 2 * kCount;
}

/// The vector that starts `kBy` lanes into `low` and goes on into `high`.
template <typename T, int kBy>
HWY_INLINE Vector<T> slide(Vector<T> low, Vector<T> high) {
  if constexpr (kBy == 0) return low;
  if constexpr (kBy == kLanes<T>) return high;
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  // The compiler's own choice would tie up a register for each shift.
  const hn::ScalableTag<std::int32_t> words;
  const auto joined =
      _mm512_alignr_epi32(hn::BitCast(words, high).raw, hn::BitCast(words, low).raw, kBy * sizeof(T) / 4);
  return hn::BitCast(kTag<T>, hn::Vec512<std::int32_t>{joined});
#else
  return pick<T, startingAt<kBy>>(low, high);
#endif
}

/// Two vectors side by side. AVX2 shifts only within halves, so all slides share the one vector that straddles them.
template <typename T>
struct VectorPair {
  Vector<T> low, high, middle = slide<T, kLanes<T> / 2>(low, high);

  /// As `slide`.
  template <int kBy>
  HWY_INLINE Vector<T> from() const {
    constexpr int kHalf = kLanes<T> / 2;
    if constexpr (kBy == kHalf) return middle;
#if HWY_TARGET == HWY_AVX2
    if constexpr (constexpr int kBytes = kBy * sizeof(T) % 16; kBytes > 0)
      return hn::CombineShiftRightBytes<kBytes>(kTag<T>, kBy < kHalf ? middle : high, kBy < kHalf ? low : middle);
#endif
    return slide<T, kBy>(low, high);
  }
};

/// Parts the even lanes of two vectors, left in `a`, from the odd ones, left in `b`.
template <typename T, int kField = kLanes<T>, int kUnit = 1>
HWY_INLINE void unzip(Vector<T>& a, Vector<T>& b) {
  const Vector<T> even = pick<T, unzipped<kLanes<T>, kField, kUnit, 0>>(a, b);
  b = pick<T, unzipped<kLanes<T>, kField, kUnit, 1>>(a, b);
  a = even;
}
/// Undoes `unzip`.
template <typename T>
HWY_INLINE void zip(Vector<T>& a, Vector<T>& b) {
  const Vector<T> low = pick<T, zipped<kLanes<T>, 0>>(a, b);
  b = pick<T, zipped<kLanes<T>, 1>>(a, b);
  a = low;
}

/// Transposes a square of `kLanes<T>` vectors: first within their 16-byte blocks, where shuffles are cheapest.
template <typename T>
HWY_INLINE void transposeSquare(Vector<T>* rows) {
  constexpr int kBlock = HWY_MIN(int{16 / sizeof(T)}, kLanes<T>);
  MDSDF_UNROLL
  for (int stage = 0; stage < __builtin_ctz(kLanes<T>); ++stage) {
    const int gap = 1 << stage;
    MDSDF_UNROLL
    for (int i = 0; i < kLanes<T>; ++i) {
      if ((i & gap) != 0) continue;
      if (gap < kBlock)
        unzip<T, kBlock>(rows[i], rows[i + gap]);
      else
        unzip<T, kLanes<T>, kBlock>(rows[i], rows[i + gap]);
    }
  }
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
