// Stars that take the place of what lies beyond a cut through a graph.
#pragma once

#include <filesystem>

#include "star/star.hpp"

namespace mdsdf::cluster {

/// All that the rest of a graph can see of a source.
struct SourceForm {
  FileSource file;
  Port output;
  Type type;
};

std::string formText(const SourceForm& form);
/// Throws an Error unless `text` comes from `formText`.
SourceForm parseForm(const std::string& text);

// Their files hold bare tokens, with `slowest` as the slowest axis. So a part of one along that axis is a range of its
// bytes, and parts are joined by appending them.

std::shared_ptr<Star> tokenSource(const SourceForm& form, const std::filesystem::path& file, Axis slowest);
std::shared_ptr<Star> tokenSink(const std::filesystem::path& file, Axis slowest);

}  // namespace mdsdf::cluster
