// What a run did.
#pragma once

#include "engine/run.hpp"
#include "report/profile.hpp"

namespace mdsdf {

struct RunSeconds {
  /// `beforeRun` is all the time before the run, that of opening its sources included.
  RunSeconds(const Schedule& schedule, const RunResult& result, double beforeRun)
      : plan(beforeRun - schedule.model.graph->ioSeconds),
        io(result.ioSeconds + schedule.model.graph->ioSeconds),
        compute(result.computeSeconds),
        total(plan + io + compute) {}

  double plan, io, compute, total;
};

/// A line for each of the first few.
std::string outputsText(const std::vector<std::filesystem::path>& outputs);
std::string runText(const Schedule& schedule, const RunResult& result, const RunSeconds& seconds);
/// `profile` is listed unless it is empty.
std::string runJson(const Schedule& schedule, const RunResult& result, const RunSeconds& seconds,
                    const Profile& profile);

}  // namespace mdsdf
