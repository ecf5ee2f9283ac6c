// What a run did.
#pragma once

#include "engine/run.hpp"

namespace mdsdf {

/// `planSeconds` is all the time before the run, that of opening its sources included.
std::string runText(const Schedule& schedule, const RunResult& result, double planSeconds);
std::string runJson(const Schedule& schedule, const RunResult& result, double planSeconds);

}  // namespace mdsdf
