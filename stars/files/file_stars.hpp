// What the stars that read and write files share.
#pragma once

#include "star/file_kernels.hpp"
#include "star/registry.hpp"

namespace mdsdf {

/// A source that has the settings `out`, `dtype` and `repeat`.
class FileSourceStar : public Star {
 public:
  Signature types(std::span<const Type>) const override { return {{}, {type_}}; }
  std::unique_ptr<Kernel> prepare(const Binding& binding) const override;

  /// `own`, followed by the shared settings.
  static std::vector<SettingSpec> settingsWith(std::vector<SettingSpec> own, std::string dtypeHelp);

 protected:
  /// Sets the output and `file` from what `reader` found.
  void attach(std::shared_ptr<io::Reader> reader, const Settings& settings);

 private:
  std::shared_ptr<io::Reader> reader_;
  Type type_;
};

/// Returns `open()`, giving its errors the place of `setting`.
template <typename Open>
auto openAt(const Setting& setting, Open&& open) {
  try {
    return open();
  } catch (Error& error) {
    error.locate(setting.where());
    throw;
  }
}

/// A sink that has the setting `path`.
class FileSinkStar : public Star {
 protected:
  explicit FileSinkStar(const Settings& settings);

  /// Throws an Error at the path: "cannot write 'PATH': CAUSE".
  [[noreturn]] void refuse(std::string_view cause, std::vector<std::string> notes = {}) const;
  /// Claims `name`, which is the star's path or is made from it.
  io::StagedFile stage(const Binding& binding, const std::filesystem::path& name) const;

  io::OutputPath path_;
};

/// Two different numbers, of a setting that may also be `auto`. `form` names them, as "[low, high]".
std::pair<double, double> endsOf(const Setting& setting, std::string_view form);

/// The setting `axes`, if it is given.
std::optional<io::AxisOrder> axesOf(const Settings& settings);

}  // namespace mdsdf
