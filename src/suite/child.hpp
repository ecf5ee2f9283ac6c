// Running this same program again, as a process that can crash or hang alone.
#pragma once

#include "cluster/task.hpp"

namespace mdsdf::suite {

/// No shell sees `arguments`. The child ends after `seconds`, or with this process if that is interrupted.
cluster::Outcome runChild(std::vector<std::string> arguments, const std::filesystem::path& folder, double seconds);

}  // namespace mdsdf::suite
