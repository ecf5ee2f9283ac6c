// Decides whether a feedback loop can run, and explains it where it cannot.
#pragma once

#include "schedule/weave.hpp"

namespace mdsdf {

/// Gives a Weave to each feedback loop of `part` that no sweep orders. Throws a LoopError if one deadlocks.
void weaveHardLoops(Group& part);

[[noreturn]] void failDeadlock(const Group& group, const Deadlock& deadlock);

}  // namespace mdsdf
