#include <algorithm>

#include "files/file_stars.hpp"
#include "io/array_file.hpp"

namespace mdsdf {
namespace {

class ReadArray final : public FileSourceStar {
 public:
  explicit ReadArray(const Settings& settings) {
    const Setting path = settings["path"];
    attach(openAt(path, [&] { return io::openArray(path.inputPath(), axesOf(settings)); }), settings);
    const Shape& extent = file->extent;
    file->isPicture = volume(extent) > extent[Col];
    if (settings.has("shape") && settings["shape"].shape() != extent) {
      throw Error(path.where(), fmt::format("'{}' has the shape {}, but '{}' needs {}", path.text(), toText(extent),
                                            settings.starName(), toText(settings["shape"].shape())));
    }
  }
};

class WriteArray final : public FileSinkStar {
 public:
  explicit WriteArray(const Settings& settings) : FileSinkStar(settings), axes_(axesOf(settings)) {
    if (io::namesTable(path_.path))
      traits.carriesState.fill(true);
    else if (path_.path.has_extension() && io::extensionOf(path_.path) != ".npy")
      refuse("an array's name must end in .npy, .csv, .tsv or .txt");
  }

  Signature types(std::span<const Type> offered) const override {
    if (offered[0].isComplex() && io::namesTable(path_.path))
      refuse("text cannot hold complex tokens", {"hint: write a .npy file"});
    return {{offered[0].isFixed() ? kFloat64 : offered[0]}, {}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Shape& extent = binding.inputExtents[0];
    const bool isOneRow = extent[Row] == 1 && binding.time == Col;
    const io::AxisOrder axes = axes_.value_or(io::defaultAxes(extent[Frame] > 1   ? 4
                                                              : extent[Plane] > 1 ? 3
                                                              : isOneRow          ? 1
                                                                                  : 2));
    for (const Axis axis : kAxes) {
      if (extent[axis] > 1 && !std::ranges::contains(axes, axis))
        refuse(fmt::format("`axes` leaves out {}, whose extent is {}", kAxisNames[axis], extent[axis]));
    }
    if (axes.size() > 2 && io::namesTable(path_.path)) {
      refuse(fmt::format("text has two axes, but the tokens have the shape {}", toText(extent)),
             {"hint: write a .npy file, or name the two with `axes`, such as [frame, col]"});
    }
    return writingKernel(io::createArray(stage(binding, path_.path), binding.types.inputs[0], extent, axes));
  }

 private:
  std::optional<io::AxisOrder> axes_;
};

const Registration kReadArray{{
    .name = "ReadArray",
    .family = "Files",
    .summary = "Reads a .npy file or delimited text.",
    .ports = "out: `out`",
    .settings = FileSourceStar::settingsWith(
        {{"path", SettingKind::InputPath, kRequired, "The file."},
         {"axes", SettingKind::Other, kOptional, "The file's axes, slowest first, such as [frame, row, col]."},
         {"shape", SettingKind::Shape, kOptional, "The extents [rows, cols, planes, frames] that the file must have."}},
        "The tokens' type; by default the file's."),
    .example = "{type: ReadArray, path: signal.npy}",
    .details =
        "Without `axes`, 1-D, like text in one column, is one row; 2-D is (row, col); 3-D is (row, col, plane); "
        "4-D is (frame, row, col, plane). bool loads as uint8, integers that are no token type as int32, float16 "
        "as float32, and text as float64. A value that does not fit its type is an error.",
    .make = make<ReadArray>,
}};

const Registration kWriteArray{{
    .name = "WriteArray",
    .family = "Files",
    .summary = "Writes all the tokens of a run as a .npy file or as delimited text.",
    .ports = "in: [1, 1]",
    .settings = {{"path",
                  SettingKind::OutputPath,
                  kRequired,
                  "The file: .npy, or .csv, .tsv or .txt for text.",
                  {".npy", ".csv", ".tsv", ".txt"}},
                 {"axes", SettingKind::Other, kOptional,
                  "The file's axes, slowest first. The others must have extent 1."}},
    .example = "{type: WriteArray, path: result.npy}",
    .details =
        "Without `axes` the array is (frame, row, col, plane) if there are several frames, else (row, col, plane) "
        "if there are several planes, else (row, col), or 1-D for one row when time is `col`. Fixed point is "
        "stored as float64.",
    .make = make<WriteArray>,
}};

}  // namespace
}  // namespace mdsdf
