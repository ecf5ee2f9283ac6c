#include "graph/document.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "star/words.hpp"

namespace mdsdf {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Stops soon after `most` bytes, since a pipe does not tell its size.
std::string readText(const std::filesystem::path& file, size_t most) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 1 << 14> block;
  while (stream && text.size() <= most && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0)
    text.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
  if (!stream || std::ferror(stream.get()) != 0)
    throw Error(fmt::format("cannot read '{}': {}", file.string(), std::strerror(errno)));
  return text;
}

}  // namespace

Value readDocument(const std::filesystem::path& file, Budget& budget) {
  const auto source = std::make_shared<SourceText>(SourceText{file.lexically_normal(), readText(file, kMaxXmlBytes)});
  std::string& text = source->text;
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  // yaml-cpp knows only line ends that have a line feed.
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  const bool isXml = sameWord(file.extension().string(), ".xml") || trimmed(text).starts_with("<?xml") ||
                     trimmed(text).starts_with("<sdf3");
  const int64_t most = isXml ? kMaxXmlBytes : kMaxYamlBytes;
  if (text.size() > most) {
    throw Error({source}, fmt::format("the file is larger than the limit of {}", bytesText(most)),
                {"hint: a large matrix belongs in an array file"});
  }
  return isXml ? parseSdf3(source) : parseYaml(source, budget);
}

}  // namespace mdsdf
