// The three graphs that a divided one becomes: one cuts the input, one runs on each part, and one takes the results.
#pragma once

#include "cluster/division.hpp"
#include "cluster/stand_ins.hpp"

namespace mdsdf::cluster {

inline constexpr const char* kInputTokens = "input.tokens";
/// The name of the file that holds a crossing's tokens.
std::string crossingFile(size_t crossing);

/// Of the whole input.
SourceForm inputForm(const Division& division);

/// Writes the whole input to kInputTokens.
Graph cutGraph(const Division& division);
/// Reads the tokens of `part` from `input`, and writes the crossings' files.
Graph partGraph(const Division& division, const Range& part, const std::filesystem::path& input);
/// Reads the crossings' joined files in `folder`.
Graph joinGraph(const Division& division, const std::filesystem::path& folder);

/// Throws an Error unless each star fires, in these graphs together, just as often as in the whole.
void checkStages(const Division& division);

}  // namespace mdsdf::cluster
