#include "files/file_stars.hpp"

#include <algorithm>
#include <cmath>

namespace mdsdf {

std::vector<SettingSpec> FileSourceStar::settingsWith(std::vector<SettingSpec> own, std::string dtypeHelp) {
  own.push_back({"dtype", SettingKind::Type, kOptional, std::move(dtypeHelp)});
  own.push_back({"out", SettingKind::Rate, "[1, 1]", "The block of a firing; `all` is the file's extent."});
  own.push_back({"repeat", SettingKind::Flag, kOptional,
                 "Whether the file starts again at its end. By default only a file with no frame axis does, when time "
                 "is `frame`."});
  return own;
}

void FileSourceStar::attach(std::shared_ptr<io::Reader> reader, const Settings& settings) {
  reader_ = std::move(reader);
  type_ = settings.has("dtype") ? settings["dtype"].type() : reader_->type;
  if (reader_->type.isComplex() && !type_.isComplex())
    settings["dtype"].fail("would drop the imaginary parts in the file",
                           {"hint: take `real(x)` or `abs(x)` with an Expr"});
  Shape rate = settings["out"].rate();
  for (const Axis axis : kAxes)
    if (rate[axis] == kAll) rate[axis] = reader_->extent[axis];
  outputs = {{"out", rate}};
  traits.usesFiles = true;
  file = FileSource{.extent = reader_->extent, .hasFrameAxis = reader_->hasFrameAxis};
  if (settings.has("repeat")) file->repeat = settings["repeat"].flag();
}

std::unique_ptr<Kernel> FileSourceStar::prepare(const Binding& binding) const {
  return readingKernel(reader_, outputs[0].rate, binding);
}

FileSinkStar::FileSinkStar(const Settings& settings) : path_(settings["path"].outputPath()) {
  inputs = {{"in"}};
  traits.hasEffects = traits.usesFiles = true;
}

void FileSinkStar::refuse(std::string_view cause, std::vector<std::string> notes) const {
  io::refuseOutput(path_, cause, std::move(notes));
}

io::StagedFile FileSinkStar::stage(const Binding& binding, const std::filesystem::path& name) const {
  return {binding.outputs->stage({name, path_.where, path_.mayLeaveFolder}), name};
}

std::pair<double, double> endsOf(const Setting& setting, std::string_view form) {
  if (!setting.isList() || setting.items().size() != 2) setting.fail(fmt::format("must be {} or auto", form));
  const double first = setting.items()[0].number(), last = setting.items()[1].number();
  if (first == last || !std::isfinite(last - first)) setting.fail("must be two different, finite numbers");
  return {first, last};
}

std::optional<io::AxisOrder> axesOf(const Settings& settings) {
  if (!settings.has("axes")) return std::nullopt;
  const Setting axes = settings["axes"];
  io::AxisOrder order;
  for (const Setting& item : axes.asList()) {
    if (std::ranges::contains(order, item.axis())) item.fail("names an axis twice");
    order.push_back(item.axis());
  }
  if (order.empty()) axes.fail("names no axis");
  return order;
}

}  // namespace mdsdf
