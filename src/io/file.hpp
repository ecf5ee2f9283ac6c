// An open file, read and written at given offsets, so that threads can share it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/diagnostic.hpp"

namespace mdsdf::io {

/// A file from `Outputs::stage`, and the name that users know it by.
struct StagedFile {
  std::filesystem::path temporary, name;
};

/// "cannot read 'PATH': CAUSE"
[[noreturn]] void failToRead(const std::filesystem::path& path, std::string_view cause,
                             std::vector<std::string> notes = {});
/// "cannot write 'PATH': CAUSE", as a RunFailure.
[[noreturn]] void failToWrite(const std::filesystem::path& path, std::string_view cause,
                              std::vector<std::string> notes = {});
inline constexpr std::string_view kTruncated = "the file is truncated", kChanged = "it changed during the run";

/// Fails before the work if the disk cannot take so many bytes.
void requireRoom(const StagedFile& file, std::int64_t bytes);

/// ".png" for "A.PNG".
std::string extensionOf(const std::filesystem::path& path);

void writeText(const StagedFile& file, std::string_view text);

class File {
 public:
  /// Opens a regular file to read.
  explicit File(const std::filesystem::path& path);
  /// Opens a staged file to write.
  explicit File(const StagedFile& staged);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::filesystem::path& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  /// When it was opened.
  std::int64_t size() const { return size_; }

  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  /// For a library that wants a stream. A file has only one.
  Stream stream() const;

  void read(std::int64_t offset, void* to, std::int64_t bytes) const;
  /// The first `bytes` bytes, or all that there are.
  std::string head(std::int64_t bytes) const;
  void write(std::int64_t offset, const void* from, std::int64_t bytes) const;
  /// Writes after what was appended before.
  void append(std::string_view bytes);
  /// Reports the write errors that some file systems hold back until now.
  void close();

 private:
  std::filesystem::path name_;
  bool writing_ = false;
  int descriptor_;
  std::int64_t size_ = 0, appended_ = 0;
};

}  // namespace mdsdf::io
