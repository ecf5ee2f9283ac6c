#include "files/file_stars.hpp"
#include "io/paths.hpp"
#include "io/picture_file.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kMostFrames = 1'000'000;

class ReadImage final : public FileSourceStar {
 public:
  explicit ReadImage(const Settings& settings) {
    const Setting path = settings["path"];
    const auto colour =
        settings.has("color") ? static_cast<io::Colour>(settings["color"].choice()) : io::Colour::AsStored;
    const bool isGlob = io::isGlob(path.value().folder, path.text());
    const auto open = [&] {
      const auto paths = isGlob ? io::expandGlob(path.value().folder, path.text()) : std::vector{path.inputPath()};
      if (paths.empty()) io::failToRead((path.value().folder / path.text()).lexically_normal(), "no file matches");
      if (isGlob)
        for (const auto& match : paths) settings.scope().noteInput(match);
      return io::openPictures(paths, colour);
    };
    attach(openAt(path, open), settings);
    file->isPicture = true;
    file->hasFrameAxis |= isGlob;
  }
};

std::optional<std::pair<double, double>> rangeOf(const Setting& range) {
  if (range.is("auto")) return std::nullopt;
  return endsOf(range, "[black, white]");
}

std::vector<std::string> colormapChoices() {
  std::vector<std::string> names = io::colormapNames();
  names.insert(names.begin(), "gray");
  return names;
}

class WriteImage final : public FileSinkStar {
 public:
  explicit WriteImage(const Settings& settings) : FileSinkStar(settings), names_(path_.path.string()) {
    style_.format = io::formatOfName(path_.path);
    if (!style_.format) refuse("a picture's name must end in .png, .jpg, .jpeg, .tif, .tiff, .pgm, .ppm or .pnm");
    style_.range = rangeOf(settings["range"]);
    style_.quality = static_cast<int>(settings["quality"].integer(1, 100));
    if (const size_t choice = settings["colormap"].choice(); choice > 0)
      style_.colormap = io::colormapNamed(colormapChoices()[choice]);
    const Setting depth = settings["depth"];
    if (depth.integer() != 8 && depth.integer() != 16) depth.fail("must be 8 or 16");
    style_.sampleBytes = depth.integer() / 8;
    if (style_.sampleBytes > 1 && style_.colormap) depth.fail("must be 8 with a colour map");
    if (style_.sampleBytes > 1 && !style_.format->holds16Bits)
      depth.fail(fmt::format("must be 8 for {}", style_.format->name));
  }

  Signature types(std::span<const Type> offered) const override {
    const Type type = offered[0];
    if (type.isComplex())
      refuse("a picture cannot show complex tokens", {"hint: put a Decibel, or an Expr with abs(x), before it"});
    return {{type.bytes() <= 2 || type == kFloat32 ? kFloat32 : kFloat64}, {}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Shape& extent = binding.inputExtents[0];
    checkPlanes(extent[Plane]);
    checkSize(extent);
    std::vector<io::StagedFile> files;
    files.reserve(extent[Frame]);
    for (int64_t frame = 0; frame < extent[Frame]; ++frame) files.push_back(stage(binding, names_.with(frame)));
    return writingKernel(io::createPictures(std::move(files), binding.types.inputs[0], extent, style_));
  }

 private:
  void checkPlanes(int64_t planes) const {
    if (style_.colormap && planes > 1) refuse(fmt::format("a colour map needs one plane, not {}", planes));
    if (planes > 4) refuse(fmt::format("a picture has at most 4 planes, not {}", planes));
    if (planes % 2 == 0 && !style_.format->holdsAlpha)
      refuse(fmt::format("{} has no alpha, so it needs 1 or 3 planes, not {}", style_.format->name, planes));
  }

  void checkSize(const Shape& extent) const {
    if (std::max(extent[Row], extent[Col]) > style_.format->mostSide || extent[Row] * extent[Col] > io::kMostPixels) {
      refuse(fmt::format("it would have {} rows of {} pixels, but the limits are {} on a side and {} in all",
                         extent[Row], extent[Col], style_.format->mostSide, io::kMostPixels));
    }
    if (extent[Frame] > 1 && !names_.hasNumber()) {
      refuse(fmt::format("the run has {} frames, and each needs a file", extent[Frame]),
             {"hint: number them with %04d in the path, as in frame%04d.png"});
    }
    if (extent[Frame] > kMostFrames)
      refuse(fmt::format("the run has {} frames, but the limit is {}", extent[Frame], kMostFrames));
  }

  io::NumberedPath names_;
  io::PictureStyle style_;
};

const Registration kReadImage{{
    .name = "ReadImage",
    .family = "Files",
    .summary = "Reads PNG, JPEG, TIFF or PNM pictures.",
    .ports = "out: `out`",
    .settings = FileSourceStar::settingsWith(
        {{"path", SettingKind::InputPath, kRequired, "The file, or a glob such as \"video/*.png\" for frames."},
         {"color",
          SettingKind::Choice,
          kOptional,
          "The planes to convert to; by default gray or RGB, as in the file.",
          {"gray", "rgb", "rgba"}}},
        "The tokens' type; by default float32. An integer type gets the samples unscaled."),
    .example = "{type: ReadImage, path: photo.png, color: gray}",
    .details = "Integer samples are scaled to 0..1. The format is told by content, EXIF orientation is applied, and "
               "gamma is ignored. Gray is BT.601. A glob's files, in natural order, and a TIFF's pages are frames.",
    .make = make<ReadImage>,
}};

const Registration kWriteImage{{
    .name = "WriteImage",
    .family = "Files",
    .summary = "Writes each frame as a PNG, JPEG, TIFF or PNM picture.",
    .ports = "in: [1, 1]",
    .settings = {{"path",
                  SettingKind::OutputPath,
                  kRequired,
                  "The file, whose extension gives the format. `%04d` numbers frames from 0.",
                  {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".pnm"}},
                 {"range", SettingKind::Other, "[0, 1]",
                  "The tokens for black and white, or `auto` for each picture's least and greatest."},
                 {"depth", SettingKind::Integer, "8", "Bits per sample: 8 or 16."},
                 {"colormap", SettingKind::Choice, "gray", "Colours for a single plane.", colormapChoices()},
                 {"quality", SettingKind::Integer, "95", "For JPEG, from 1 to 100."}},
    .example = "{type: WriteImage, path: spectrum.png, range: auto, colormap: viridis}",
    .details = "1, 2, 3 or 4 planes are gray, gray and alpha, RGB or RGBA. Tokens are rounded and clipped, and NaN is "
               "black. `range` is the same for every type, so tokens from 0 to 255 need `range: [0, 255]`.",
    .make = make<WriteImage>,
}};

}  // namespace
}  // namespace mdsdf
