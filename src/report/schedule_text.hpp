// A schedule, for a person.
#pragma once

#include "schedule/schedule.hpp"

namespace mdsdf {

/// The time axis, the repetitions, the loops and the buffers.
std::string scheduleText(const Schedule& schedule);

/// The loops alone, each with the firings of its first step.
std::string loopsText(const Schedule& schedule);

/// "star.port"
std::string writerName(const Model& model, const Channel& channel);
std::vector<std::string> readerNames(const Model& model, const Channel& channel);

}  // namespace mdsdf
