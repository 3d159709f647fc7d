#pragma once

#include <memory>

#include "lwsw/runtime/learner.hpp"
#include "lwsw_ros/msg/residual.hpp"
#include "rcl_support.hpp"

namespace lwsw::ros {

/// Publishes a learner's residuals on `~/residual`, from its thread. Close it before the node.
class ResidualPublisher {
 public:
  ResidualPublisher(rcl_node_t* node, std::shared_ptr<Learner> learner);
  ~ResidualPublisher() { close(); }
  void close();
  ResidualPublisher(const ResidualPublisher&) = delete;
  ResidualPublisher& operator=(const ResidualPublisher&) = delete;

 private:
  void publish(const std::vector<std::string>& joints, const Residual& residual);

  rcl_node_t* node_;
  std::shared_ptr<Learner> learner_;
  rcl_publisher_t publisher_ = rcl_get_zero_initialized_publisher();
  lwsw_ros::msg::Residual message_;
};

}  // namespace lwsw::ros
