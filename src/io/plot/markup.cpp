#include "io/plot/markup.hpp"

#include <yaml-cpp/binary.h>

#include <locale>

#include "io/memory_file.hpp"

namespace mdsdf::plot {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

// The bytes of the first character; 0 if they are not UTF-8.
size_t firstCharacter(std::string_view text) {
  static const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  // The library would let UTF-16's surrogates through.
  if (text.size() > 1 && start[0] == 0xED && start[1] >= 0xA0) return 0;
  return utf8.length(state, start, start + text.size(), 1);
}

std::string_view spelling(std::string_view character) {
  if (character.empty() || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF") return kReplacement;
  switch (character[0]) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\n':
    case '\r':
    case '\t': return character;
    default: return static_cast<unsigned char>(character[0]) < ' ' ? kReplacement : character;
  }
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const size_t length = firstCharacter(text);
    safe += spelling(text.substr(0, length));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return safe;
}

std::string dataUrl(std::string_view mediaType, std::string_view bytes) {
  return fmt::format("data:{};base64,{}", mediaType,
                     YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string pictureUrl(const io::PictureFormat& format, const io::PictureLayout& layout, std::byte* samples) {
  constexpr int kQuality = 85;
  const io::MemoryFile encoded;
  io::File file(encoded.staged());
  format.encode(file, layout, samples, kQuality);
  return dataUrl(&format == &io::pngFormat() ? "image/png" : "image/jpeg", encoded.bytes());
}

}  // namespace mdsdf::plot
