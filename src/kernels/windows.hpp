// Window functions, for tapers and for designed filters.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace mdsdf::kernels {

enum class WindowKind { Rectangular, Bartlett, Hann, Hamming, Blackman, BlackmanHarris, FlatTop, Kaiser };
inline constexpr std::array<std::string_view, 8> kWindowNames{"rectangular", "bartlett",       "hann",    "hamming",
                                                              "blackman",    "blackmanharris", "flattop", "kaiser"};
/// Past this, a Kaiser window's Bessel function overflows.
inline constexpr double kMaxKaiserBeta = 700;

/// As `scipy.signal.get_window`. A periodic window suits spectra, and a symmetric one filters. Only Kaiser uses `beta`.
std::vector<double> windowFunction(WindowKind kind, std::int64_t size, bool periodic, double beta);

}  // namespace mdsdf::kernels
