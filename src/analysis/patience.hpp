// When a search gives up, and when it says how far it is.
#pragma once

#include <atomic>
#include <optional>

#include "core/stopwatch.hpp"

namespace mdsdf::analysis {

class Patience {
 public:
  Patience() = default;
  Patience(std::optional<double> seconds, const std::atomic<bool>* interrupted)
      : seconds_(seconds), interrupted_(interrupted) {}

  /// Once true, it stays so. Any thread may ask.
  bool exhausted() const {
    return (interrupted_ != nullptr && *interrupted_) || (seconds_ && watch_.seconds() >= *seconds_);
  }

  /// True every few seconds.
  bool progressIsDue() {
    constexpr double kInterval = 2;
    if (watch_.seconds() < lastProgress_ + kInterval) return false;
    lastProgress_ = watch_.seconds();
    return true;
  }

 private:
  Stopwatch watch_;
  std::optional<double> seconds_;
  const std::atomic<bool>* interrupted_ = nullptr;
  double lastProgress_ = 0;
};

}  // namespace mdsdf::analysis
