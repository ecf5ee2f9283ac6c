// Joins each thread's consecutive writes to a file into large, aligned ones.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "io/file.hpp"

namespace mdsdf::io {

/// Linux caches an aligned write in a few large pages, and takes half as long over it as over a ragged one.
class WriteBehind {
 public:
  explicit WriteBehind(const File& file) : file_(file) {}

  /// Where to put the `bytes` bytes that belong at `offset`. Valid until this thread's next call.
  std::byte* place(std::int64_t offset, std::int64_t bytes);
  /// Writes what every thread has left. No thread may be placing bytes.
  void flush();

 private:
  struct Pending {
    std::int64_t offset = 0, size = 0;
    std::vector<std::byte> bytes;
  };
  Pending& ownPending();
  void writeFirst(std::int64_t bytes, Pending& pending) const;

  const File& file_;
  std::mutex lock_;
  std::map<int, Pending> byThread_;
};

}  // namespace mdsdf::io
