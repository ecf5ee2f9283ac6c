#include "kernels/strided.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/transpose.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/strided.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Loops = std::span<CopyLoop>;

/// A position in the outer loops.
struct Cursor {
  Cursor(const std::byte* source, std::byte* target, Loops outer) : from(source), to(target), loops(outer) {}

  bool advance() {
    for (size_t i = 0; i < loops.size(); ++i) {
      from += loops[i].from;
      to += loops[i].to;
      if (++index[i] < loops[i].count) return true;
      index[i] = 0;
      from -= loops[i].from * loops[i].count;
      to -= loops[i].to * loops[i].count;
    }
    return false;
  }

  const std::byte* from;
  std::byte* to;
  Loops loops;
  std::array<int64_t, CopyNest::kMaxLoops> index{};
};

/// Copies each piece of at least kBytes, and at most twice that, in one or two moves.
template <int64_t kBytes>
void copyShort(const std::byte* from, std::byte* to, int64_t bytes, const CopyLoop loop) {
  const int64_t rest = bytes - kBytes;
  if (rest == 0) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < loop.count; ++i) std::memcpy(to + i * loop.to, from + i * loop.from, kBytes);
    return;
  }
  for (int64_t i = 0; i < loop.count; ++i, from += loop.from, to += loop.to) {
    std::memcpy(to, from, kBytes);
    std::memcpy(to + rest, from + rest, kBytes);
  }
}

// For runs of these lengths glibc uses `rep movsb`, which Zen 3 runs at a tenth of its speed at some offsets.
void copyRun(const std::byte* from, std::byte* to, int64_t bytes) {
  constexpr int64_t kLeast = 2 << 10, kMost = 1 << 20;
  if (HWY_TARGET != HWY_AVX2 || bytes < kLeast || bytes > kMost) return void(std::memcpy(to, from, bytes));
  const hn::ScalableTag<uint8_t> d;
  const int64_t width = hn::Lanes(d);
  const auto move = [&](int64_t at) HWY_ATTR {
    hn::StoreU(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + at)), d, reinterpret_cast<uint8_t*>(to + at));
  };
  move(0);
#pragma GCC unroll 4
  for (int64_t at = -reinterpret_cast<std::intptr_t>(to) & (width - 1); at < bytes - width; at += width) move(at);
  move(bytes - width);
}

void copyPieces(const std::byte* from, std::byte* to, int64_t bytes, const CopyLoop loop) {
  if (bytes < 2) return copyShort<1>(from, to, bytes, loop);
  if (bytes < 4) return copyShort<2>(from, to, bytes, loop);
  if (bytes < 8) return copyShort<4>(from, to, bytes, loop);
  if (bytes < 16) return copyShort<8>(from, to, bytes, loop);
  if (bytes < 32) return copyShort<16>(from, to, bytes, loop);
  if (bytes <= 64) return copyShort<32>(from, to, bytes, loop);
  for (int64_t i = 0; i < loop.count; ++i) copyRun(from + i * loop.from, to + i * loop.to, bytes);
}

template <typename T>
void broadcast(Cursor at, int64_t count) {
  const hn::CappedTag<T, 16 / sizeof(T)> d;
  const int64_t lanes = hn::Lanes(d);
  do {
    T token;
    std::memcpy(&token, at.from, sizeof(T));
    T* to = reinterpret_cast<T*>(at.to);
    const auto tokens = hn::Set(d, token);
#pragma GCC unroll 4
    for (int64_t i = 0; i < count - lanes; i += lanes) hn::StoreU(tokens, d, to + i);
    hn::StoreU(tokens, d, to + count - lanes);
  } while (at.advance());
}

