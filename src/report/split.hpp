// What `mdsdf split` prints.
#pragma once

#include "cluster/division.hpp"

namespace mdsdf {

/// `outputs` are the files that a join wrote.
std::string splitText(const cluster::Division& division, const std::vector<std::filesystem::path>& outputs);
std::string splitJson(const cluster::Division& division, const std::vector<std::filesystem::path>& outputs);

}  // namespace mdsdf
