#include "io/memory_file.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace mdsdf::io {
namespace {

constexpr const char* kName = "a file in memory";

}  // namespace

MemoryFile::MemoryFile() : descriptor_(memfd_create("mdsdf", MFD_CLOEXEC)) {
  if (descriptor_ < 0) failToWrite(kName, std::strerror(errno));
}

MemoryFile::~MemoryFile() { close(descriptor_); }

StagedFile MemoryFile::staged() const { return {fmt::format("/proc/self/fd/{}", descriptor_), kName}; }

std::string MemoryFile::bytes() const {
  const File file(staged().temporary);
  return file.head(file.size());
}

}  // namespace mdsdf::io
