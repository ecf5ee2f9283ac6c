#include <algorithm>

#include "io/array_file.hpp"
#include "io/npy.hpp"
#include "io/packed_file.hpp"
#include "io/table.hpp"

namespace mdsdf::io {
namespace {

// A file this small is read at once and closed, so that a graph may have more of them than open files are allowed.
constexpr int64_t kMostHeldBytes = 64 << 10;

class PackedReader final : public ArrayReader {
 public:
  /// The data are `held`, or else in `file`.
  PackedReader(std::unique_ptr<File> file, const NpyHeader& header, std::vector<double> held,
               const std::optional<AxisOrder>& axes)
      : path_(file->name()), encoding_(header.encoding), held_(std::move(held)) {
    dimensions = header.dimensions;
    isText = !held_.empty();
    type = encoding_.tokenType();
    AxisOrder order = checkedAxes(axes);
    for (size_t i = 0; i < order.size(); ++i) extent[order[i]] = dimensions[i];
    if (volume(extent) == 0) failToRead(path_, "the array is empty: its shape is " + dimensionsText(dimensions));
    hasFrameAxis = std::ranges::contains(order, Frame);
    if (header.fortranOrder) std::ranges::reverse(order);
    stride_ = packedStrides(extent, order, encoding_.bytes);

    const int64_t bytes = volume(extent) * encoding_.bytes;
    if (!held_.empty()) return;
    if (bytes <= kMostHeldBytes) {
      held_.resize(ceilDiv(bytes, sizeof(double)));
      file->read(header.dataStart, held_.data(), bytes);
    } else {
      file_ = std::move(file);
      packed_.emplace(*file_, header.dataStart, header.dataStart + bytes, stride_);
    }
  }

  void read(const Index& at, const View& to, Scratch& scratch) override {
    if (to.type == type && encoding_.isToken()) return readRaw(at, to, scratch);
    forEachPiece(to.shape, pieceShape(to.shape, kPieceTokens), [&](const Box& piece) {
      const Scratch::Scope scope(scratch);
      const View raw = scratchView(scratch, encoding_.carrier(), piece.shape());
      readRaw(at + piece.lo, raw, scratch);
      decode(encoding_, raw, to.sub(piece), path_, scratch);
    });
  }

 private:
  AxisOrder checkedAxes(const std::optional<AxisOrder>& axes) const {
    if (dimensions.size() > kAxes.size())
      failToRead(path_, fmt::format("it has {} dimensions, and at most 4 are supported", dimensions.size()));
    if (axes && axes->size() != dimensions.size())
      failToRead(path_, fmt::format("its shape is {}, but `axes` names {}", dimensionsText(dimensions), axes->size()));
    return axes.value_or(defaultAxes(dimensions.size()));
  }

  void readRaw(const Index& at, const View& to, Scratch& scratch) {
    if (packed_) return packed_->read(at, to, scratch);
    gather(reinterpret_cast<const std::byte*>(held_.data()) + offsetOf(at, stride_), stride_, to);
  }

  std::filesystem::path path_;
  Encoding encoding_;
  Index stride_{};
  std::vector<double> held_;
  std::unique_ptr<File> file_;
  std::optional<PackedFile> packed_;
};

Table readTable(const File& file, std::string_view head) {
  if (head.starts_with("PK\3\4")) {
    failToRead(file.name(), "it is a zip archive, as .npz and .xlsx files are",
               {"hint: save the array as .npy or CSV"});
  }
  if (extensionOf(file.name()) == ".npy" && kNpyMagic.starts_with(head)) failToRead(file.name(), kTruncated);
  if (head.contains('\0'))
    failToRead(file.name(), "it is neither a .npy file nor UTF-8 text",
               {"hint: if it is UTF-16 text, save it as UTF-8"});
  if (file.size() > kMostTableBytes)
    failToRead(file.name(), "text is limited to " + bytesText(kMostTableBytes),
               {"hint: a .npy file may have any size"});
  return parseTable(file.head(file.size()), file.name());
}

}  // namespace

AxisOrder defaultAxes(size_t dimensions) {
  switch (dimensions) {
    case 0: return {};
    case 1: return {Col};
    case 2: return {Row, Col};
    case 3: return {Row, Col, Plane};
    default: return {Frame, Row, Col, Plane};
  }
}

std::unique_ptr<ArrayReader> openArray(const std::filesystem::path& path, const std::optional<AxisOrder>& axes) {
  auto file = std::make_unique<File>(path);
  const std::string head = file->head(512);
  if (head.starts_with(kNpyMagic)) {
    const NpyHeader header = readNpyHeader(*file);
    return std::make_unique<PackedReader>(std::move(file), header, std::vector<double>{}, axes);
  }
  Table table = readTable(*file, head);
  NpyHeader header{{Encoding::Kind::Real, sizeof(double)}, {table.rows, table.cols}};
  const bool isFlat = axes ? axes->size() == 1 && std::min(table.rows, table.cols) == 1 : table.cols == 1;
  if (isFlat) header.dimensions = {table.rows * table.cols};
  return std::make_unique<PackedReader>(std::move(file), header, std::move(table.values), axes);
}

Array readArray(const std::filesystem::path& path) {
  const auto reader = openArray(path);
  if (volume(reader->extent) > machineMemory() / reader->type.bytes()) failToRead(path, "it does not fit in memory");
  Array array(reader->type, reader->extent);
  Scratch scratch;
  reader->read({}, array.view(), scratch);
  return array;
}

}  // namespace mdsdf::io
