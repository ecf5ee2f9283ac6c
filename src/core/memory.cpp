#include "core/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "core/index.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kHugePage = 2 << 20;
// From here on, one huge page costs less than the small pages' faults.
constexpr int64_t kLeastMapped = 256 << 10;

}  // namespace

Memory::Memory(int64_t bytes) : size_(bytes) {
  const int64_t padded = roundUp(bytes, kCacheLine) + kCacheLine;
  if (bytes < kLeastMapped) {
    data_.reset(static_cast<std::byte*>(std::aligned_alloc(kCacheLine, padded)));
    if (!data_) throw std::bad_alloc();
    std::memset(data_.get(), 0, padded);
    return;
  }
  // Map a huge page more than is needed, then trim to the aligned part.
  const size_t length = roundUp(padded, kHugePage);
  void* mapping = mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  const int64_t head = floorMod(-reinterpret_cast<std::intptr_t>(mapping), kHugePage);
  std::byte* start = static_cast<std::byte*>(mapping) + head;
  if (head > 0) munmap(mapping, head);
  munmap(start + length, kHugePage - head);
  madvise(start, length, MADV_HUGEPAGE);
  data_ = {start, Release{length}};
}

void Memory::Release::operator()(std::byte* data) const {
  if (mappedBytes > 0)
    munmap(data, mappedBytes);
  else
    std::free(data);
}

int64_t machineMemory() {
  const auto installed = static_cast<rlim_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<int64_t>(std::min(installed, limit.rlim_cur));
}

int64_t Scratch::bytes() const {
  int64_t total = 0;
  for (const Memory& block : blocks_) total += block.size();
  return total;
}

void Scratch::grow(int64_t bytes) {
  if (taken_ == blocks_.size()) blocks_.emplace_back();
  blocks_[taken_] = Memory(std::max(bytes, blocks_[taken_].size() * 3 / 2));
}

}  // namespace mdsdf
