#include "io/packed_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

namespace mdsdf::io {
namespace {

constexpr int64_t kLeastRunBytes = 1 << 10, kMostRunBytes = 256 << 10;
// Mapped pages count as the process's memory, so they are handed back each time the work has moved on this far.
constexpr int64_t kReleaseBytes = 4 << 20;

}  // namespace

PackedFile::PackedFile(const File& file, int64_t start, int64_t end, const Index& stride)
    : file_(file), start_(start), end_(end), stride_(stride) {
  std::sort(fastestFirst_.begin(), fastestFirst_.end(), [&](Axis a, Axis b) { return stride[a] < stride[b]; });
}

PackedFile::~PackedFile() {
  if (mapping_) munmap(mapping_, end_);
}

void PackedFile::transfer(bool writing, const Index& at, const View& view, Scratch& scratch) {
  const int64_t bytes = view.type.bytes(), offset = start_ + offsetOf(at, stride_);
  Shape run = kUnit;
  for (const Axis axis : fastestFirst_)
    if (stride_[axis] == volume(run) * bytes) run[axis] = view.shape[axis];
  if (volume(run) * bytes < std::min(kLeastRunBytes, end_ - start_)) {
    if (std::byte* mapped = mapping(writing, offset))
      return writing ? scatter(view, mapped + offset, stride_) : gather(mapped + offset, stride_, view);
  }
  forEachPiece(view.shape, pieceShape(run, kMostRunBytes / bytes, fastestFirst_), [&](const Box& piece) {
    transferRun(writing, offset + offsetOf(piece.lo, stride_), view.sub(piece), scratch);
  });
}

void PackedFile::transferRun(bool writing, int64_t offset, const View& view, Scratch& scratch) const {
  const int64_t bytes = volume(view.shape) * view.type.bytes();
  const bool sameLayout = std::all_of(kAxes.begin(), kAxes.end(), [&](Axis axis) {
    return view.shape[axis] == 1 || view.stride[axis] == stride_[axis];
  });
  const Scratch::Scope scope(scratch);
  std::byte* packed = sameLayout ? view.data : scratch.take<std::byte>(bytes);
  if (writing) {
    if (!sameLayout) scatter(view, packed, stride_);
    file_.write(offset, packed, bytes);
  } else {
    file_.read(offset, packed, bytes);
    if (!sameLayout) gather(packed, stride_, view);
  }
}

std::byte* PackedFile::mapping(bool writing, int64_t offset) {
  std::call_once(mapOnce_, [&] {
    // A store to a mapping has no way to report a full disk, so the room must be there first.
    if (writing && fallocate(file_.descriptor(), 0, 0, end_) != 0) return;
    void* mapped = mmap(nullptr, end_, PROT_READ | (writing ? PROT_WRITE : 0), MAP_SHARED, file_.descriptor(), 0);
    if (mapped != MAP_FAILED) mapping_ = static_cast<std::byte*>(mapped);  // NOLINT(performance-no-int-to-ptr)
  });
  if (mapping_ && offset > releasedAt_ + kReleaseBytes) {
    releasedAt_ = offset;
    madvise(mapping_, end_, MADV_DONTNEED);
  }
  return mapping_;
}

}  // namespace mdsdf::io
