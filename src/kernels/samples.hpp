// Between tokens and the samples that files store. Views of int16 carry unsigned or float16 words where so named.
#pragma once

#include <utility>

#include "core/view.hpp"

namespace mdsdf::kernels {

/// Reverses the bytes of each of `count` words of 2, 4 or 8 bytes.
void swapBytes(std::byte* data, int64_t wordBytes, int64_t count);

/// Any bytes to uint8 0 or 1.
void widenBools(const View& from, const View& to);
/// float16 to float32.
void widenHalves(const View& from, const View& to);
/// Unsigned words to int32.
void widenWords(const View& from, const View& to);

/// Divides uint8, int16, int32 or float32 tokens by `divisor`, into float32; or float64 tokens, into float64.
void divideSamples(const View& from, double divisor, const View& to);

/// The BT.601 brightness of three planes of float32 or float64.
void luma(const View& rgb, const View& to);

/// Maps `low`..`high` to 0..`top`, rounding ties upward and clipping; NaN gives 0. From float32 or float64, to uint8 or
/// unsigned words.
void quantise(const View& from, double low, double high, int top, const View& to);

/// Rounds one row of float32 or float64 from -1..1 to `bits` bits, at the top of int16 or int32 samples. It clips, NaN
/// gives 0, and it tells whether all tokens were within -1..1. float32 allows at most 24 bits, and int16 needs it.
bool toFullScale(const View& from, int bits, const View& to);

/// The least and the greatest finite token of float32 or float64; infinities, the wrong way round, if there is none.
std::pair<double, double> finiteRange(const View& view);

/// `to[i] = a[i] - b[i]`, modulo 256.
void subtractBytes(const std::byte* a, const std::byte* b, std::byte* to, int64_t count);

}  // namespace mdsdf::kernels
