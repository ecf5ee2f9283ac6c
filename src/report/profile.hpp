// Where a run's time went.
#pragma once

#include "engine/recording.hpp"

namespace mdsdf {

/// Of one star, or of several that are fused, on all threads together.
struct StarTime {
  std::string name, type;
  double seconds = 0, share = 0;
  int64_t firings = 0, calls = 0;
};

/// The slowest first.
using Profile = std::vector<StarTime>;

Profile profileOf(const Model& model, const Recording& recording);

/// A heading row and one for each star, with the alignment `kProfileAlignment`.
std::vector<std::vector<std::string>> profileRows(const Profile& profile);
inline constexpr std::string_view kProfileAlignment = "llrrrr";
std::string profileText(const Profile& profile);

/// Each call, in Chrome's trace format.
std::string traceJson(const Model& model, const Recording& recording);

}  // namespace mdsdf
