// What `mdsdf test` prints and writes.
#pragma once

#include "suite/runner.hpp"

namespace mdsdf {

using CaseResults = std::vector<suite::CaseResult>;

/// "passed", "recorded" or "failed".
const char* statusOf(const suite::CaseResult& result);
/// Empty if the case passed.
std::string reasonsOf(const suite::CaseResult& result);

/// A line, and under it the reasons for a failure.
std::string caseText(const suite::CaseResult& result);
std::string summaryText(const CaseResults& results);
std::string resultsJson(const CaseResults& results);
std::string resultsJunit(const suite::Suite& suite, const CaseResults& results);
/// A row for each case, with a column for each swept parameter.
std::string resultsCsv(const CaseResults& results);

std::string listText(const suite::Suite& suite);
std::string listJson(const suite::Suite& suite);

}  // namespace mdsdf
