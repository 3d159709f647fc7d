#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "check.hpp"
#include "lwsw/common/thread_pool.hpp"

namespace {

void runs_each_task_once() {
  for (std::size_t count = 0; count < 40; ++count) {
    std::vector<int> calls(count * 3);
    lwsw::parallel_for(count, 1 + count % 4, [&](std::size_t outer) {
      lwsw::parallel_for(3, 2, [&](std::size_t inner) { ++calls[outer * 3 + inner]; });
    });
    CHECK(calls == std::vector<int>(count * 3, 1));
  }
}

/// Returns only if two tasks run at the same time.
void meets_a_second_thread() {
  std::atomic<int> arrived{0};
  lwsw::parallel_for(2, 2, [&](std::size_t) {
    ++arrived;
    while (arrived < 2) std::this_thread::yield();
  });
}

void passes_on_exceptions() {
  bool caught = false;
  try {
    lwsw::parallel_for(9, 3, [](std::size_t task) {
      if (task % 2 == 1) throw std::runtime_error("odd");
    });
  } catch (const std::runtime_error&) {
    caught = true;
  }
  CHECK(caught);
}

void crew_runs_each_task_once() {
  std::vector<int> calls(7);
  lwsw::Crew::assemble(3, [&](lwsw::Crew& crew) {
    for (int job = 0; job < 300; ++job) crew.share(7, [&](std::size_t task) { ++calls[task]; });
  });
  CHECK(calls == std::vector<int>(7, 300));
}

void survives_fork() {
  // Neither ThreadSanitizer nor qemu-user can start threads in the child of a threaded process.
#if !defined(__SANITIZE_THREAD__) && !defined(LWSW_EMULATED)
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    meets_a_second_thread();
    std::_Exit(0);
  }
  int status = 1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
#endif
}

}  // namespace

int main() {
  alarm(60);
  meets_a_second_thread();
  survives_fork();
  std::thread other(runs_each_task_once);
  runs_each_task_once();
  other.join();
  passes_on_exceptions();
  crew_runs_each_task_once();
}
