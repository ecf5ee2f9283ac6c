// What users call a buffer's ends.
#pragma once

#include "model/model.hpp"

namespace mdsdf {

/// "star.port"
std::string writerName(const Model& model, const Channel& channel);
std::vector<std::string> readerNames(const Model& model, const Channel& channel);

}  // namespace mdsdf
