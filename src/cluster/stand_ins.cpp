#include "cluster/stand_ins.hpp"

#include <nlohmann/json.hpp>

#include "io/outputs.hpp"
#include "io/packed_file.hpp"
#include "star/file_kernels.hpp"

namespace mdsdf::cluster {
namespace fs = std::filesystem;
namespace {

Index stridesOf(const Shape& extent, Type type, Axis slowest) {
  io::AxisOrder order{slowest};
  for (const Axis axis : {Frame, Plane, Row, Col})
    if (axis != slowest) order.push_back(axis);
  return io::packedStrides(extent, order, type.bytes());
}

class TokenReader final : public io::Reader {
 public:
  TokenReader(const fs::path& path, const SourceForm& form, Axis slowest)
      : file_(path), packed_(file_, 0, file_.size(), stridesOf(form.file.extent, form.type, slowest)) {
    extent = form.file.extent;
    if (file_.size() != cappedProduct(volume(extent), form.type.bytes()))
      io::failToRead(path, fmt::format("it does not hold {} {} tokens", toText(extent), toText(form.type)));
  }
  void read(const Index& at, const View& to, Scratch& scratch) override { packed_.read(at, to, scratch); }

 private:
  io::File file_;
  io::PackedFile packed_;
};

class TokenSource final : public Star {
 public:
  TokenSource(const SourceForm& form, fs::path path, Axis slowest)
      : form_(form), path_(std::move(path)), slowest_(slowest) {
    outputs = {form.output};
    file = form.file;
    traits.usesFiles = true;
  }
  Signature types(std::span<const Type>) const override { return {{}, {form_.type}}; }
  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return readingKernel(std::make_shared<TokenReader>(path_, form_, slowest_), outputs[0].rate, binding);
  }

 private:
  SourceForm form_;
  fs::path path_;
  Axis slowest_;
};

class TokenSink final : public Star {
 public:
  TokenSink(fs::path path, Axis slowest) : path_(std::move(path)), slowest_(slowest) {
    inputs = {{"in"}};
    traits.hasEffects = traits.usesFiles = true;
  }
  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Shape& extent = binding.inputExtents[0];
    const Type type = binding.types.inputs[0];
    const io::StagedFile staged{binding.outputs->stage({path_}), path_};
    const int64_t bytes = cappedProduct(volume(extent), type.bytes());
    io::requireRoom(staged, bytes);
    return writingKernel(io::createPacked(staged, "", bytes, stridesOf(extent, type, slowest_)));
  }

 private:
  fs::path path_;
  Axis slowest_;
};

}  // namespace

std::string formText(const SourceForm& form) {
  nlohmann::json json{{"extent", form.file.extent},     {"frames", form.file.hasFrameAxis},
                      {"picture", form.file.isPicture}, {"port", form.output.name},
                      {"rate", form.output.rate},       {"type", toText(form.type)}};
  if (form.file.repeat) json["repeat"] = *form.file.repeat;
  if (form.file.sampleRate) json["sample_rate"] = *form.file.sampleRate;
  return json.dump();
}

SourceForm parseForm(const std::string& text) {
  const auto unreadable = [&] { return Error(fmt::format("'{}' describes no source", text)); };
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    const std::optional<Type> type = parseType(json.at("type").get<std::string>());
    if (!type) throw unreadable();
    SourceForm form{
        {json.at("extent"), json.at("frames"), json.at("picture")}, {json.at("port"), json.at("rate")}, *type};
    if (json.contains("repeat")) form.file.repeat = json["repeat"].get<bool>();
    if (json.contains("sample_rate")) form.file.sampleRate = json["sample_rate"].get<double>();
    for (const Shape& shape : {form.file.extent, form.output.rate})
      if (std::ranges::min(shape) < 1 || cappedVolume(shape) > kMaxCount) throw unreadable();
    return form;
  } catch (const nlohmann::json::exception&) {
    throw unreadable();
  }
}

std::shared_ptr<Star> tokenSource(const SourceForm& form, const fs::path& file, Axis slowest) {
  return std::make_shared<TokenSource>(form, file, slowest);
}

std::shared_ptr<Star> tokenSink(const fs::path& file, Axis slowest) {
  return std::make_shared<TokenSink>(file, slowest);
}

}  // namespace mdsdf::cluster
