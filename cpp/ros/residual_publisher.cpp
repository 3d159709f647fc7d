#include "residual_publisher.hpp"

#include <algorithm>
#include <cmath>
#include <rosidl_typesupport_cpp/message_type_support.hpp>

namespace lwsw::ros {

ResidualPublisher::ResidualPublisher(rcl_node_t* node, std::shared_ptr<Learner> learner)
    : node_(node), learner_(std::move(learner)) {
  const rcl_publisher_options_t options = rcl_publisher_get_default_options();
  check(rcl_publisher_init(
            &publisher_, node_,
            rosidl_typesupport_cpp::get_message_type_support_handle<lwsw_ros::msg::Residual>(),
            "~/residual", &options),
        "publishing ~/residual");
  learner_->set_listener(
      [this](const auto& joints, const Residual& residual) { publish(joints, residual); });
}

void ResidualPublisher::close() {
  if (node_ == nullptr) return;
  learner_->set_listener(nullptr);
  ignore(rcl_publisher_fini(&publisher_, node_));
  node_ = nullptr;
}

void ResidualPublisher::publish(const std::vector<std::string>& joints, const Residual& residual) {
  double seconds = 0;
  const double fraction = std::modf(std::clamp<double>(residual.time, 0, INT32_MAX), &seconds);
  message_.header.stamp.sec = static_cast<std::int32_t>(seconds);
  message_.header.stamp.nanosec = static_cast<std::uint32_t>(fraction * 1e9);
  message_.name = joints;
  message_.effort.assign(residual.effort.data(), residual.effort.data() + joints.size());
  message_.std.assign(residual.deviation.data(), residual.deviation.data() + joints.size());
  message_.trust = residual.trust;
  ignore(rcl_publish(&publisher_, &message_, nullptr));
}

}  // namespace lwsw::ros
