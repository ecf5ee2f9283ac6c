#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <mutex>

namespace mdsdf {
namespace {

// How many threads a parallelFor on this thread may use. Pieces see 1, so loops never nest.
thread_local int threadsOnOffer = 1;
thread_local int ownNumber = 0;

class Assign {
 public:
  Assign(int& variable, int value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Assign(const Assign&) = delete;
  Assign& operator=(const Assign&) = delete;
  ~Assign() { variable_ = saved_; }

 private:
  int& variable_;
  int saved_;
};

void runPiece(const std::function<void(std::int64_t)>& piece, std::int64_t index) {
  const Scratch::Scope scope(threadScratch());
  piece(index);
}

}  // namespace

int availableThreads() { return tbb::info::default_concurrency(); }

void withThreads(int threads, const std::function<void()>& work) {
  const auto offered = [&] {
    const Assign offer(threadsOnOffer, threads);
    work();
  };
  if (threads == 1) return offered();
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(offered);
}

int threadNumber() { return ownNumber; }

Scratch& threadScratch() {
  thread_local Scratch scratch;
  return scratch;
}

void parallelFor(std::int64_t count, const std::function<void(std::int64_t)>& piece) {
  const auto threads = static_cast<int>(std::min<std::int64_t>(count, threadsOnOffer));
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
    const Assign alone(threadsOnOffer, 1), numbered(ownNumber, number);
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
  tbb::task_group helpers;
  for (int number = 1; number < threads; ++number) helpers.run([&work, number] { work(number); });
  work(0);
  helpers.wait();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mdsdf
