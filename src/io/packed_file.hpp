// Boxes of a file whose tokens lie packed in some order of the axes.
#pragma once

#include <atomic>
#include <mutex>

#include "io/token_file.hpp"

namespace mdsdf::io {

/// Moves tokens without looking at them. Long runs of adjacent tokens take a system call each; scattered ones, such as
/// a column, go through a mapping of the file.
class PackedFile {
 public:
  /// The tokens take up `file` from `start` to `end`.
  PackedFile(const File& file, int64_t start, int64_t end, const Index& stride);
  PackedFile(const PackedFile&) = delete;
  PackedFile& operator=(const PackedFile&) = delete;
  ~PackedFile();

  void read(const Index& at, const View& to, Scratch& scratch) { transfer(false, at, to, scratch); }
  void write(const Index& at, const View& from, Scratch& scratch) { transfer(true, at, from, scratch); }

 private:
  void transfer(bool writing, const Index& at, const View& view, Scratch& scratch);
  void transferRun(bool writing, int64_t offset, const View& view, Scratch& scratch) const;
  /// Null if the file cannot be mapped.
  std::byte* mapping(bool writing, int64_t offset);

  const File& file_;
  int64_t start_, end_;
  Index stride_;
  std::array<Axis, 4> fastestFirst_ = kAxes;
  std::once_flag mapOnce_;
  std::byte* mapping_ = nullptr;
  std::atomic<int64_t> releasedAt_ = 0;
};

/// How many bytes into a layout the token `at` lies.
constexpr int64_t offsetOf(const Index& at, const Index& stride) {
  return at[Row] * stride[Row] + at[Col] * stride[Col] + at[Plane] * stride[Plane] + at[Frame] * stride[Frame];
}

}  // namespace mdsdf::io
