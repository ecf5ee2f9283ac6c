#include "report/diagram/graphviz.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "core/stopwatch.hpp"
#include "io/file.hpp"
#include "io/interrupt.hpp"
#include "io/memory_file.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

// `streams` become its standard input, output and error.
pid_t startDot(const std::string& format, const std::array<io::MemoryFile, 3>& streams) {
  std::string program = "dot", option = "-T" + format;
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream].descriptor(), stream);
  pid_t child = 0;
  const int cause = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0)
    throw RunFailure({}, fmt::format("cannot run Graphviz's `dot` to lay the diagram out: {}", std::strerror(cause)),
                     {"hint: install the package graphviz; `mdsdf draw -o FILE.dot` does without it"});
  return child;
}

}  // namespace

std::string layOut(const std::string& dot, const std::string& format, double mostSeconds) {
  const std::array<io::MemoryFile, 3> streams;
  io::writeText(streams[STDIN_FILENO].staged(), dot);
  const pid_t child = startDot(format, streams);
  const io::InterruptGuard guard([child] { kill(child, SIGKILL); });
  const Stopwatch watch;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (watch.seconds() > mostSeconds) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      throw RunFailure({}, fmt::format("Graphviz took more than {} s to lay the diagram out", mostSeconds),
                       {"hint: `mdsdf draw` waits for as long as it takes"});
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (status != 0)
    throw RunFailure({}, "Graphviz failed to lay the diagram out", {excerpt(streams[STDERR_FILENO].bytes())});
  return streams[STDOUT_FILENO].bytes();
}

}  // namespace mdsdf
