// What a user wrote for a setting, after parameters are put in.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"

namespace mdsdf {

struct Value {
  enum class Kind { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  Location where;
  std::string text;        ///< A scalar, with each parameter's text in its place.
  std::string arithmetic;  ///< The same, with each parameter in parentheses.
  std::vector<Value> items;
  std::vector<Value> keys;       ///< A map's keys: one for each item.
  std::filesystem::path folder;  ///< What a relative input path starts from.
  bool fromCommandLine = false;  ///< Only such an output path may leave the output folder.
};

}  // namespace mdsdf
