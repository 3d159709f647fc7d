#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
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

/// Threads of the pool that stay awake through a series of jobs too short to wake them for.
class Crew {
 public:
  /// Calls `lead` with a crew of up to `thread_count(threads)`, which disbands when it returns.
  static void assemble(std::size_t threads, const std::function<void(Crew&)>& lead);
  /// As `parallel_for`, but in any order. Only the leader may call it.
  void share(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  /// Runs one task if any is left. The leader starts at the front and the others at the back, so
  /// that from job to job a task tends to find its data in the same core's cache.
  bool take(bool front) noexcept;

  const std::function<void(std::size_t)>* task_ = nullptr;
  std::atomic<std::uint64_t> unclaimed_{0};  ///< The end of the range, and below it the start.
  std::atomic<std::size_t> done_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

}  // namespace lwsw
