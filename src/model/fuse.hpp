// Fusion: fewer, larger stars that give the same results.
#pragma once

#include "model/model.hpp"

namespace mdsdf {

Model fuse(Model model);

}  // namespace mdsdf
