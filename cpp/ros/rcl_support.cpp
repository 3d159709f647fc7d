#include "rcl_support.hpp"

#include <pthread.h>

#include <chrono>
#include <stdexcept>
#include <utility>

namespace lwsw::ros {
namespace {

constexpr std::chrono::nanoseconds kStopCheckPeriod = std::chrono::milliseconds(100);

}  // namespace

void check(rcl_ret_t result, std::string_view doing) {
  if (result == RCL_RET_OK) return;
  const std::string cause = rcl_get_error_string().str;
  rcl_reset_error();
  throw std::runtime_error(std::string(doing) + ": " + cause);
}

WaitingThread::WaitingThread(rcl_node_t* node, const char* name,
                             std::function<void(rcl_wait_set_t*)> add, std::function<void()> serve)
    : add_(std::move(add)), serve_(std::move(serve)) {
  check(rcl_wait_set_init(&wait_set_, 2, 0, 0, 0, 1, 0, node->context, rcl_get_default_allocator()),
        "making a wait set");
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), name);
}

WaitingThread::~WaitingThread() {
  stopping_ = true;
  thread_.join();
  ignore(rcl_wait_set_fini(&wait_set_));
}

std::string WaitingThread::take_error() {
  const std::lock_guard lock(error_mutex_);
  return std::exchange(error_, {});
}

void WaitingThread::run() {
  while (!stopping_) {
    try {
      check(rcl_wait_set_clear(&wait_set_), "clearing");
      add_(&wait_set_);
      const rcl_ret_t result = rcl_wait(&wait_set_, kStopCheckPeriod.count());
      if (result == RCL_RET_TIMEOUT) continue;
      check(result, "waiting");
      serve_();
    } catch (const std::exception& error) {
      {
        const std::lock_guard lock(error_mutex_);
        error_ = error.what();
      }
      // A lasting fault must not spin at real-time priority.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

}  // namespace lwsw::ros
