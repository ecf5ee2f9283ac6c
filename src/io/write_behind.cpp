#include "io/write_behind.hpp"

#include <cstring>

#include "core/parallel.hpp"

namespace mdsdf::io {
namespace {

constexpr std::int64_t kWriteBoundary = 256 << 10;

}  // namespace

std::byte* WriteBehind::place(std::int64_t offset, std::int64_t bytes) {
  Pending& pending = ownPending();
  const bool follows = offset == pending.offset + pending.size;
  writeFirst(follows ? offset / kWriteBoundary * kWriteBoundary - pending.offset : pending.size, pending);
  pending.offset = offset - pending.size;
  pending.size += bytes;
  if (std::ssize(pending.bytes) < pending.size) pending.bytes.resize(pending.size);
  return pending.bytes.data() + pending.size - bytes;
}

void WriteBehind::flush() {
  for (auto& [thread, pending] : byThread_) writeFirst(pending.size, pending);
}

WriteBehind::Pending& WriteBehind::ownPending() {
  const std::scoped_lock lock(lock_);
  return byThread_[threadNumber()];
}

void WriteBehind::writeFirst(std::int64_t bytes, Pending& pending) const {
  if (bytes <= 0) return;
  file_.write(pending.offset, pending.bytes.data(), bytes);
  pending.offset += bytes;
  pending.size -= bytes;
  std::memmove(pending.bytes.data(), pending.bytes.data() + bytes, pending.size);
}

}  // namespace mdsdf::io
