// What a terminal shows while a graph runs.
#pragma once

#include <cstdio>
#include <mutex>
#include <streambuf>
#include <thread>

#include "engine/recording.hpp"

namespace mdsdf {

/// While it lives, after a quiet first second, the status line shows a bar and the time left.
class ProgressBar {
 public:
  explicit ProgressBar(const Recording& recording);

 private:
  std::jthread drawer_;
};

/// While it lives, what stars print to `std::cout` goes to `stream`, and keeps clear of the status line.
class PrintRoute final : private std::streambuf {
 public:
  explicit PrintRoute(std::FILE* stream);
  PrintRoute(const PrintRoute&) = delete;
  PrintRoute& operator=(const PrintRoute&) = delete;
  ~PrintRoute() override;

  /// The first mebibyte.
  const std::string& printed() const { return printed_; }

 private:
  std::streamsize xsputn(const char* text, std::streamsize count) override;
  int_type overflow(int_type character) override;

  std::FILE* stream_;
  std::streambuf* usual_;
  std::mutex keeping_;
  std::string printed_;
};

}  // namespace mdsdf
