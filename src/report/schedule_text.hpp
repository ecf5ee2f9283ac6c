// A schedule, for a person.
#pragma once

#include "model/names.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf {

/// The time axis, the repetitions, the loops and the buffers.
std::string scheduleText(const Schedule& schedule);

/// The loops alone, each with the firings of its first step.
std::string loopsText(const Schedule& schedule);

}  // namespace mdsdf
