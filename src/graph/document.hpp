// From text to a tree of Values, as it is written: params are not put in yet.
#pragma once

#include "graph/limits.hpp"

namespace mdsdf {

/// Reads a YAML file, or an SDF3 file as the YAML that would mean the same. An error in opening it has no place.
Value readDocument(const std::filesystem::path& file, Budget& budget);

Value parseYaml(const std::shared_ptr<const SourceText>& source, Budget& budget);

/// YAML from elsewhere than a file: all its parts, and its errors, are at `where`.
Value parseYamlAt(const std::string& text, const Location& where, Budget& budget);

Value parseSdf3(const std::shared_ptr<const SourceText>& source);

}  // namespace mdsdf
