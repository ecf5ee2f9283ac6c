#include "star/registry.hpp"

#include <algorithm>

namespace mdsdf {
namespace {

std::vector<StarType>& registered() {
  static std::vector<StarType> types;
  return types;
}

}  // namespace

const std::vector<StarType>& starTypes() { return registered(); }

Registration::Registration(StarType type) {
  std::vector<StarType>& types = registered();
  const auto place = std::ranges::find_if(types, [&](const StarType& t) { return t.name > type.name; });
  types.insert(place, std::move(type));
}

}  // namespace mdsdf
