#include "core/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <thread>
#include <utility>

#include "core/diagnostic.hpp"
#include "core/stopwatch.hpp"

namespace mdsdf {
namespace {

// The calling thread and its helpers. Unlike an OpenMP team, it never waits for a helper that a busy machine has not
// let start.
class Team {
 public:
  explicit Team(int size) : size(size) {}

  // Calls `work(0)`, and `work(n)` for as many other n below `threads` as helpers take up meanwhile.
  void share(int threads, const std::function<void(int)>& work) {
    while (std::ssize(helpers_) + 1 < threads) hire();
    std::unique_lock lock(lock_);
    work_ = &work;
    vacant_ = threads - 1;
    lock.unlock();
    posted_.notify_all();
    work(0);
    lock.lock();
    vacant_ = 0;
    await(lock, finished_, {}, [&] { return busy_ == 0; });
  }

  const int size;

 private:
  void hire() try {
    helpers_.emplace_back(std::bind_front(&Team::help, this));
  } catch (const std::system_error& refusal) {
    throw RunFailure({}, fmt::format("cannot start thread {} of {}: {}", helpers_.size() + 2, size, refusal.what()),
                     {"hint: ask for fewer"});
  }

  // Loops often follow each other closely, and waking a thread takes longer than a short piece.
  static bool await(std::unique_lock<std::mutex>& lock, std::condition_variable_any& signal,
                    const std::stop_token& stop, auto ready) {
    constexpr double kSecondsAwake = 200e-6;
    lock.unlock();
    for (const Stopwatch watch; !ready() && !stop.stop_requested() && watch.seconds() < kSecondsAwake;)
      std::this_thread::yield();
    lock.lock();
    return signal.wait(lock, stop, ready);
  }

  void help(const std::stop_token& stop) {
    std::unique_lock lock(lock_);
    while (await(lock, posted_, stop, [&] { return vacant_ > 0; })) {
      const int number = vacant_--;
      ++busy_;
      lock.unlock();
      (*work_)(number);
      lock.lock();
      if (--busy_ == 0) finished_.notify_one();
    }
  }

  std::mutex lock_;
  std::condition_variable_any posted_, finished_;
  const std::function<void(int)>* work_ = nullptr;
  std::atomic<int> vacant_ = 0, busy_ = 0;  // Changed only under the lock.
  std::vector<std::jthread> helpers_;       // Last, so that they stop first.
};

// Who may help with a parallelFor on this thread. Pieces see nobody, so loops never nest.
thread_local Team* ownTeam = nullptr;
thread_local int ownNumber = 0;

template <typename T>
class Assign {
 public:
  Assign(T& variable, std::type_identity_t<T> value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Assign(const Assign&) = delete;
  Assign& operator=(const Assign&) = delete;
  ~Assign() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

void runPiece(const std::function<void(std::int64_t)>& piece, std::int64_t index) {
  const Scratch::Scope scope(threadScratch());
  piece(index);
}

}  // namespace

int availableThreads() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : static_cast<int>(std::thread::hardware_concurrency());
}

void withThreads(int threads, const std::function<void()>& work) {
  Team team(threads);
  const Assign lead(ownTeam, &team);
  const Assign first(ownNumber, 0);
  work();
}

int threadNumber() { return ownNumber; }

Scratch& threadScratch() {
  thread_local Scratch scratch;
  return scratch;
}

void parallelFor(std::int64_t count, const std::function<void(std::int64_t)>& piece) {
  const auto threads = static_cast<int>(std::min<std::int64_t>(count, ownTeam ? ownTeam->size : 1));
  if (threads <= 1) {
    for (std::int64_t i = 0; i < count; ++i) runPiece(piece, i);
    return;
  }
  // Pieces start in order, so files are read and written nearly in sequence and every piece before a failure is tried.
  std::atomic<std::int64_t> next = 0;
  std::mutex failureLock;
  std::exception_ptr failure;
  std::int64_t failedPiece = count;
  const auto work = [&](int number) {
    const Assign alone(ownTeam, nullptr);
    const Assign numbered(ownNumber, number);
    for (std::int64_t i = next++; i < count; i = next++) {
      try {
        runPiece(piece, i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failureLock);
        if (i < failedPiece) std::tie(failedPiece, failure) = std::pair(i, std::current_exception());
      }
    }
  };
  ownTeam->share(threads, std::cref(work));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mdsdf
