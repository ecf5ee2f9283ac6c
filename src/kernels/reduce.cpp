#include "kernels/reduce.hpp"

#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// Adds tokens of type T in lanes of type Sum.
template <typename T, typename Sum>
struct Adding {
  using Token = T;
  using D = hn::ScalableTag<Sum>;
  static hn::Vec<D> load(const T* from) {
    const auto tokens = hn::LoadU(hn::Rebind<T, D>(), from);
    if constexpr (std::is_same_v<T, Sum>)
      return tokens;
    else if constexpr (sizeof(T) == 4)
      return hn::PromoteTo(D(), tokens);
    else
      return hn::PromoteTo(D(), hn::PromoteTo(hn::Rebind<int32_t, D>(), tokens));
  }
  static hn::Vec<D> combine(hn::Vec<D> a, hn::Vec<D> b) { return hn::Add(a, b); }
};

template <typename T, Extreme kWhich>
struct Comparing {
  using Token = T;
  using D = hn::ScalableTag<T>;
  static hn::Vec<D> load(const T* from) { return hn::LoadU(D(), from); }
  static hn::Vec<D> combine(hn::Vec<D> a, hn::Vec<D> b) {
    if constexpr (std::is_floating_point_v<T>) {
      const auto holds = kWhich == Extreme::Least ? hn::Le(a, b) : hn::Ge(a, b);
      return hn::IfThenElse(hn::AndNot(holds, hn::Eq(a, a)), b, a);
    } else {
      return kWhich == Extreme::Least ? hn::Min(a, b) : hn::Max(a, b);
    }
  }
};

/// Folds a few vectors of each run, from position `at`, into the results; or into nothing, in the first pass.
template <class Op, int kVectors>
HWY_INLINE void foldVectors(std::span<const std::byte* const> runs, int64_t at, bool isFirst, std::byte* results) {
  const typename Op::D d;
  auto* folded = reinterpret_cast<hn::TFromD<typename Op::D>*>(results) + at;
  const auto load = [&](size_t run, int v) HWY_ATTR {
    return Op::load(reinterpret_cast<const Op::Token*>(runs[run]) + at + v * hn::Lanes(d));
  };
  hn::Vec<typename Op::D> sofar[kVectors];
#pragma GCC unroll 4
  for (int v = 0; v < kVectors; ++v) sofar[v] = isFirst ? load(0, v) : hn::LoadU(d, folded + v * hn::Lanes(d));
  for (size_t run = isFirst ? 1 : 0; run < runs.size(); ++run) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) sofar[v] = Op::combine(sofar[v], load(run, v));
  }
#pragma GCC unroll 4
  for (int v = 0; v < kVectors; ++v) hn::StoreU(sofar[v], d, folded + v * hn::Lanes(d));
}

/// Takes a few runs per pass, so that long ones are read in the order of memory.
template <class Op>
void foldAcross(std::span<const std::byte* const> runs, int64_t count, std::byte* results) {
  constexpr size_t kRunsPerPass = 9;
  const int64_t lanes = hn::Lanes(typename Op::D());
  for (size_t first = 0; first < runs.size(); first += kRunsPerPass) {
    const auto some = runs.subspan(first, std::min(kRunsPerPass, runs.size() - first));
    int64_t at = 0;
    for (; at + 4 * lanes <= count; at += 4 * lanes) foldVectors<Op, 4>(some, at, first == 0, results);
    for (; at < count; at += lanes) foldVectors<Op, 1>(some, at, first == 0, results);
  }
}

/// Folds a block, with `count` values in a row, into `even` and `odd`: its even and its odd vectors. They come in
/// holding a value that changes no result.
template <class Op, class V>
HWY_INLINE void foldWithin(const View& block, int64_t count, V& even, V& odd) {
  const typename Op::D d;
  const int64_t lanes = hn::Lanes(d);
  const V neutral = even;
  V a = neutral, b = neutral, c = neutral, e = neutral;
  for (int64_t frame = 0; frame < block.shape[Frame]; ++frame)
    for (int64_t plane = 0; plane < block.shape[Plane]; ++plane)
      for (int64_t row = 0; row < block.shape[Row]; ++row) {
        const auto* from = block.at<const typename Op::Token>({row, 0, plane, frame});
        int64_t i = 0;
        for (; i + 4 * lanes <= count; i += 4 * lanes) {
          a = Op::combine(a, Op::load(from + i));
          b = Op::combine(b, Op::load(from + i + lanes));
          c = Op::combine(c, Op::load(from + i + 2 * lanes));
          e = Op::combine(e, Op::load(from + i + 3 * lanes));
        }
        const auto last = [&](int64_t at) HWY_ATTR {
          return hn::IfThenElse(hn::FirstN(d, std::min(count - at, lanes)), Op::load(from + at), neutral);
        };
        for (; i < count; i += 2 * lanes) {
          a = Op::combine(a, last(i));
          if (i + lanes < count) b = Op::combine(b, last(i + lanes));
        }
      }
  even = Op::combine(a, c);
  odd = Op::combine(b, e);
}

