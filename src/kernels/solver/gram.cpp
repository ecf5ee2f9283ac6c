// A complex product takes three real ones, of three "parts": the real parts, the imaginary parts, and their sums. So a
// chunk of positions is packed with its real and imaginary parts apart, and the rest is real arithmetic in register
// tiles.
#include "kernels/solver/gram.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solver/gram.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/butterflies-inl.hpp"
#include "kernels/solver/chunks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

using namespace chunks;

/// Tiles have one of these sides, whichever suits the number of planes.
constexpr int kSmallSide = kManyRegisters ? 4 : 2, kLargeSide = kSmallSide + 1;
/// Vectors of positions in a chunk.
constexpr int kGramChunk = 16, kFormChunk = 4;
/// Vectors of positions in a tile of `bilinearForms`.
constexpr int kFormTile = kManyRegisters ? 4 : 2;

HWY_INLINE V weightsAt(const View& weights, const Slot& slot) {
  return hn::IfThenElseZero(hn::FirstN(kTag<float>, slot.count), load(weights.at<const float>({slot.row, slot.col})));
}

// What `pack` multiplies a chunk by.

struct Weights {
  Weights(const View& weights, const Slot* slots) {
    for (int s = 0; s < kGramChunk; ++s) values[s] = weightsAt(weights, slots[s]);
  }
  HWY_INLINE void apply(int s, V& x, V& y) const {
    x *= values[s];
    y *= values[s];
  }
  V values[kGramChunk];
};

/// The weights' complex square roots, with which one packed copy serves as both sides.
struct Roots {
  Roots(const View& weights, const Slot* slots) {
    for (int s = 0; s < kGramChunk; ++s) {
      const V weight = weightsAt(weights, slots[s]), root = hn::Sqrt(hn::Abs(weight));
      const auto negative = hn::Lt(weight, splat(0.0F));
      values[s] = {hn::IfThenZeroElse(negative, root), hn::IfThenElseZero(negative, root)};
    }
  }
  HWY_INLINE void apply(int s, V& x, V& y) const {
    const Complexes<float> product = times<float>({x, y}, values[s]);
    x = product.re;
    y = product.im;
  }
  Complexes<float> values[kGramChunk];
};

template <int kSide>
struct Sums {
  V parts[kParts][kSide][kSide];
};

/// Adds a chunk's products to a tile of sums, lane by lane. A tile on the diagonal leaves out its upper triangle.
template <bool kDiagonal, int kSide, int kChunk>
HWY_INLINE void gramTile(const Packed<kChunk>* left, const Packed<kChunk>* right, Sums<kSide>& sums,
                         Lookahead& lookahead) {
  MDSDF_UNROLL
  for (int part = 0; part < kParts; ++part) {
    const std::byte* ahead = lookahead.nextPlane();
    V sum[kSide][kSide];
    MDSDF_UNROLL
    for (int i = 0; i < kSide; ++i) {
      MDSDF_UNROLL
      for (int j = 0; j < kSide; ++j)
        if (!kDiagonal || j <= i) sum[i][j] = sums.parts[part][i][j];
    }
#pragma GCC unroll 1
    for (int s = 0; s < kChunk; ++s) {
      Lookahead::fetch(ahead, s);
      V y[kSide];
      MDSDF_UNROLL
      for (int j = 0; j < kSide; ++j) y[j] = right[j].part(part, s);
      MDSDF_UNROLL
      for (int i = 0; i < kSide; ++i) {
        const V x = kDiagonal ? y[i] : left[i].part(part, s);
        MDSDF_UNROLL
        for (int j = 0; j < kSide; ++j)
          if (!kDiagonal || j <= i) sum[i][j] = hn::MulAdd(x, y[j], sum[i][j]);
      }
    }
    MDSDF_UNROLL
    for (int i = 0; i < kSide; ++i) {
      MDSDF_UNROLL
      for (int j = 0; j < kSide; ++j)
        if (!kDiagonal || j <= i) sums.parts[part][i][j] = sum[i][j];
    }
  }
}