bool tryBroadcast(const std::byte* from, std::byte* to, int64_t bytes, Loops loops) {
  const CopyLoop inner = loops[0];
  if (inner.from != 0 || inner.to != bytes || inner.count * bytes < 16) return false;
  const Cursor at(from, to, loops.subspan(1));
  switch (bytes) {
    case 1: broadcast<uint8_t>(at, inner.count); return true;
    case 2: broadcast<uint16_t>(at, inner.count); return true;
    case 4: broadcast<uint32_t>(at, inner.count); return true;
    case 8: broadcast<uint64_t>(at, inner.count); return true;
    default: return false;
  }
}

bool tryTranspose(const std::byte* from, std::byte* to, int64_t bytes, Loops loops) {
  const CopyLoop rows = loops[0];
  if (bytes > 16 || (bytes & (bytes - 1)) != 0 || rows.to != bytes) return false;
  const auto found = std::find_if(loops.begin() + 1, loops.end(), [&](const CopyLoop& l) { return l.from == bytes; });
  if (found == loops.end() || rows.count * found->count < 32) return false;
  const CopyLoop cols = *found;
  std::rotate(loops.begin() + 1, found, found + 1);
  Cursor at(from, to, loops.subspan(2));
  do transpose(at.from, rows.from, at.to, cols.to, rows.count, cols.count, bytes);
  while (at.advance());
  return true;
}

#if HWY_TARGET != HWY_SCALAR

/// Where the innermost loops, a cell, stay within one vector on both sides, one permutation moves several cells. This
/// covers short repeats, decimation, reversal and sliding windows. Lanes are words where the steps allow, or else
/// bytes.
template <class D>
bool tryPermute(D d, const std::byte* from, std::byte* to, int64_t bytes, Loops loops) {
  using T = hn::TFromD<D>;
  constexpr int64_t kLane = sizeof(T);
  const int64_t width = hn::Lanes(d) * kLane;
  int64_t fromSpan = bytes, toSpan = bytes, lowest = 0, cellBytes = bytes;
  size_t depth = 0;
  for (; depth + 1 < loops.size(); ++depth) {
    const CopyLoop loop = loops[depth];
    const int64_t reach = (loop.count - 1) * loop.from, toReach = (loop.count - 1) * loop.to;
    if (fromSpan + std::abs(reach) > width || toSpan + toReach > width) break;
    if (loops[depth + 1].count * std::abs(loops[depth + 1].from) < 2 * width) break;
    fromSpan += std::abs(reach);
    toSpan += toReach;
    lowest += std::min<int64_t>(reach, 0);
    cellBytes *= loop.count;
  }
  const CopyLoop along = loops[depth];
  const int64_t step = std::abs(along.from);
  const int64_t fromRoom = (along.count - 1) * step + fromSpan - width;
  const int64_t toRoom = (along.count - 1) * along.to + toSpan - width;
  if (bytes > width || fromRoom < 0 || toRoom < 0 || step == 0) return false;
  const int64_t cells = 1 + std::min((width - fromSpan) / step, (width - toSpan) / along.to);
  const bool dense = along.to == cellBytes;
  if (cells * cellBytes < 3 * bytes || (!dense && kLane == 1)) return false;
  const int64_t vectors = std::min(along.count / cells, 1 + std::min(fromRoom / step, toRoom / along.to) / cells);

  // The permutation is what these same loops make of the lanes' own numbers.
  const int64_t start = along.from > 0 ? lowest : lowest + fromSpan - width;
  std::array<T, hn::MaxLanes(D())> numbers, picks{};
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = i + 1;
  const Loops cell = loops.first(depth);
  const auto copyCells = [&](const std::byte* source, std::byte* target, int64_t count) HWY_ATTR {
    Cursor at(source, target, cell);
    do copyPieces(at.from, at.to, bytes, {count, along.from, along.to});
    while (at.advance());
  };
  copyCells(reinterpret_cast<std::byte*>(numbers.data()) - start, reinterpret_cast<std::byte*>(picks.data()), cells);
  const auto written = hn::Ne(hn::LoadU(d, picks.data()), hn::Zero(d));
  const auto order = hn::IfThenElseZero(written, hn::Sub(hn::LoadU(d, picks.data()), hn::Set(d, 1)));

  const int64_t fromStep = cells * along.from, toStep = cells * along.to;
  Cursor at(from, to, loops.subspan(depth + 1));
  do {
    const std::byte* source = at.from;
    std::byte* target = at.to;
    for (int64_t i = 0; i < vectors; ++i, source += fromStep, target += toStep) {
      const auto lanes = hn::LoadU(d, reinterpret_cast<const T*>(source + start));
      if constexpr (kLane == 1) {
        hn::StoreU(hn::TableLookupBytes(lanes, order), d, reinterpret_cast<T*>(target));
      } else {
        const auto moved = hn::TableLookupLanes(lanes, hn::IndicesFromVec(d, order));
        if (dense)
          hn::StoreU(moved, d, reinterpret_cast<T*>(target));
        else
          hn::BlendedStore(moved, written, d, reinterpret_cast<T*>(target));
      }
    }
    if (vectors * cells < along.count) copyCells(source, target, along.count - vectors * cells);
  } while (at.advance());
  return true;
}

