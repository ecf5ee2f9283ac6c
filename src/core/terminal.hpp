// Colour, and the one line at the foot of a terminal that shows how far a run is. All text that passes
// through here has its control characters replaced, so that no name in a graph can command the terminal.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace mdsdf::terminal {

/// Whether `stream` is a terminal that understands escape sequences.
bool isInteractive(std::FILE* stream);

/// Errors and warnings for standard error, and tables for standard output: coloured if that stream is interactive and
/// NO_COLOR is not set.
std::string colourDiagnostics(std::string_view text);
std::string colourHeadings(std::string_view text);

/// A run's progress bar and a star's own words share the status line, in this order.
enum class Status { Progress, Star };
inline constexpr double kQuietSeconds = 1, kRefreshSeconds = 0.1;

/// Redraws the line with this part changed; an empty text removes it. Standard error must be interactive.
void showStatus(Status part, std::string_view text);

/// Writes whole lines where the status line was. It comes back below them when it is next shown.
void writeAboveStatus(std::FILE* stream, std::string_view text);

}  // namespace mdsdf::terminal