template <int kSide>
void gram(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  const bool symmetric = &a == &b;
  const int64_t down = ceilDiv(a.shape[Plane], kSide), across = ceilDiv(b.shape[Plane], kSide);
  const auto tilesAbove = [&](int64_t row) { return symmetric ? row * (row + 1) / 2 : row * across; };
  auto* const sums = scratch.take<Sums<kSide>>(tilesAbove(down));
  std::memset(static_cast<void*>(sums), 0, tilesAbove(down) * sizeof(*sums));
  auto* const room = scratch.take<Packed<kGramChunk>>((across + 1) * kSide);

  const std::span<const Slot> slots = slotsOf(a, b, weights, kGramChunk, scratch);
  for (size_t first = 0; first < slots.size(); first += kGramChunk) {
    Sums<kSide>* tile = sums;
    const Slot* chunk = &slots[first];
    Lookahead lookahead(a, b, slots[(first + kGramChunk) % slots.size()]);
    const auto addRow = [&](int64_t, const auto* left, const auto* right) HWY_ATTR __attribute__((noinline)) {
      for (; right < left; right += kSide) gramTile<false>(left, right, *tile++, lookahead);
      if (symmetric) gramTile<true>(left, left, *tile++, lookahead);
    };
    if (symmetric)
      eachTileRow<kSide>(a, b, chunk, Roots(weights, chunk), room, addRow);
    else
      eachTileRow<kSide>(a, b, chunk, Weights(weights, chunk), room, addRow);
  }

  for (int64_t i = 0; i < a.shape[Plane]; ++i)
    for (int64_t j = 0; j < (symmetric ? i + 1 : b.shape[Plane]); ++j) {
      const auto& parts = sums[tilesAbove(i / kSide) + j / kSide].parts;
      const V reals = parts[0][i % kSide][j % kSide], imaginaries = parts[1][i % kSide][j % kSide];
      const V mixed = hn::Sub(parts[2][i % kSide][j % kSide], hn::Add(reals, imaginaries));
      const Complex64 product(hn::GetLane(hn::SumOfLanes(kTag<float>, hn::Sub(reals, imaginaries))),
                              hn::GetLane(hn::SumOfLanes(kTag<float>, mixed)));
      *out.at<Complex64>({i, j}) = scale * product;
      if (symmetric) *out.at<Complex64>({j, i}) = scale * product;
    }
}

/// Adds to `total`, for a tile of planes i and one part, left[i] * sum_j factors[j][i] right[j]. The sum takes `whole`
/// planes j, and on the diagonal, where `left` comes next in `right`, those up to i too.
template <int kSide, int kPart, bool kDiagonal>
HWY_NOINLINE void formTile(const Packed<kFormChunk>* left, const Packed<kFormChunk>* right, const float* factors,
                           int64_t whole, V* HWY_RESTRICT total) {
  for (int first = 0; first < kFormChunk; first += kFormTile) {
    V sum[kSide][kFormTile], plane[kFormTile];
    const auto addPlane = [&](int64_t j, int firstRow) HWY_ATTR __attribute__((always_inline)) {
      MDSDF_UNROLL
      for (int s = 0; s < kFormTile; ++s) plane[s] = right[j].part(kPart, first + s);
      MDSDF_UNROLL
      for (int i = 0; i < kSide; ++i) {
        const V factor = splat(factors[j * kSide + i]);
        MDSDF_UNROLL
        for (int s = 0; s < kFormTile; ++s)
          if (i >= firstRow) sum[i][s] = hn::MulAdd(factor, plane[s], sum[i][s]);
      }
    };
    MDSDF_UNROLL
    for (int i = 0; i < kSide * kFormTile; ++i) sum[i / kFormTile][i % kFormTile] = splat(0.0F);
    for (int64_t j = 0; j < whole; ++j) addPlane(j, 0);
    MDSDF_UNROLL
    for (int i = 0; i < kSide; ++i) {
      if (kDiagonal) addPlane(whole + i, i);
      MDSDF_UNROLL
      for (int s = 0; s < kFormTile; ++s)
        total[first + s] =
            hn::MulAdd(sum[i][s], kDiagonal ? plane[s] : left[i].part(kPart, first + s), total[first + s]);
    }
  }
}

