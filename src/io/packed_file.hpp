// Boxes of a file whose tokens lie packed in some order of the axes.
#pragma once

#include <atomic>
#include <mutex>

#include "io/token_file.hpp"
#include "io/write_behind.hpp"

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

  void read(const Index& at, const View& to, Scratch& scratch);
  void write(const Index& at, const View& from);
  /// Ends the writing.
  void flush() { writes_.flush(); }

 private:
  /// The largest part of `view` that lies in one piece in the file.
  Shape runOf(const View& view) const;
  bool isScattered(const View& view) const;
  void readRun(int64_t offset, const View& to, Scratch& scratch) const;
  /// Null if the file cannot be mapped.
  std::byte* mapping(bool writing, int64_t offset);

  const File& file_;
  int64_t start_, end_;
  Index stride_;
  std::array<Axis, 4> fastestFirst_ = kAxes;
  WriteBehind writes_{file_};
  std::once_flag reserveOnce_, mapOnce_;
  bool reserved_ = false;
  std::byte* mapping_ = nullptr;
  std::atomic<int64_t> releasedAt_ = 0;
};

/// Writes `header`, and after it `bytes` of tokens.
std::unique_ptr<Writer> createPacked(const StagedFile& file, const std::string& header, int64_t bytes,
                                     const Index& stride);

/// How many bytes into a layout the token `at` lies.
constexpr int64_t offsetOf(const Index& at, const Index& stride) {
  return at[Row] * stride[Row] + at[Col] * stride[Col] + at[Plane] * stride[Plane] + at[Frame] * stride[Frame];
}

}  // namespace mdsdf::io
