// Finding a star type by the name that a user gave.
#pragma once

#include "star/registry.hpp"
#include "star/words.hpp"

namespace mdsdf {

/// In any letter case; an Error at `where` if there is none.
inline const StarType& findStarType(std::string_view name, const Location& where) {
  for (const StarType& type : starTypes())
    if (sameWord(type.name, name)) return type;
  std::vector<std::string> names;
  for (const StarType& type : starTypes()) names.push_back(type.name);
  std::vector<std::string> notes = suggestName(name, names);
  notes.emplace_back("hint: `mdsdf stars` lists the types; a galaxy is named by its file, such as lowpass.yaml");
  throw Error(where, fmt::format("unknown star type '{}'", excerpt(name)), notes);
}

}  // namespace mdsdf