template <int kSide, bool kDiagonal>
constexpr std::array kFormTiles{formTile<kSide, 0, kDiagonal>, formTile<kSide, 1, kDiagonal>,
                                formTile<kSide, 2, kDiagonal>};

template <int kSide>
void forms(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  const bool symmetric = &a == &b;
  // As [part][tile of i][j][i within the tile].
  const int64_t across = roundUp(b.shape[Plane], kSide), partSize = roundUp(a.shape[Plane], kSide) * across;
  float* const factors = scratch.take<float>(kParts * partSize);
  std::memset(factors, 0, kParts * partSize * sizeof(float));
  for (int64_t i = 0; i < a.shape[Plane]; ++i)
    for (int64_t j = 0; j < (symmetric ? i + 1 : b.shape[Plane]); ++j) {
      Complex64 entry = *matrix.at<const Complex64>({i, j});
      if (symmetric && j < i) entry += *matrix.at<const Complex64>({j, i});
      entry *= scale;
      float* factor = factors + (i / kSide * across + j) * kSide + i % kSide;
      factor[0] = entry.real() - entry.imag();
      factor[partSize] = -entry.real() - entry.imag();
      factor[2 * partSize] = entry.imag();
    }
  auto* const room = scratch.take<Packed<kFormChunk>>(across + kSide);

  const std::span<const Slot> slots = slotsOf(a, b, out, kFormChunk, scratch);
  for (size_t first = 0; first < slots.size(); first += kFormChunk) {
    const Slot* chunk = &slots[first];
    Lookahead lookahead(a, b, slots[(first + kFormChunk) % slots.size()]);
    const int64_t planesAhead = ceilDiv(lookahead.planes(), kParts * ceilDiv(a.shape[Plane], kSide));
    V total[kFormChunk];
    MDSDF_UNROLL
    for (V& sum : total) sum = splat(0.0F);
    eachTileRow<kSide>(a, b, chunk, Unweighted(), room, [&](int64_t i, const auto* left, const auto* right) HWY_ATTR {
      const auto& tiles = symmetric ? kFormTiles<kSide, true> : kFormTiles<kSide, false>;
      for (int part = 0; part < kParts; ++part) {
        for (int64_t n = 0; n < planesAhead; ++n) {
          const std::byte* ahead = lookahead.nextPlane();
          MDSDF_UNROLL
          for (int s = 0; s < kFormChunk; ++s) Lookahead::fetch(ahead, s);
        }
        tiles[part](left, right, factors + part * partSize + i * across, symmetric ? i : b.shape[Plane], total);
      }
    });
    MDSDF_UNROLL
    for (int s = 0; s < kFormChunk; ++s)
      storeUpTo(total[s], out.at<float>({chunk[s].row, chunk[s].col}), chunk[s].count);
  }
}

/// A large tile loads less for each product, which is worth a tenth more padding.
bool prefersLargeTiles(const View& a, const View& b) {
  const auto products = [&](int64_t side) { return roundUp(a.shape[Plane], side) * roundUp(b.shape[Plane], side); };
  return products(kLargeSide) * 9 <= products(kSmallSide) * 10;
}

/// `a` itself if `b` views the same tokens.
const View& second(const View& a, const View& b) {
  const bool same = a.data == b.data && a.shape == b.shape && with(a.stride, Frame, 0) == with(b.stride, Frame, 0);
  return same ? a : b;  // NOLINT(bugprone-return-const-ref-from-parameter): callers compare addresses
}

}  // namespace

void gramOfPlanes(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  (prefersLargeTiles(a, b) ? gram<kLargeSide> : gram<kSmallSide>)(a, second(a, b), weights, scale, out, scratch);
}

void formsOfPlanes(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  (prefersLargeTiles(a, b) ? forms<kLargeSide> : forms<kSmallSide>)(a, second(a, b), matrix, scale, out, scratch);
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(gramOfPlanes);
HWY_EXPORT(formsOfPlanes);

void weightedGram(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(gramOfPlanes)(a, b, weights, scale, out, scratch);
}

void bilinearForms(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch) {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(formsOfPlanes)(a, b, matrix, scale, out, scratch);
}

}  // namespace mdsdf::kernels
#endif
