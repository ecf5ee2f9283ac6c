// A layer's trained numbers, or seeded random ones where there are none yet.
#pragma once

#include "star/registry.hpp"

namespace mdsdf::neural {

inline constexpr const char* kFamily = "Neural networks";
/// No layer has more channels or filters, or a window with more rows or columns.
inline constexpr int64_t kMaxChannels = 1 << 20;

inline SettingSpec modelSetting() {
  return {"model", SettingKind::Text, kOptional,
          "The folder that holds that file; or `random`, for seeded random +1 and -1 in its place."};
}

class Trained {
 public:
  /// Reads the matrix setting `name`, which must have `shape`.
  Trained(const Settings& settings, const std::string& name, const Shape& shape);

  /// The values, for a run. If they are random, it says so, once in the process.
  const Array& use() const;
  const Array& values() const { return values_; }

 private:
  Array values_;
  std::optional<Location> askedForRandom_;
};

}  // namespace mdsdf::neural
