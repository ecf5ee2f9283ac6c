#include "io/npy.hpp"

#include <bit>
#include <charconv>

namespace mdsdf::io {
namespace {

constexpr int64_t kMostHeaderBytes = 1 << 16, kAlignment = 64;
constexpr char kOwnOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::string_view kKindLetters = "biufc";  // In the order of Encoding::Kind.

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

// The header is a Python dict. This gives the text from the value of `key` on.
std::string_view valueOf(std::string_view header, std::string_view key, const File& file) {
  const size_t start = header.find(key);
  if (start == std::string_view::npos) failToRead(file.name(), fmt::format("its header has no '{}'", key));
  header.remove_prefix(start + key.size());
  skip(header, "'\" ");
  skip(header, ": ");
  return header;
}

Encoding parseEncoding(std::string_view text, const File& file) {
  if (text.starts_with('[')) failToRead(file.name(), "it holds records, not plain numbers");
  skip(text, "'\"");
  const std::string_view name = text.substr(0, std::min<size_t>(text.find_first_of("'\""), 20));
  text = name;
  skip(text, "<>|=");
  const size_t kind = text.empty() ? std::string_view::npos : kKindLetters.find(text[0]);
  if (kind != std::string_view::npos) {
    Encoding encoding{static_cast<Encoding::Kind>(kind), 0};
    const bool whole = std::from_chars(text.begin() + 1, text.end(), encoding.bytes).ptr == text.end();
    encoding.swapped = encoding.bytes > 1 && (name[0] == '<' || name[0] == '>') && name[0] != kOwnOrder;
    if (whole && encoding.isSupported()) return encoding;
  }
  failToRead(file.name(), fmt::format("its type '{}' is not supported", name),
             {"hint: save it as bool, integers, float16, float32, float64, complex64 or complex128"});
}

std::vector<int64_t> parseDimensions(std::string_view text, const File& file) {
  std::vector<int64_t> dimensions;
  const bool opened = text.starts_with('(');
  for (skip(text, "( "); !opened || !text.starts_with(')'); skip(text, "L, ")) {
    int64_t extent = -1;
    text = {std::from_chars(text.begin(), text.end(), extent).ptr, text.end()};
    if (!opened || extent < 0) failToRead(file.name(), "the shape in its header is damaged");
    dimensions.push_back(extent);
  }
  return dimensions;
}

}  // namespace

NpyHeader readNpyHeader(const File& file) {
  uint8_t prefix[12] = {};
  file.read(0, prefix, sizeof prefix);
  const int version = prefix[kNpyMagic.size()];
  if (version < 1 || version > 3) failToRead(file.name(), fmt::format(".npy version {} is not supported", version));
  const int64_t textStart = version == 1 ? 10 : 12;
  int64_t length = 0;
  for (int64_t i = textStart - 1; i >= 8; --i) length = length << 8 | prefix[i];
  if (length > kMostHeaderBytes) failToRead(file.name(), "its header is longer than " + bytesText(kMostHeaderBytes));
  std::string text(length, '\0');
  file.read(textStart, text.data(), length);

  const std::string_view order = valueOf(text, "fortran_order", file);
  if (!order.starts_with("True") && !order.starts_with("False")) failToRead(file.name(), "its header is damaged");
  NpyHeader header{parseEncoding(valueOf(text, "descr", file), file),
                   parseDimensions(valueOf(text, "shape", file), file), order.starts_with("True"), textStart + length};
  int64_t bytes = header.encoding.bytes;
  for (const int64_t extent : header.dimensions) bytes = cappedProduct(bytes, extent);
  if (bytes > file.size() - header.dataStart) {
    failToRead(file.name(),
               fmt::format("{}: the shape {} needs {}, but it holds {}", kTruncated, dimensionsText(header.dimensions),
                           bytesText(bytes), bytesText(file.size() - header.dataStart)));
  }
  return header;
}

std::string npyHeaderText(Type type, const std::vector<int64_t>& dimensions) {
  const char kind = type.isComplex() ? 'c' : type.isFloating() ? 'f' : type == kUInt8 ? 'u' : 'i';
  std::string text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 type.bytes() == 1 ? '|' : kOwnOrder, kind, type.bytes(), dimensionsText(dimensions));
  constexpr int64_t kPrefix = kNpyMagic.size() + 4;
  text.resize(roundUp(kPrefix + std::ssize(text) + 1, kAlignment) - kPrefix, ' ');
  text.back() = '\n';
  const char versionAndLength[] = {1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)};
  return std::string(kNpyMagic).append(versionAndLength, sizeof versionAndLength) + text;
}

std::string dimensionsText(const std::vector<int64_t>& dimensions) {
  std::string text;
  for (const int64_t extent : dimensions) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (dimensions.size() == 1 ? ",)" : ")");
}

}  // namespace mdsdf::io
