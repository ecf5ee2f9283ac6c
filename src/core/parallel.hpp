// Threads. Results must not depend on how many there are, so callers cut work into pieces by its size alone.
#pragma once

#include <cstdint>
#include <functional>

#include "core/memory.hpp"

namespace mdsdf {

/// The number of cores that this process may use.
int availableThreads();

/// Runs `work`, within which `parallelFor` uses up to `threads` threads. Elsewhere it uses one.
void withThreads(int threads, const std::function<void()>& work);

/// The calling thread's number, below the count given to `withThreads`.
int threadNumber();

/// The calling thread's working memory.
Scratch& threadScratch();

/// Calls `piece(i)` for each i below `count`, on any threads, each inside its own scope of `threadScratch()`.
/// If pieces throw, the exception of the first of them is rethrown.
void parallelFor(std::int64_t count, const std::function<void(std::int64_t)>& piece);

}  // namespace mdsdf
