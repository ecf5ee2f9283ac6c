#include "kernels/bits.hpp"

// The one instruction set with a vector population count. No other kernel gains from it.
#define HWY_WANT_AVX3_DL
#undef MDSDF_FAULTY_TARGETS  // Nothing here narrows an integer.
#define MDSDF_FAULTY_TARGETS 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 16>;
constexpr int kVectors = 4;

template <typename T>
void packSignsOf(const T* tokens, int64_t pixels, const T* levels, int64_t channels, uint32_t* words) {
  const hn::CappedTag<T, 16> d;
  const int64_t lanes = hn::Lanes(d);
  const auto pack = [&](int64_t first, int64_t count) HWY_ATTR {
    uint64_t word = 0;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i += lanes) {
      uint8_t bits[8]{};
      hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, tokens + first + i), hn::LoadU(d, levels + first + i)), bits);
      word |= static_cast<uint64_t>(bits[0] | bits[1] << 8) << i;
    }
    return static_cast<uint32_t>(word & ((uint64_t{1} << count) - 1));
  };
  for (int64_t pixel = 0; pixel < pixels; ++pixel, tokens += channels) {
    int64_t first = 0;
    for (; first + kWordBits <= channels; first += kWordBits) *words++ = pack(first, kWordBits);
    if (first < channels) *words++ = pack(first, channels - first);
  }
}

/// A few vectors of filters, from `first` on, on a few windows at once.
template <int kJobs>
void applyTile(const SignFilters::Bank& bank, int64_t first, const SignFilters::Job* jobs, int64_t pitch) {
  const Words d;
  const int64_t lanes = hn::Lanes(d), step = bank.words.shape()[Col];
  const uint32_t* weights = bank.words.data<uint32_t>() + first;
  hn::Vec<Words> differing[kJobs * kVectors];
#pragma GCC unroll 16
  for (auto& count : differing) count = hn::Zero(d);
  for (int64_t row = 0; row < bank.rows; ++row)
    for (int64_t word = 0; word < bank.rowWords; ++word, weights += step) {
#pragma GCC unroll 4
      for (int job = 0; job < kJobs; ++job) {
        const auto signs = hn::Set(d, reinterpret_cast<const uint32_t*>(jobs[job].window + row * pitch)[word]);
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) {
          auto& count = differing[job * kVectors + v];
          count = hn::Add(count, hn::PopulationCount(hn::Xor(signs, hn::Load(d, weights + v * lanes))));
        }
      }
    }
  const auto all = hn::Set(d, bank.signs);
  const int64_t left = bank.filters - first;
#pragma GCC unroll 16
  for (int i = 0; i < kJobs * kVectors; ++i) {
    const int64_t at = i % kVectors * lanes;
    const auto sums = hn::Sub(all, hn::Add(differing[i], differing[i]));
    auto* to = reinterpret_cast<uint32_t*>(jobs[i / kVectors].sums) + first;
    if (at + lanes <= left)
      hn::StoreU(sums, d, to + at);
    else if (at < left)
      hn::BlendedStore(sums, hn::FirstN(d, left - at), d, to + at);
  }
}

}  // namespace

void packRow(const std::byte* tokens, int64_t pixels, const Array& levels, uint32_t* words) {
  if (levels.type() == kInt32)
    packSignsOf(reinterpret_cast<const int32_t*>(tokens), pixels, levels.data<int32_t>(), levels.size(), words);
  else
    packSignsOf(reinterpret_cast<const double*>(tokens), pixels, levels.data<double>(), levels.size(), words);
}

void applyBank(const SignFilters::Bank& bank, std::span<const SignFilters::Job> jobs, int64_t pitch) {
  constexpr int kJobs = HWY_TARGET == HWY_AVX3_DL ? 4 : 1;
  for (int64_t first = 0; first < bank.filters; first += kVectors * hn::Lanes(Words())) {
    size_t job = 0;
    for (; job + kJobs <= jobs.size(); job += kJobs) applyTile<kJobs>(bank, first, &jobs[job], pitch);
    for (; job < jobs.size(); ++job) applyTile<1>(bank, first, &jobs[job], pitch);
  }
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(packRow);
HWY_EXPORT(applyBank);

void packSigns(const std::byte* tokens, int64_t pixels, const Array& levels, uint32_t* words) {
  HWY_DYNAMIC_DISPATCH(packRow)(tokens, pixels, levels, words);
}

SignFilters::SignFilters(const View& weights) {
  constexpr int64_t kWidestTile = 64;
  const Shape& shape = weights.shape;
  const int64_t rows = shape[Row], cols = shape[Col], channels = shape[Plane], filters = shape[Frame];
  const int64_t pixelWords = wordsFor(channels);
  bank_ = {filters, rows, cols * pixelWords, rows * cols * channels,
           Array(kInt32, {rows * cols * pixelWords, roundUp(filters, kWidestTile), 1, 1})};
  forEachIndex({{}, {rows, cols, pixelWords, filters}}, [&](const Index& at) {
    const int64_t first = at[Plane] * kWordBits;
    const auto* signs = weights.at<int8_t>(with(at, Plane, first));
    uint32_t word = 0;
    for (int64_t bit = 0; bit < std::min(kWordBits, channels - first); ++bit)
      word |= static_cast<uint32_t>(signs[bit * weights.stride[Plane]] > 0) << bit;
    *bank_.words.view().at<uint32_t>({(at[Row] * cols + at[Col]) * pixelWords + at[Plane], at[Frame]}) = word;
  });
}

void SignFilters::apply(std::span<const Job> jobs, int64_t pitch) const {
  HWY_DYNAMIC_DISPATCH(applyBank)(bank_, jobs, pitch);
}

}  // namespace mdsdf::kernels
#endif
