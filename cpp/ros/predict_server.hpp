#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "lwsw/runtime/hand_over.hpp"
#include "lwsw/runtime/served_model.hpp"
#include "lwsw_ros/srv/predict.hpp"
#include "rcl_support.hpp"

namespace lwsw::ros {

/// Serves `~/predict` on a thread of its own. Close it before the node.
class PredictServer {
 public:
  PredictServer(rcl_node_t* node, std::shared_ptr<const HandOver<ServedModel>> served);
  ~PredictServer() { close(); }
  void close();

  /// Calls answered so far, indexed by status.
  std::vector<std::uint64_t> calls() const { return {calls_.begin(), calls_.end()}; }
  /// Microseconds from taking a request to having sent its answer, for the latest calls.
  std::vector<float> latencies() const;
  std::string take_error() { return thread_ ? thread_->take_error() : ""; }

 private:
  void serve();
  void answer();

  rcl_node_t* node_;
  std::shared_ptr<const HandOver<ServedModel>> served_;
  rcl_service_t service_ = rcl_get_zero_initialized_service();
  lwsw_ros::srv::Predict::Request request_;
  lwsw_ros::srv::Predict::Response response_;
  std::array<std::atomic<std::uint64_t>, 6> calls_{};
  std::array<std::atomic<float>, 1024> latencies_{};
  std::atomic<std::size_t> timed_{0};
  std::optional<WaitingThread> thread_;
};

}  // namespace lwsw::ros
