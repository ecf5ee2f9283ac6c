// What users call a buffer's ends.
#pragma once

#include "model/model.hpp"

namespace mdsdf {

/// "a+b" for stars that are fused.
std::string nodeName(const Model& model, const Node& node);

/// "star.port"
std::string writerName(const Model& model, const Channel& channel);
std::vector<std::string> readerNames(const Model& model, const Channel& channel);

}  // namespace mdsdf