bool tryPermute(const std::byte* from, std::byte* to, int64_t bytes, Loops loops) {
  int64_t steps = bytes, pieces = 1;
  for (const CopyLoop& loop : loops) {
    steps |= loop.from | loop.to;
    pieces *= loop.count;
  }
  if (pieces < 64 || bytes > 16) return false;
  if (steps % 4 == 0) return tryPermute(hn::ScalableTag<uint32_t>(), from, to, bytes, loops);
  return tryPermute(hn::Full128<uint8_t>(), from, to, bytes, loops);
}

#else

bool tryPermute(const std::byte*, std::byte*, int64_t, Loops) { return false; }

#endif

}  // namespace

/// Copies pieces of `bytes` by loops that are ordered and cannot be merged.
void copyByLoops(const std::byte* from, std::byte* to, int64_t bytes, Loops loops) {
  // A permutation would read the source once for each row that a transpose fills in one pass.
  const bool isDeinterleave = loops.size() > 1 && loops[1].from == bytes && loops[0].from == loops[1].count * bytes;
  if (!isDeinterleave && tryPermute(from, to, bytes, loops)) return;
  if (tryBroadcast(from, to, bytes, loops) || tryTranspose(from, to, bytes, loops)) return;
  if (loops.size() > 1 && loops[0].count < 8 && loops[1].count > loops[0].count) std::swap(loops[0], loops[1]);
  Cursor at(from, to, loops.subspan(1));
  do copyPieces(at.from, at.to, bytes, loops[0]);
  while (at.advance());
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(copyByLoops);
HWY_EXPORT(copyRun);

void copyBytes(const void* from, void* to, std::int64_t bytes) {
  HWY_DYNAMIC_DISPATCH(copyRun)(static_cast<const std::byte*>(from), static_cast<std::byte*>(to), bytes);
}

void CopyNest::copy(const std::byte* from, std::byte* to) const {
  std::array<CopyLoop, kMaxLoops> merged;
  size_t size = 0;
  int64_t bytes = bytes_;
  for (int i = 0; i < size_; ++i) {
    const CopyLoop& loop = loops_[i];
    if (loop.count <= 0) return;
    const CopyLoop inner = size == 0 ? CopyLoop{bytes, 1, 1} : merged[size - 1];
    if (loop.from == inner.count * inner.from && loop.to == inner.count * inner.to)
      (size == 0 ? bytes : merged[size - 1].count) *= loop.count;
    else
      merged[size++] = loop;
  }
  if (size == 0)
    copyBytes(from, to, bytes);
  else
    HWY_DYNAMIC_DISPATCH(copyByLoops)(from, to, bytes, {merged.data(), size});
}

}  // namespace mdsdf::kernels
#endif
