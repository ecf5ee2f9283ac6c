// The report of a regression suite.
#pragma once

#include "report/suite.hpp"

namespace mdsdf::pages {

/// The cases' outputs lie under `folder`.
std::string suitePage(const suite::Suite& suite, const std::filesystem::path& folder, const CaseResults& results);

}  // namespace mdsdf::pages
