#pragma once

#include <rcl/error_handling.h>
#include <rcl/rcl.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace lwsw::ros {

/// Throws std::runtime_error, with rcl's own words, unless the call succeeded.
void check(rcl_ret_t result, std::string_view doing);

/// For clean-up, where nothing can be done about a failure.
inline void ignore(rcl_ret_t result) noexcept {
  if (result != RCL_RET_OK) rcl_reset_error();
}

/// A thread that waits on its own rcl entities, away from Python's executor and its lock.
class WaitingThread {
 public:
  /// `add` puts up to two subscriptions and a service into the wait set; `serve` follows a wake-up.
  WaitingThread(rcl_node_t* node, const char* name, std::function<void(rcl_wait_set_t*)> add,
                std::function<void()> serve);
  ~WaitingThread();
  WaitingThread(const WaitingThread&) = delete;
  WaitingThread& operator=(const WaitingThread&) = delete;

  /// The last error that the thread met and went on from; cleared by reading.
  std::string take_error();

 private:
  void run();

  std::function<void(rcl_wait_set_t*)> add_;
  std::function<void()> serve_;
  rcl_wait_set_t wait_set_ = rcl_get_zero_initialized_wait_set();
  std::atomic<bool> stopping_{false};
  std::mutex error_mutex_;
  std::string error_;
  std::thread thread_;
};

}  // namespace lwsw::ros
