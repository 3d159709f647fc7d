#include "lwsw/common/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace lwsw {
namespace {

using Task = std::function<void(std::size_t)>;

std::size_t usable_cores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const char* limit = std::getenv("OMP_NUM_THREADS");
  const long most = limit != nullptr ? std::strtol(limit, nullptr, 10) : 0;
  if (most > 0) cores = std::min(cores, most);
  return static_cast<std::size_t>(cores);
}

struct Job {
  const Task& task;
  std::size_t count;
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure = nullptr;

  void work() noexcept {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
  }
};

class Pool {
 public:
  /// Lets up to `helpers` threads join in, unless another job has the pool.
  bool offer(Job& job, std::size_t helpers) {
    {
      const std::lock_guard lock(mutex_);
      if (job_ != nullptr) return false;
      grow(helpers);
      job_ = &job;
      vacancies_ = helpers;
    }
    for (std::size_t i = 0; i < helpers; ++i) work_offered_.notify_one();
    return true;
  }

  /// Waits for the threads that joined in, but not for those that have yet to wake.
  void withdraw() {
    std::unique_lock lock(mutex_);
    vacancies_ = 0;
    all_left_.wait(lock, [this] { return working_ == 0; });
    job_ = nullptr;
  }

 private:
  void grow(std::size_t threads) {
    try {
      for (; threads_ < threads; ++threads_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return;  // The threads that exist do the job.
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      work_offered_.wait(lock, [this] { return vacancies_ > 0; });
      --vacancies_;
      ++working_;
      Job& job = *job_;
      lock.unlock();
      job.work();
      lock.lock();
      if (--working_ == 0) all_left_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable work_offered_;
  std::condition_variable all_left_;
  Job* job_ = nullptr;
  std::size_t threads_ = 0;
  std::size_t vacancies_ = 0;
  std::size_t working_ = 0;
};

/// Never destroyed, since its threads outlive main. A forked child has none of those threads and
/// may have the mutex locked, so it builds a new pool over the old.
Pool& pool() {
  static Pool* const instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; });
    return new Pool;
  }();
  return *instance;
}

// Made at load time, so that no fork can find it half made.
[[maybe_unused]] const Pool& loaded_pool = pool();

}  // namespace

std::size_t thread_count(std::size_t wanted) {
  return std::min(wanted > 0 ? wanted : usable_cores(), kMaxThreads);
}

void parallel_for(std::size_t count, std::size_t threads, const Task& task) {
  Job job{task, count};
  const std::size_t team = count > 1 ? std::min(thread_count(threads), count) : 1;
  const bool shared = team > 1 && pool().offer(job, team - 1);
  job.work();
  if (shared) pool().withdraw();
  if (job.failure) std::rethrow_exception(job.failure);
}

void Crew::assemble(std::size_t threads, const std::function<void(Crew&)>& lead) {
  Crew crew;
  std::atomic<bool> disbanded{false};
  parallel_for(thread_count(threads), threads, [&](std::size_t member) {
    while (member > 0 && !disbanded) {
      if (!crew.take(false)) std::this_thread::yield();
    }
    if (member > 0) return;
    try {
      lead(crew);
    } catch (...) {
      disbanded = true;
      throw;
    }
    disbanded = true;
  });
}

void Crew::share(std::size_t count, const Task& task) {
  task_ = &task;
  done_ = 0;
  unclaimed_ = count << 32U;
  while (done_ < count) {
    if (!take(true)) std::this_thread::yield();
  }
  if (failed_) std::rethrow_exception(failure_);
}

bool Crew::take(bool front) noexcept {
  constexpr std::uint64_t kOneEnd = std::uint64_t{1} << 32U;
  std::uint64_t range = unclaimed_;
  do {
    if (range % kOneEnd == range / kOneEnd) return false;
  } while (!unclaimed_.compare_exchange_weak(range, front ? range + 1 : range - kOneEnd));
  try {
    (*task_)(front ? range % kOneEnd : range / kOneEnd - 1);
  } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
  ++done_;
  return true;
}

}  // namespace lwsw
