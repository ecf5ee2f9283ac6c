#include "io/array_file.hpp"
#include "io/npy.hpp"
#include "io/packed_file.hpp"
#include "io/slabs.hpp"
#include "io/table.hpp"

namespace mdsdf::io {
namespace {

class TableWriter final : public Writer {
 public:
  TableWriter(const StagedFile& staged, Type type, const Shape& extent, const AxisOrder& axes)
      : file_(staged),
        axes_(axes),
        slabs_({extent, axes, ceilDiv(kPieceTokens, volume(extent) / extent[axes[0]]), type, true},
               [this](int64_t, const View& lines) { writeLines(lines); }) {
    const std::string extension = extensionOf(staged.name);
    separator_ = extension == ".csv" ? ',' : extension == ".tsv" ? '\t' : ' ';
  }
  void write(const Index& at, const View& from, Scratch&) override { slabs_.add(at, from); }
  void finish() override { file_.close(); }

 private:
  void writeLines(const View& lines) {
    const int64_t fields = axes_.size() > 1 ? lines.shape[axes_[1]] : 1;
    text_.clear();
    for (int64_t line = 0; line < lines.shape[axes_[0]]; ++line) {
      for (int64_t field = 0; field < fields; ++field) {
        appendToken(text_, lines, with(with({}, axes_.back(), field), axes_[0], line));
        text_ += field + 1 < fields ? separator_ : '\n';
      }
    }
    file_.append(text_);
  }

  File file_;
  AxisOrder axes_;
  Slabs slabs_;
  char separator_;
  std::string text_;
};

}  // namespace

bool namesTable(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

std::unique_ptr<Writer> createArray(const StagedFile& file, Type type, const Shape& extent, const AxisOrder& axes) {
  const int64_t bytes = cappedProduct(cappedVolume(extent), namesTable(file.name) ? 2 : type.bytes());
  requireRoom(file, bytes);
  if (namesTable(file.name)) return std::make_unique<TableWriter>(file, type, extent, axes);
  std::vector<int64_t> dimensions;
  for (const Axis axis : axes) dimensions.push_back(extent[axis]);
  return createPacked(file, npyHeaderText(type, dimensions), bytes, packedStrides(extent, axes, type.bytes()));
}

}  // namespace mdsdf::io
