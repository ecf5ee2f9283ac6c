#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/diagnostic.hpp"
#include "core/terminal.hpp"

namespace mdsdf {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("mdsdf", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%v");
    return made;
  }();
  return instance;
}

}  // namespace

void warn(const Diagnostic& diagnostic) {
  terminal::writeAboveStatus(stderr, "");
  logger().log(spdlog::level::warn, terminal::colourDiagnostics(render(diagnostic, "warning")));
}

void logProgress(std::string_view message) {
  logger().log(spdlog::level::info, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace mdsdf
