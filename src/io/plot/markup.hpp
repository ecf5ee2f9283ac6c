// Putting users' text, and files, into SVG, HTML and Graphviz's labels.
#pragma once

#include <string>
#include <string_view>

#include "io/picture.hpp"

namespace mdsdf::plot {

/// Safe in an element or a quoted attribute. What XML cannot hold, such as a control character, becomes U+FFFD.
std::string escaped(std::string_view text);

/// A "data:" address that holds `bytes`.
std::string dataUrl(std::string_view mediaType, std::string_view bytes);

/// The same for samples, encoded as PNG or JPEG. `layout` is plain.
std::string pictureUrl(const io::PictureFormat& format, const io::PictureLayout& layout, std::byte* samples);

}  // namespace mdsdf::plot
