// Star types declare themselves here. The loader, `mdsdf stars` and the reference page all read these declarations.
#pragma once

#include <functional>

#include "star/settings.hpp"
#include "star/star.hpp"

namespace mdsdf {

struct StarType {
  std::string name;
  std::string family;   ///< The heading that it is listed under.
  std::string summary;  ///< One line: what a firing does.
  std::string ports;    ///< One line: its ports and their rates.
  std::vector<SettingSpec> settings;
  std::string example;  ///< A YAML flow map, such as "{type: Gain, gain: 2}".
  std::string details;  ///< Whatever else users need to know; may be empty.
  std::function<std::unique_ptr<Star>(const Settings&)> make;
};

/// All star types, by name.
const std::vector<StarType>& starTypes();

/// A star's file registers it with a constant: `const Registration kGain{{.name = "Gain", ..., .make = make<Gain>}};`
struct Registration {
  explicit Registration(StarType type);
};

template <typename S>
std::unique_ptr<Star> make(const Settings& settings) {
  return std::make_unique<S>(settings);
}

}  // namespace mdsdf
