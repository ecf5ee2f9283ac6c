// What arrays, pictures and sounds have in common: boxes of tokens go in or out, in any order and on any threads.
#pragma once

#include <vector>

#include "core/scratch_view.hpp"
#include "io/file.hpp"
#include "kernels/copy.hpp"

namespace mdsdf::io {

class Reader {
 public:
  virtual ~Reader() = default;
  /// Fills `to`, of any type, with the box that starts `at` and lies within `extent`.
  virtual void read(const Index& at, const View& to, Scratch& scratch) = 0;

  Shape extent = kUnit;
  Type type;  ///< What the file's values load as, unless users ask for another.
  bool hasFrameAxis = false;
};

class Writer {
 public:
  virtual ~Writer() = default;
  /// Takes the box that starts `at`. Each token comes once.
  virtual void write(const Index& at, const View& from, Scratch& scratch) = 0;
  /// Completes the file, once all tokens have come.
  virtual void finish() = 0;
};

/// The axes of a file, from the slowest to the fastest.
using AxisOrder = std::vector<Axis>;

/// The strides of `extent` laid out in `order` without gaps, in bytes. Axes that are left out have stride 0.
Index packedStrides(const Shape& extent, const AxisOrder& order, int64_t tokenBytes);

/// Fills `to` from tokens of its size that lie `stride` bytes apart, as they do in a file. Strides may be negative.
inline void gather(const std::byte* from, const Index& stride, const View& to) {
  kernels::copy({const_cast<std::byte*>(from), to.type, to.shape, stride}, to);
}
inline void scatter(const View& from, std::byte* to, const Index& stride) {
  kernels::copy(from, {to, from.type, from.shape, stride});
}

/// The most tokens that are converted at a time, so that they stay in cache.
inline constexpr int64_t kPieceTokens = 1 << 15;

/// The largest part of `shape` that has at most `tokens` tokens, keeping the earlier of `axes` whole.
Shape pieceShape(const Shape& shape, int64_t tokens, const std::array<Axis, 4>& axes = {Col, Plane, Row, Frame});

/// `view` itself if it has this type, or else a converted copy.
View viewAs(Type type, const View& view, Scratch& scratch);

[[noreturn]] void failToFit(const std::filesystem::path& path, Type type);

/// Converts values from the file `path`; one that does not fit is that file's fault.
void convertLoaded(const View& from, const View& to, const std::filesystem::path& path);

/// As `convertLoaded`, after dividing by `fullScale`.
void scaleLoaded(const View& from, double fullScale, const View& to, const std::filesystem::path& path,
                 Scratch& scratch);

}  // namespace mdsdf::io
