#include "model/fuse.hpp"

namespace mdsdf {

Model fuse(Model model) { return model; }

}  // namespace mdsdf
