// JSON as all commands print it.
#pragma once

#include <nlohmann/json.hpp>

namespace mdsdf {

using Json = nlohmann::ordered_json;

/// On one line. Names and paths need not be valid UTF-8.
inline std::string jsonText(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace mdsdf
