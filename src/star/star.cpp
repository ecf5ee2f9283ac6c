#include "star/star.hpp"

#include <numeric>

namespace mdsdf {

Signature Star::types(std::span<const Type> offered) const {
  const Type type = offered.empty() ? kFloat32 : std::accumulate(offered.begin(), offered.end(), offered[0], promote);
  return {std::vector(offered.size(), type), std::vector(outputs.size(), type)};
}

}  // namespace mdsdf
