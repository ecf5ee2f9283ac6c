#include "star/registry.hpp"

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
  const auto place = std::find_if(types.begin(), types.end(), [&](const StarType& t) { return t.name > type.name; });
  types.insert(place, std::move(type));
}

}  // namespace mdsdf
