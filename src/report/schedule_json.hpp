// A schedule, for scripts.
#pragma once

#include <ostream>

#include "schedule/schedule.hpp"

namespace mdsdf {

/// With `expand`, every firing of the prologue and of the first period too; an Error if they are too many.
void writeScheduleJson(std::ostream& out, const Schedule& schedule, bool expand);

}  // namespace mdsdf