/// Calls `visit` with the way to add tokens of `type`.
template <typename Visit>
void visitAdding(Type type, bool isMean, Visit&& visit) {
  visitPart(type, [&]<typename T>(T) HWY_ATTR {
    if constexpr (std::is_same_v<T, int32_t> || std::is_same_v<T, int64_t>) {
      if (sumType(type, isMean).isFixed()) return visit(Adding<T, int64_t>{});
    }
    if constexpr (!std::is_same_v<T, int64_t>) visit(Adding<T, double>{});
  });
}

/// Each lane's extreme, of `seed` and its share of the block.
template <class Op>
auto extremesByLane(const View& block, typename Op::Token seed) {
  auto even = hn::Set(typename Op::D(), seed), odd = even;
  foldWithin<Op>(block, block.shape[Col], even, odd);
  return Op::combine(even, odd);
}

/// Halves through memory, since Highway reduces only wide lanes, and without minding NaN.
template <class Op, class V>
Op::Token extremeOfLanes(V extremes) {
  const typename Op::D d;
  HWY_ALIGN typename Op::Token lanes[2 * hn::MaxLanes(d)]{};
  for (size_t half = hn::Lanes(d) / 2; half > 0; half /= 2) {
    hn::Store(extremes, d, lanes);
    extremes = Op::combine(extremes, hn::LoadU(d, lanes + half));
  }
  return hn::GetLane(extremes);
}

template <typename T, Extreme kWhich>
T extremeOf(const View& block) {
  using Op = Comparing<T, kWhich>;
  return extremeOfLanes<Op>(extremesByLane<Op>(block, *block.at<T>({})));
}

/// Bytes have an instruction that adds eight at a time.
uint64_t sumOfBytes(const View& block) {
  const hn::ScalableTag<uint8_t> d;
  const int64_t lanes = hn::Lanes(d), count = block.shape[Col];
  auto sums = hn::SumsOf8(hn::Zero(d));
  const auto tail = hn::FirstN(d, count % lanes);
  forEachRow(block.shape, [&](const Index& at) HWY_ATTR {
    const uint8_t* from = block.at<uint8_t>(at);
    auto row = sums;
    int64_t i = 0;
#pragma GCC unroll 2
    for (; i + lanes <= count; i += lanes) row = hn::Add(row, hn::SumsOf8(hn::LoadU(d, from + i)));
    sums = i < count ? hn::Add(row, hn::SumsOf8(hn::IfThenElseZero(tail, hn::LoadU(d, from + i)))) : row;
  });
  return hn::GetLane(hn::SumOfLanes(hn::ScalableTag<uint64_t>(), sums));
}

template <class D>
hn::Mask<D> isGreatest(D, hn::Vec<D> tokens, hn::Vec<D> greatest) {
  return hn::Or(hn::Eq(tokens, greatest), hn::Not(hn::Eq(tokens, tokens)));
}

template <typename T>
int64_t argmaxOf(const View& block) {
  using Op = Comparing<T, Extreme::Greatest>;
  constexpr int64_t kPiece = 16384 / sizeof(T);
  const hn::ScalableTag<T> d;
  const Shape& shape = block.shape;
  T best = *block.at<T>({});
  int64_t bestPlace = 0;
  forEachRow(shape, [&](Index at) HWY_ATTR {
    for (; at[Col] < shape[Col]; at[Col] += kPiece) {
      const View piece = block.sub({at, with(at + kUnit, Col, std::min(at[Col] + kPiece, shape[Col]))});

      const int64_t start = ((at[Frame] * shape[Row] + at[Row]) * shape[Col] + at[Col]) * shape[Plane] + at[Plane];
      const auto extremes = extremesByLane<Op>(piece, *piece.at<T>({}));
      if (start >= bestPlace && hn::AllTrue(d, hn::Eq(Op::combine(extremes, hn::Set(d, best)), hn::Set(d, best))))
        continue;
      const T greatest = extremeOfLanes<Op>(extremes);
      const bool ties = greatest == best || (std::isnan(greatest) && std::isnan(best));
      if (ties ? start >= bestPlace : greatest < best || std::isnan(best)) continue;
      int64_t col = 0, lane = 0;
      while ((lane = hn::FindFirstTrue(d, isGreatest(d, hn::LoadU(d, piece.at<T>({}) + col), hn::Set(d, greatest)))) <
             0)
        col += hn::Lanes(d);
      const int64_t place = start + (col + lane) * shape[Plane];
      bestPlace = ties ? std::min(bestPlace, place) : place;
      best = greatest;
    }
  });
  return bestPlace;
}

}  // namespace

