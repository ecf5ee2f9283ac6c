// Stands in for oneTBB's header in the `races` preset. ThreadSanitizer cannot see how the packaged library orders its
// threads, and would report every hand-over of work as a race.
#pragma once

#include <thread>
#include <utility>
#include <vector>

namespace tbb {

class task_group {
 public:
  template <class Task>
  void run(Task&& task) {
    threads_.emplace_back(std::forward<Task>(task));
  }
  void wait() { threads_.clear(); }

 private:
  std::vector<std::jthread> threads_;
};

}  // namespace tbb
