// A file that lives in memory alone, for encoders and programs that want a file.
#pragma once

#include "io/file.hpp"

namespace mdsdf::io {

class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  /// To hand to a writer.
  StagedFile staged() const;
  std::string bytes() const;

 private:
  int descriptor_;
};

}  // namespace mdsdf::io