void sumRuns(const Runs& runs, bool isMean, std::byte* sums) {
  const int64_t count = runs.count * (runs.type.isComplex() ? 2 : 1);
  visitAdding(runs.type, isMean, [&]<class Op>(Op) HWY_ATTR { foldAcross<Op>(runs.starts, count, sums); });
  if (!isMean) return;
  const hn::ScalableTag<double> d;
  const auto divisor = hn::Set(d, runs.starts.size());
  auto* means = reinterpret_cast<double*>(sums);
  for (int64_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(hn::Div(hn::LoadU(d, means + i), divisor), d, means + i);
}

void sumBlock(const View& block, bool isMean, std::byte* sum) {
  if (block.type == kUInt8) {
    *reinterpret_cast<double*>(sum) = static_cast<double>(sumOfBytes(block)) / (isMean ? volume(block.shape) : 1);
    return;
  }
  const int parts = block.type.isComplex() ? 2 : 1;
  visitAdding(block.type, isMean, [&]<class Op>(Op) HWY_ATTR {
    using Sum = hn::TFromD<typename Op::D>;
    const typename Op::D d;
    auto even = hn::Zero(d), odd = even;
    foldWithin<Op>(block, block.shape[Col] * parts, even, odd);
    auto* total = reinterpret_cast<Sum*>(sum);
    if (parts == 1) {
      total[0] = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
    } else {
      HWY_ALIGN Sum lanes[2 * hn::MaxLanes(d)];
      hn::Store(even, d, lanes);
      hn::Store(odd, d, lanes + hn::Lanes(d));
      total[0] = total[1] = 0;
      for (size_t i = 0; i < 2 * hn::Lanes(d); ++i) total[i % 2] += lanes[i];
    }
    for (int part = 0; isMean && part < parts; ++part) total[part] /= volume(block.shape);
  });
}

void extremeOfRuns(const Runs& runs, Extreme which, std::byte* extremes) {
  visitPart(runs.type, [&]<typename T>(T) HWY_ATTR {
    if (which == Extreme::Least)
      foldAcross<Comparing<T, Extreme::Least>>(runs.starts, runs.count, extremes);
    else
      foldAcross<Comparing<T, Extreme::Greatest>>(runs.starts, runs.count, extremes);
  });
}

void extremeOfBlock(const View& block, Extreme which, std::byte* extreme) {
  visitPart(block.type, [&]<typename T>(T) HWY_ATTR {
    *reinterpret_cast<T*>(extreme) =
        which == Extreme::Least ? extremeOf<T, Extreme::Least>(block) : extremeOf<T, Extreme::Greatest>(block);
  });
}

void argmaxOfRuns(const Runs& runs, std::byte* numbers) {
  extremeOfRuns(runs, Extreme::Greatest, numbers);
  visitPart(runs.type, [&]<typename T>(T) HWY_ATTR {
    const hn::ScalableTag<T> d;
    T* results = reinterpret_cast<T*>(numbers);
    for (int64_t i = 0; i < runs.count; i += hn::Lanes(d)) {
      const auto greatest = hn::LoadU(d, results + i);
      auto first = hn::Zero(d);
      for (int64_t k = std::ssize(runs.starts) - 1; k >= 0; --k) {
        const auto tokens = hn::LoadU(d, reinterpret_cast<const T*>(runs.starts[k]) + i);
        first = hn::IfThenElse(isGreatest(d, tokens, greatest), hn::Set(d, static_cast<T>(k)), first);
      }
      hn::StoreU(first, d, results + i);
    }
  });
}

int64_t argmaxOfBlock(const View& block) {
  int64_t place = 0;
  visitPart(block.type, [&]<typename T>(T) HWY_ATTR { place = argmaxOf<T>(block); });
  return place;
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(sumRuns);
HWY_EXPORT(sumBlock);
HWY_EXPORT(extremeOfRuns);
HWY_EXPORT(extremeOfBlock);
HWY_EXPORT(argmaxOfRuns);
HWY_EXPORT(argmaxOfBlock);

void sumAcross(const Runs& runs, bool isMean, std::byte* sums) { HWY_DYNAMIC_DISPATCH(sumRuns)(runs, isMean, sums); }
void sumWithin(const View& block, bool isMean, std::byte* sum) { HWY_DYNAMIC_DISPATCH(sumBlock)(block, isMean, sum); }
void extremeAcross(const Runs& runs, Extreme which, std::byte* extremes) {
  HWY_DYNAMIC_DISPATCH(extremeOfRuns)(runs, which, extremes);
}
void extremeWithin(const View& block, Extreme which, std::byte* extreme) {
  HWY_DYNAMIC_DISPATCH(extremeOfBlock)(block, which, extreme);
}
void argmaxAcross(const Runs& runs, std::byte* numbers) { HWY_DYNAMIC_DISPATCH(argmaxOfRuns)(runs, numbers); }
int64_t argmaxWithin(const View& block) { return HWY_DYNAMIC_DISPATCH(argmaxOfBlock)(block); }

}  // namespace mdsdf::kernels
#endif
