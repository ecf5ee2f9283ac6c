// Tidying up when a signal ends the process.
#pragma once

#include <functional>
#include <mutex>

namespace mdsdf::io {

/// While it lives, Ctrl-C, SIGTERM and their kin run `tidy` on a thread of their own before they end the process.
class InterruptGuard {
 public:
  explicit InterruptGuard(std::function<void()> tidy);
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  /// Holds off all tidying. Take it to change what a `tidy` reads; once tidying has begun, this never returns.
  static std::unique_lock<std::mutex> postpone();

 private:
  std::function<void()> tidy_;
};

}  // namespace mdsdf::io
