#include "kernels/transpose.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transpose.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

struct Matrices {
  const uint8_t* from;
  int64_t fromPitch;
  uint8_t* to;
  int64_t toPitch, rows, cols;
};

template <int64_t kBytes>
void byTokens(const Matrices m) {
  constexpr int64_t kBand = 16;
  for (int64_t first = 0; first < m.rows; first += kBand)
    for (int64_t col = 0; col < m.cols; ++col)
      for (int64_t row = first; row < std::min(first + kBand, m.rows); ++row)
        std::memcpy(m.to + col * m.toPitch + row * kBytes, m.from + row * m.fromPitch + col * kBytes, kBytes);
}

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

template <typename T>
void byVectors(const Matrices& m) {
  byTokens<sizeof(T)>(m);
}

#else

/// A vector of 16-byte pieces that lie `pitch` apart.
template <class D>
HWY_INLINE hn::Vec<D> loadPieces(D d, const uint8_t* from, int64_t pitch) {
  constexpr int64_t kPieces = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kPieces <= 1) {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, loadPieces(half, from + pitch * (kPieces / 2), pitch), loadPieces(half, from, pitch));
  }
}

/// The tokens in a piece: 16 bytes, or all of a shorter vector.
template <class D>
constexpr int kPieceLanes = std::min(16 / sizeof(hn::TFromD<D>), hn::MaxLanes(D()));

