#include "report/progress.hpp"

#include <cmath>
#include <condition_variable>
#include <iostream>

#include "core/terminal.hpp"

namespace mdsdf {
namespace {

std::string durationText(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string barText(double progress, double seconds) {
  constexpr int kWidth = 20;
  const std::string bar = fmt::format("[{:<{}}] {:3.0f}%", std::string(static_cast<size_t>(progress * kWidth), '='),
                                      kWidth, std::floor(100 * progress));
  if (progress >= 1) return bar + "  finishing";
  return progress > 0 ? fmt::format("{}  {} left", bar, durationText(seconds * (1 - progress) / progress)) : bar;
}

void draw(const std::stop_token& stop, const Recording& recording) {
  const Stopwatch clock;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  const auto stopsWithin = [&](double seconds) {
    return sleeper.wait_for(lock, stop, std::chrono::duration<double>(seconds), [&] { return stop.stop_requested(); });
  };
  for (double wait = terminal::kQuietSeconds; !stopsWithin(wait); wait = terminal::kRefreshSeconds)
    terminal::showStatus(terminal::Status::Progress, barText(recording.progress(), clock.seconds()));
  terminal::showStatus(terminal::Status::Progress, "");
}

}  // namespace

ProgressBar::ProgressBar(const Recording& recording) : drawer_(draw, std::cref(recording)) {}

PrintRoute::PrintRoute(std::FILE* stream) : stream_(stream), usual_(std::cout.rdbuf(this)) {}

PrintRoute::~PrintRoute() { std::cout.rdbuf(usual_); }

std::streamsize PrintRoute::xsputn(const char* text, std::streamsize count) {
  constexpr size_t kMostKept = 1 << 20;
  const std::string_view lines(text, count);
  terminal::writeAboveStatus(stream_, lines);
  const std::scoped_lock lock(keeping_);
  printed_ += lines.substr(0, kMostKept - printed_.size());
  return count;
}

PrintRoute::int_type PrintRoute::overflow(int_type character) {
  const char text = traits_type::to_char_type(character);
  if (character != traits_type::eof()) xsputn(&text, 1);
  return traits_type::not_eof(character);
}

}  // namespace mdsdf
