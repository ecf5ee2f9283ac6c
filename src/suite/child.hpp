// Running this same program again, as a process that can crash or hang alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mdsdf::suite {

struct ChildResult {
  bool timedOut = false;
  int signal = 0;  ///< That ended it, if one did.
  int status = 0;
  std::string out, err;
};

/// No shell sees `arguments`. The child ends after `seconds`, or with this process if that is interrupted.
ChildResult runChild(std::vector<std::string> arguments, const std::filesystem::path& folder, double seconds);

}  // namespace mdsdf::suite
