#include "io/interrupt.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

namespace mdsdf::io {
namespace {

struct Guards {
  std::mutex lock;
  std::vector<const std::function<void()>*> tidies;
};

// Never destroyed, since a signal may come while the process exits.
Guards& guards() {
  static auto* const all = new Guards;
  return *all;
}

sem_t signalled;
std::atomic<int> received = 0;

// A handler may do next to nothing, so it only wakes the thread below.
void onSignal(int number) {
  received = number;
  sem_post(&signalled);
}

void tidyAndDie() {
  while (sem_wait(&signalled) != 0) continue;
  const std::scoped_lock lock(guards().lock);
  for (const auto* tidy : guards().tidies) (*tidy)();
  const int number = received;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void catchSignals() {
  sem_init(&signalled, 0, 0);
  std::thread(tidyAndDie).detach();
  // SIGBUS comes when another program shortens a mapped input.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGBUS}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead.
}

}  // namespace

InterruptGuard::InterruptGuard(std::function<void()> tidy) : tidy_(std::move(tidy)) {
  static std::once_flag caught;
  std::call_once(caught, catchSignals);
  const auto lock = postpone();
  guards().tidies.push_back(&tidy_);
}

InterruptGuard::~InterruptGuard() {
  const auto lock = postpone();
  std::erase(guards().tidies, &tidy_);
}

std::unique_lock<std::mutex> InterruptGuard::postpone() { return std::unique_lock(guards().lock); }

}  // namespace mdsdf::io
