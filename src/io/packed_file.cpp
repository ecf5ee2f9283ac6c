#include "io/packed_file.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/mman.h>

namespace mdsdf::io {
namespace {

constexpr int64_t kLeastRunBytes = 1 << 10, kMostReadBytes = 256 << 10, kMostWriteBytes = 64 << 10;
// Mapped pages count as the process's memory, so they are handed back each time the work has moved on this far.
constexpr int64_t kReleaseBytes = 4 << 20;

class PackedWriter final : public Writer {
 public:
  PackedWriter(const StagedFile& staged, const std::string& header, int64_t bytes, const Index& stride)
      : file_(staged), packed_(file_, std::ssize(header), std::ssize(header) + bytes, stride) {
    file_.append(header);
  }
  void write(const Index& at, const View& from, Scratch&) override { packed_.write(at, from); }
  void finish() override {
    packed_.flush();
    file_.close();
  }

 private:
  File file_;
  PackedFile packed_;
};

}  // namespace

PackedFile::PackedFile(const File& file, int64_t start, int64_t end, const Index& stride)
    : file_(file), start_(start), end_(end), stride_(stride) {
  std::ranges::sort(fastestFirst_, [&](Axis a, Axis b) { return stride[a] < stride[b]; });
}

PackedFile::~PackedFile() {
  if (mapping_) munmap(mapping_, end_);
}

Shape PackedFile::runOf(const View& view) const {
  Shape run = kUnit;
  for (const Axis axis : fastestFirst_)
    if (stride_[axis] == volume(run) * view.type.bytes()) run[axis] = view.shape[axis];
  return run;
}

bool PackedFile::isScattered(const View& view) const {
  return volume(runOf(view)) * view.type.bytes() < std::min(kLeastRunBytes, end_ - start_);
}

void PackedFile::read(const Index& at, const View& to, Scratch& scratch) {
  const int64_t offset = start_ + offsetOf(at, stride_);
  if (std::byte* mapped = isScattered(to) ? mapping(false, offset) : nullptr)
    return gather(mapped + offset, stride_, to);
  forEachPiece(to.shape, pieceShape(runOf(to), kMostReadBytes / to.type.bytes(), fastestFirst_),
               [&](const Box& piece) { readRun(offset + offsetOf(piece.lo, stride_), to.sub(piece), scratch); });
}

void PackedFile::readRun(int64_t offset, const View& to, Scratch& scratch) const {
  const int64_t bytes = volume(to.shape) * to.type.bytes();
  const bool sameLayout =
      std::ranges::all_of(kAxes, [&](Axis axis) { return to.shape[axis] == 1 || to.stride[axis] == stride_[axis]; });
  const Scratch::Scope scope(scratch);
  std::byte* packed = sameLayout ? to.data : scratch.take<std::byte>(bytes);
  file_.read(offset, packed, bytes);
  if (!sameLayout) gather(packed, stride_, to);
}

void PackedFile::write(const Index& at, const View& from) {
  // Writes to room that is already there are quicker, and a store to a mapping has no way to report a full disk.
  std::call_once(reserveOnce_, [&] { reserved_ = fallocate(file_.descriptor(), 0, 0, end_) == 0; });
  const int64_t bytes = from.type.bytes(), offset = start_ + offsetOf(at, stride_);
  if (std::byte* mapped = reserved_ && isScattered(from) ? mapping(true, offset) : nullptr)
    return scatter(from, mapped + offset, stride_);
  forEachPiece(from.shape, pieceShape(runOf(from), kMostWriteBytes / bytes, fastestFirst_), [&](const Box& piece) {
    std::byte* packed = writes_.place(offset + offsetOf(piece.lo, stride_), volume(piece.shape()) * bytes);
    scatter(from.sub(piece), packed, stride_);
  });
}

std::byte* PackedFile::mapping(bool writing, int64_t offset) {
  std::call_once(mapOnce_, [&] {
    void* mapped = mmap(nullptr, end_, PROT_READ | (writing ? PROT_WRITE : 0), MAP_SHARED, file_.descriptor(), 0);
    if (mapped != MAP_FAILED) mapping_ = static_cast<std::byte*>(mapped);  // NOLINT(performance-no-int-to-ptr)
  });
  if (mapping_ && offset > releasedAt_ + kReleaseBytes) {
    releasedAt_ = offset;
    madvise(mapping_, end_, MADV_DONTNEED);
  }
  return mapping_;
}

std::unique_ptr<Writer> createPacked(const StagedFile& file, const std::string& header, int64_t bytes,
                                     const Index& stride) {
  return std::make_unique<PackedWriter>(file, header, bytes, stride);
}

}  // namespace mdsdf::io
