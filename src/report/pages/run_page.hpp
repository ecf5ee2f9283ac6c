// The report of a run.
#pragma once

#include "io/file.hpp"
#include "report/run_summary.hpp"

namespace mdsdf::pages {

struct RunOutputs {
  std::vector<io::StagedFile> files;
  std::string_view printed;
};

/// `model` is what `schedule` was made from, before any fusion.
std::string runPage(const Model& model, const Schedule& schedule, const RunResult& result, const RunSeconds& seconds,
                    const Profile& profile, const RunOutputs& outputs);

}  // namespace mdsdf::pages
