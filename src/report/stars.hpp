// The reference to star types, from their declarations.
#pragma once

#include "star/registry.hpp"

namespace mdsdf::report {

/// One line for each type, by family.
std::string starList();
/// One type's ports, settings, defaults and example, for a terminal.
std::string starHelp(const StarType& type);
/// The page docs/stars.md.
std::string starsMarkdown();
/// A JSON Schema (draft 7) of graph files, for editors.
std::string graphSchema();

/// The words that a setting takes; none if it takes something else.
std::vector<std::string> settingWords(const SettingSpec& spec);

}  // namespace mdsdf::report
