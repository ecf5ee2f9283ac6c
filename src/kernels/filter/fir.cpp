#include "kernels/filter/fir.hpp"

#include <cmath>

#include "core/diagnostic.hpp"
#include "kernels/convert.hpp"
#include "kernels/fft/loops.hpp"
#include "kernels/filter/strip_filter.hpp"
#include "kernels/filter/tiles.hpp"

namespace mdsdf::kernels {
namespace {

using FirPtr = std::unique_ptr<const Fir>;
__extension__ using Int128 = __int128;

constexpr int64_t kStripRows = 128;
constexpr int64_t kTileTokens = 1 << 13;
// Sums of integers below these are exact in float32, in float64, and after rounding a float64 transform.
constexpr double kExactInFloat = 0x1p24, kExactInDouble = 0x1p53, kExactByTransform = 0x1p42;
// From here on a transform in float64 beats direct sums in float32.
constexpr int64_t kManyTaps = 128;
constexpr int64_t kMostCountingTaps = 1024;

// Calls `visit(place in the window, index of the tap)` in the order of a Stencil's weights.
template <typename Visit>
void forEachTap(const Shape& shape, Visit&& visit) {
  forEachRow(shape, [&](Index at) {
    for (; at[Col] < shape[Col]; ++at[Col]) visit(at, shape - kUnit - at);
  });
}

Stencil stencilOf(const View& taps, Type tokens, bool imaginary = false) {
  const Shape& shape = taps.shape;
  Stencil stencil{{}, shape[Plane] * shape[Frame], shape[Row], shape[Col], tokens.isComplex() ? 2 : 1};
  forEachTap(shape, [&](const Index&, const Index& tap) {
    stencil.weights.push_back(imaginary ? valueAt(taps, tap).imag() : valueAt(taps, tap).real());
  });
  return stencil;
}

// Real taps on tokens of type T, or on pairs of them.
template <typename T>
class RealTaps final : public Fir {
 public:
  RealTaps(const Shape& taps, const Stencil& stencil, Liberties liberties = {},
           decltype(planStripFilter<T>)* plan = planStripFilter<T>)
      : taps_(taps), step_(stencil.step), filter_(plan(stencil, liberties)) {}

  void apply(const View& window, const View& out, Scratch& scratch) const override {
    apply(window, nullptr, out, scratch);
  }

  void apply(const View& window, const View* multipliers, const View& out, Scratch& scratch) const {
    const Scratch::Scope scope(scratch);
    const int64_t most = std::min(kStripRows, out.shape[Row]);
    const int64_t windowRows = (most + taps_[Row] - 1) * taps_[Plane] * taps_[Frame];
    T** to = scratch.take<T*>(most + 2 * windowRows);
    T **from = to + most, **by = multipliers ? from + windowRows : nullptr;
    forEachTile(out.shape, {most, out.shape[Col], 1, 1}, [&](const Box& strip) {
      const int64_t rows = strip.shape()[Row];
      T** next = from;
      forEachRow(with(taps_, Row, 1),
                 [&](const Index& layer) { next = listRows(window, strip.lo + layer, rows + taps_[Row] - 1, next); });
      if (multipliers) listRows(*multipliers, strip.lo, rows + taps_[Row] - 1, by);
      listRows(out, strip.lo, rows, to);
      filter_->apply({{from}, {to}, rows, out.shape[Col] * step_, {by}}, scratch);
    });
  }

 private:
  static T** listRows(const View& view, const Index& first, int64_t count, T** list) {
    std::byte* row = view.address(first);
    const int64_t pitch = view.stride[Row], seam = view.seam, rewind = view.rewind;
    for (int64_t i = first[Row]; i < first[Row] + count; ++i, row += pitch)
      *list++ = reinterpret_cast<T*>(row - (i >= seam ? rewind : 0));
    return list;
  }