/// Transposes as many rows as a vector has lanes, a piece of each. The loads place the pieces, so no shuffle has to
/// cross them.
template <class D>
HWY_INLINE void tile(D d, const uint8_t* from, int64_t fromPitch, uint8_t* to, int64_t toPitch, int64_t cols) {
  using T = hn::TFromD<D>;
  constexpr int kSide = kPieceLanes<D>;
  hn::Vec<D> v[kSide], mixed[kSide];
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i) v[i] = loadPieces(d, from + i * fromPitch, kSide * fromPitch);
#pragma GCC unroll 4
  for (int round = 0; round < __builtin_ctz(kSide); ++round) {
#pragma GCC unroll 8
    for (int i = 0; i < kSide / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(d, v[i], v[i + kSide / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(d, v[i], v[i + kSide / 2]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kSide; ++i) v[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i)
    if (i < cols) hn::StoreU(v[i], d, reinterpret_cast<T*>(to + i * toPitch));
}

/// The last tile on each axis overlaps the one before it. Of rows shorter than 16 bytes it reads 16 all the same.
template <class D>
void byTiles(D d, const Matrices m) {
  constexpr int64_t kBytes = sizeof(hn::TFromD<D>), kRows = hn::MaxLanes(D()), kCols = kPieceLanes<D>;
  if constexpr (kRows > kCols) {
    if (m.rows < kRows) return byTiles(hn::Half<D>(), m);
  }
  // Squares of a few cache lines keep both matrices' lines and pages in use until they are done with.
  constexpr int64_t kSquare = std::max<int64_t>(64, 256 / kBytes);
  for (int64_t top = 0; top < m.rows; top += kSquare)
    for (int64_t left = 0; left < m.cols; left += kSquare)
      for (int64_t r = top; r < std::min(top + kSquare, m.rows); r += kRows)
        for (int64_t c = left; c < std::min(left + kSquare, m.cols); c += kCols) {
          const int64_t row = std::min(r, m.rows - kRows), col = std::max<int64_t>(std::min(c, m.cols - kCols), 0);
          tile(d, m.from + row * m.fromPitch + col * kBytes, m.fromPitch, m.to + col * m.toPitch + row * kBytes,
               m.toPitch, m.cols);
        }
}

/// Two to four rows into one dense run, or back.
template <int kWays, bool kJoin, class D>
void weave(D d, const Matrices m) {
  using T = hn::TFromD<D>;
  const int64_t lanes = hn::Lanes(d), length = kJoin ? m.cols : m.rows;
  for (int64_t next = 0; next < length; next += lanes) {
    const int64_t i = std::min(next, length - lanes);
    if constexpr (kJoin) {
      const auto row = [&](int r)
                           HWY_ATTR { return hn::LoadU(d, reinterpret_cast<const T*>(m.from + r * m.fromPitch) + i); };
      T* to = reinterpret_cast<T*>(m.to) + i * kWays;
      if constexpr (kWays == 2) hn::StoreInterleaved2(row(0), row(1), d, to);
      if constexpr (kWays == 3) hn::StoreInterleaved3(row(0), row(1), row(2), d, to);
      if constexpr (kWays == 4) hn::StoreInterleaved4(row(0), row(1), row(2), row(3), d, to);
    } else {
      const T* from = reinterpret_cast<const T*>(m.from) + i * kWays;
      hn::Vec<D> v[kWays];
      if constexpr (kWays == 2) hn::LoadInterleaved2(d, from, v[0], v[1]);
      if constexpr (kWays == 3) hn::LoadInterleaved3(d, from, v[0], v[1], v[2]);
      if constexpr (kWays == 4) hn::LoadInterleaved4(d, from, v[0], v[1], v[2], v[3]);
#pragma GCC unroll 4
      for (int r = 0; r < kWays; ++r) hn::StoreU(v[r], d, reinterpret_cast<T*>(m.to + r * m.toPitch) + i);
    }
  }
}

template <bool kJoin, typename T>
bool tryWeave(const Matrices& m) {
  const hn::CappedTag<T, 32 / sizeof(T)> d;
  const int64_t ways = kJoin ? m.rows : m.cols, length = kJoin ? m.cols : m.rows;
  if (length < hn::Lanes(d) || (kJoin ? m.toPitch : m.fromPitch) != ways * sizeof(T)) return false;
  switch (ways) {
    case 2: weave<2, kJoin>(d, m); return true;
    case 3: weave<3, kJoin>(d, m); return true;
    case 4: weave<4, kJoin>(d, m); return true;
    default: return false;
  }
}

template <typename T>
void byVectors(const Matrices& m) {
  if constexpr (sizeof(T) < 8) {
    if (tryWeave<true, T>(m) || tryWeave<false, T>(m)) return;
  }
  constexpr int64_t kBytes = sizeof(T), kSide = 16 / kBytes;
  if (std::min(m.rows, m.cols) >= kSide) return byTiles(hn::ScalableTag<T>(), m);
  // Short rows without gaps may be read past their ends, all but the last few.
  const bool isDense = m.cols > 0 && m.fromPitch == m.cols * kBytes;
  if constexpr (kBytes <= 2) {
    if (!isDense && std::min(m.rows, m.cols) >= kSide / 2) return byTiles(hn::Full64<T>(), m);
  }
  const int64_t tiled = isDense && m.rows >= 2 * kSide ? m.rows - kSide / m.cols : 0;
  if (tiled > 0) byTiles(hn::ScalableTag<T>(), {m.from, m.fromPitch, m.to, m.toPitch, tiled, m.cols});
  byTokens<kBytes>(
      {m.from + tiled * m.fromPitch, m.fromPitch, m.to + tiled * kBytes, m.toPitch, m.rows - tiled, m.cols});
}

#endif

}  // namespace

void transposeMatrix(const void* from, int64_t fromPitch, void* to, int64_t toPitch, int64_t rows, int64_t cols,
                     int64_t tokenBytes) {
  const Matrices m{static_cast<const uint8_t*>(from), fromPitch, static_cast<uint8_t*>(to), toPitch, rows, cols};
  switch (tokenBytes) {
    case 1: return byVectors<uint8_t>(m);
    case 2: return byVectors<uint16_t>(m);
    case 4: return byVectors<uint32_t>(m);
    case 8: return byVectors<uint64_t>(m);
    default: return byTokens<16>(m);
  }
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(transposeMatrix);

void transpose(const void* from, int64_t fromPitch, void* to, int64_t toPitch, int64_t rows, int64_t cols,
               int64_t tokenBytes) {
  HWY_DYNAMIC_DISPATCH(transposeMatrix)(from, fromPitch, to, toPitch, rows, cols, tokenBytes);
}

}  // namespace mdsdf::kernels
#endif
