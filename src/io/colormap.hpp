// Colours for the levels of a gray picture.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace mdsdf::io {

using Colormap = std::array<std::array<std::uint8_t, 3>, 256>;

std::vector<std::string> colormapNames();

/// `name` is one of `colormapNames`.
Colormap colormapNamed(std::string_view name);

}  // namespace mdsdf::io