  Shape taps_;
  int64_t step_;
  StripFilterPtr<T> filter_;
};

// A filter that needs room for intermediate results, which it makes a tile at a time.
class TiledFir : public Fir {
 public:
  void apply(const View& window, const View& out, Scratch& scratch) const final {
    // Tiles are large beside the margins, which are read once for each of them.
    const int64_t leastRows = std::min(out.shape[Row], 4 * margin_[Row] + 1);
    const int64_t cols = std::min(out.shape[Col], roundUp(std::max(kTileTokens / leastRows, 32 * margin_[Col]), 256));
    const int64_t rows = roundUp(std::max(leastRows, kTileTokens / cols), leastRows > 1 ? 4 : 1);
    forEachTile(out.shape, {rows, cols, 1, 1}, [&](const Box& tile) {
      const Scratch::Scope scope(scratch);
      applyToTile(window.sub({tile.lo, tile.hi + margin_}), out.sub(tile), scratch);
    });
  }

 protected:
  explicit TiledFir(const Shape& taps) : margin_(taps - kUnit) {}
  virtual void applyToTile(const View& window, const View& out, Scratch& scratch) const = 0;

  static View convertedCopy(const View& from, Type type, Scratch& scratch) {
    const View to = takeView(scratch, type, from.shape);
    const Box whole{{}, from.shape};
    const int64_t seam = std::clamp<int64_t>(from.seam, 0, from.shape[Row]);
    for (const Box& part : {whole.along(Row, 0, seam), whole.along(Row, seam, from.shape[Row])})
      if (!part.empty()) convert({from.row<std::byte>(part.lo), from.type, part.shape(), from.stride}, to.sub(part));
    return to;
  }

 private:
  Index margin_;
};

template <typename T>
class ComplexTaps final : public TiledFir {
 public:
  ComplexTaps(const View& taps, Type tokens)
      : TiledFir(taps.shape),
        real_(taps.shape, stencilOf(taps, tokens)),
        imaginary_(taps.shape, stencilOf(taps, tokens, true)) {}

 private:
  void applyToTile(const View& window, const View& out, Scratch& scratch) const override {
    const View a = takeView(scratch, window.type, out.shape), b = takeView(scratch, window.type, out.shape);
    real_.apply(window, a, scratch);
    imaginary_.apply(window, b, scratch);
    forEachRow(out.shape, [&](const Index& at) {
      if (window.type.isComplex())
        addTimesJ_(a.at<T>(at), b.at<T>(at), out.at<T>(at), out.shape[Col]);
      else
        zip_({a.at<T>(at), b.at<T>(at)}, out.shape[Col], {1, 1}, out.at<T>(at));
    });
  }

  RealTaps<T> real_, imaginary_;
  decltype(FilterLoops<T>::addTimesJ) addTimesJ_ = filterLoops<T>().addTimesJ;
  decltype(FftLoops<T>::zip) zip_ = fftLoops<T>().zip;
};

// Integer and fixed-point sums that floating point holds exactly.
template <typename T>
class ExactInFloating final : public TiledFir {
  static constexpr Type kWork = std::is_same_v<T, double> ? kFloat64 : kFloat32;

 public:
  ExactInFloating(const View& taps, long double bound)
      : TiledFir(taps.shape),
        transforms_(kWork.isDouble() && bound <= kExactByTransform && volume(taps.shape) >= kManyTaps),
        fitsInt32_(bound <= std::numeric_limits<int32_t>::max()),
        inner_(taps.shape, stencilOf(taps, kWork), {.roundWeights = false, .transform = transforms_}) {}

 private:
  void applyToTile(const View& window, const View& out, Scratch& scratch) const override {
    const bool isPlain = !out.type.isFixed() && !transforms_ && fitsInt32_;
    // The filter hides the wait for the output's memory, which a bare conversion would not.
    const bool inPlace = isPlain && kWork.bytes() == out.type.bytes();
    const View sums = inPlace ? View{out.data, kWork, out.shape, out.stride} : takeView(scratch, kWork, out.shape);
    inner_.apply(convertedCopy(window, kWork, scratch), sums, scratch);
    if (!isPlain) return convert(sums, out);
    forEachRow(out.shape, [&](const Index& at) { toInt32_(sums.at<T>(at), out.at<int32_t>(at), out.shape[Col]); });
  }

