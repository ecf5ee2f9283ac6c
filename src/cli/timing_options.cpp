#include "cli/timing_options.hpp"

#include <csignal>

#include "report/pages/timing_pages.hpp"

namespace mdsdf::cli {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void TimingOptions::addTo(std::vector<Option>& options) {
  options.push_back(
      {"--time-limit", &seconds_, "End a search after this long, as Ctrl-C does, with what it has", "SECONDS"});
  options.push_back(
      {"--firings", &listedIterations_, "List when each firing of the first N iterations starts and ends", "N"});
  options.push_back({"--json", &json_, "Print JSON"});
  options.push_back(report_.option());
}

std::int64_t TimingOptions::listedIterations(const Graph& graph) const {
  return listedIterations_ ? *listedIterations_ : report_ ? pages::chartedIterations(graph) : 0;
}

analysis::Patience TimingOptions::startSearch() const {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  return {seconds_, &interrupted};
}

}  // namespace mdsdf::cli
