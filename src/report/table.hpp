// Aligned columns of text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdsdf {

/// `alignment` has an 'l' or an 'r' for each column. Each line starts with two spaces.
std::string tableText(std::string_view alignment, const std::vector<std::vector<std::string>>& rows);

/// "1 frame", "3 frames".
std::string counted(long long count, std::string_view noun);

}  // namespace mdsdf