  bool transforms_, fitsInt32_;
  RealTaps<T> inner_;
  decltype(FilterLoops<T>::toInt32) toInt32_ = filterLoops<T>().toInt32;
};

Type widest(Type type) { return fixedType(kMaxFixedBits - type.fractionBits, type.fractionBits); }

// Sums of more than 53 bits.
class ExactInIntegers final : public TiledFir {
 public:
  explicit ExactInIntegers(const View& taps) : TiledFir(taps.shape) {
    const Array whole = converted(taps, widest(taps.type));
    forEachTap(taps.shape, [&](const Index& place, const Index& tap) {
      if (const int64_t weight = *whole.view().at<int64_t>(tap); weight != 0) terms_.emplace_back(place, weight);
    });
  }

 private:
  void applyToTile(const View& window, const View& out, Scratch& scratch) const override {
    const View tokens = convertedCopy(window, widest(window.type), scratch);
    const int64_t cols = out.shape[Col];
    auto* sums = scratch.take<Int128>(cols);
    forEachRow(out.shape, [&](const Index& at) {
      std::fill_n(sums, cols, 0);
      for (const auto& [place, weight] : terms_) {
        const int64_t* x = tokens.at<int64_t>(at + place);
        for (int64_t col = 0; col < cols; ++col) sums[col] += Int128{x[col]} * weight;
      }
      if (out.type.isFixed()) return void(std::copy_n(sums, cols, out.at<int64_t>(at)));
      if (std::any_of(sums, sums + cols, [](Int128 sum) { return sum != static_cast<int32_t>(sum); }))
        throw RunFailure("overflow: a sum does not fit int32");
      std::copy_n(sums, cols, out.at<int32_t>(at));
    });
  }

  std::vector<std::pair<Index, int64_t>> terms_;
};

FirPtr planExact(const View& taps, Type in) {
  const Type tokens = fixedOf(in);
  const int bits = tokens.integerBits - 1 + tokens.fractionBits + taps.type.fractionBits;
  const long double bound = std::ldexp(absoluteSum(taps), bits);
  if (bound <= kExactInFloat && volume(taps.shape) < kManyTaps)
    return std::make_unique<ExactInFloating<float>>(taps, bound);
  if (bound <= kExactInDouble) return std::make_unique<ExactInFloating<double>>(taps, bound);
  return std::make_unique<ExactInIntegers>(taps);
}

// Whole taps often count things, and users compare the counts exactly.
Liberties libertiesWith(const View& taps) {
  const bool counts = leastTypeFor(taps).isInteger() && volume(taps.shape) <= kMostCountingTaps;
  return {!counts, !counts};
}

template <typename T>
FirPtr planFloating(const View& taps, Type in, Type out) {
  if (in != out || leastTypeFor(taps).isComplex()) return std::make_unique<ComplexTaps<T>>(taps, in);
  return std::make_unique<RealTaps<T>>(taps.shape, stencilOf(taps, in), libertiesWith(taps));
}

template <typename T>
ProductFir planProducts(const View& taps, Type type) {
  return [fir = RealTaps<T>(taps.shape, stencilOf(taps, type), libertiesWith(taps), planProductFilter<T>)](
             const View& a, const View& b, const View& out, Scratch& scratch) { fir.apply(a, &b, out, scratch); };
}

}  // namespace

long double absoluteSum(const View& taps) {
  long double sum = 0;
  forEachIndex({{}, taps.shape}, [&](const Index& at) { sum += std::abs(valueAt(taps, at)); });
  return sum;
}

FirPtr planFir(const View& taps, Type in, Type out) {
  if (!out.isFloating()) return planExact(taps, in);
  return out.isDouble() ? planFloating<double>(taps, in, out) : planFloating<float>(taps, in, out);
}

bool suitsProducts(const View& taps) {
  return !leastTypeFor(taps).isComplex() && suitsProducts(stencilOf(taps, kFloat32));
}

ProductFir planProductFir(const View& taps, Type type) {
  return type.isDouble() ? planProducts<double>(taps, type) : planProducts<float>(taps, type);
}

}  // namespace mdsdf::kernels
