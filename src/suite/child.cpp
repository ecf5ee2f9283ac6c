#include "suite/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/diagnostic.hpp"
#include "core/stopwatch.hpp"
#include "io/interrupt.hpp"

namespace mdsdf::suite {
namespace {

constexpr size_t kMostKeptBytes = 256 << 20;
// For a child to remove its partial files.
constexpr double kGraceSeconds = 5;
constexpr double kLongestPollSeconds = 3600;

void check(int error) {
  if (error != 0) throw RunFailure(fmt::format("cannot start the case: {}", std::strerror(error)));
}

class Pipe {
 public:
  Pipe() { check(pipe2(ends_.data(), O_CLOEXEC) == 0 ? 0 : errno); }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    closeEnd(0);
    closeEnd(1);
  }

  int end(int which) const { return ends_[which]; }
  void closeEnd(int which) {
    if (ends_[which] >= 0) close(std::exchange(ends_[which], -1));
  }
  void readSome(std::string& text) {
    std::array<char, 1 << 14> block;
    const ssize_t count = read(ends_[0], block.data(), block.size());
    if (count <= 0) closeEnd(0);
    if (count > 0 && text.size() < kMostKeptBytes) text.append(block.data(), count);
  }

 private:
  std::array<int, 2> ends_{-1, -1};
};

pid_t spawn(std::vector<std::string>& arguments, const std::filesystem::path& folder, const Pipe& out,
            const Pipe& err) {
  static std::string program = "mdsdf";
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_adddup2(&actions, out.end(1), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.end(1), STDERR_FILENO);
  pid_t child = 0;
  // This path leads to the running program even if a new build has taken its name meanwhile.
  const int error = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  check(error);
  return child;
}

// Tells whether the child closed both pipes in time.
bool collect(Pipe& out, Pipe& err, double seconds, cluster::Outcome& result) {
  const Stopwatch watch;
  while (out.end(0) >= 0 || err.end(0) >= 0) {
    const double left = seconds - watch.seconds();
    if (left <= 0) return false;
    std::array<pollfd, 2> ready{{{out.end(0), POLLIN}, {err.end(0), POLLIN}}};
    poll(ready.data(), ready.size(), static_cast<int>(std::ceil(1e3 * std::min(left, kLongestPollSeconds))));
    if (ready[0].revents != 0) out.readSome(result.out);
    if (ready[1].revents != 0) err.readSome(result.err);
  }
  return true;
}

}  // namespace

cluster::Outcome runChild(std::vector<std::string> arguments, const std::filesystem::path& folder, double seconds) {
  Pipe out, err;
  pid_t child = 0;
  const io::InterruptGuard guard([&] {
    if (child > 0 && kill(child, SIGTERM) == 0 && kill(child, SIGCONT) == 0) waitpid(child, nullptr, 0);
  });
  {
    const auto lock = io::InterruptGuard::postpone();
    child = spawn(arguments, folder, out, err);
  }
  out.closeEnd(1);
  err.closeEnd(1);

  cluster::Outcome result;
  result.timedOut = !collect(out, err, seconds, result);
  if (result.timedOut) {
    kill(child, SIGTERM);
    if (!collect(out, err, kGraceSeconds, result)) kill(child, SIGKILL);
  }
  const auto lock = io::InterruptGuard::postpone();
  int status = 0;
  check(waitpid(std::exchange(child, 0), &status, 0) < 0 ? errno : 0);
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.status = WEXITSTATUS(status);
  return result;
}

}  // namespace mdsdf::suite
