#pragma once

#include <cstddef>
#include <functional>

namespace lwsw {

inline constexpr std::size_t kMaxThreads = 256;

/// `wanted`; or for 0, the cores that this process may use, at most OMP_NUM_THREADS if that is set.
std::size_t thread_count(std::size_t wanted);

/// Calls `task(0)` to `task(count - 1)`, started in that order, on up to `thread_count(threads)`
/// threads of which the caller is one. Returns when all are done, and rethrows a task's exception.
///
/// The process has one pool, whose threads start on first need and sleep between calls. Waking
/// them takes tens of microseconds, so small jobs should ask for one thread. A call that finds the
/// pool busy, such as one from inside a task, runs on its own thread. A forked child starts anew.
void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& task);

}  // namespace lwsw
