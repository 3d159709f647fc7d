#include "predict_server.hpp"

#include <algorithm>
#include <rosidl_typesupport_cpp/service_type_support.hpp>

namespace lwsw::ros {
namespace {

using Predict = lwsw_ros::srv::Predict;
using Clock = std::chrono::steady_clock;

static_assert(static_cast<int>(Status::kOk) == Predict::Response::OK &&
              static_cast<int>(Status::kLowTrust) == Predict::Response::LOW_TRUST &&
              static_cast<int>(Status::kLimited) == Predict::Response::LIMITED &&
              static_cast<int>(Status::kNotReady) == Predict::Response::NOT_READY &&
              static_cast<int>(Status::kBadRequest) == Predict::Response::BAD_REQUEST);

/// Requests that may wait: a second's worth.
constexpr std::size_t kDepth = 1000;

}  // namespace

PredictServer::PredictServer(rcl_node_t* node, std::shared_ptr<const HandOver<ServedModel>> served)
    : node_(node), served_(std::move(served)) {
  rcl_service_options_t options = rcl_service_get_default_options();
  options.qos.depth = kDepth;
  check(rcl_service_init(&service_, node_,
                         rosidl_typesupport_cpp::get_service_type_support_handle<Predict>(),
                         "~/predict", &options),
        "offering ~/predict");
  response_.effort.reserve(kMaxJoints);
  response_.std.reserve(kMaxJoints);
  thread_.emplace(
      node_, "lwsw_predict",
      [this](rcl_wait_set_t* set) {
        check(rcl_wait_set_add_service(set, &service_, nullptr), "waiting");
      },
      [this] { serve(); });
}

void PredictServer::close() {
  if (node_ == nullptr) return;
  thread_.reset();
  ignore(rcl_service_fini(&service_, node_));
  node_ = nullptr;
}

std::vector<float> PredictServer::latencies() const {
  return {latencies_.begin(), latencies_.begin() + std::min(timed_.load(), latencies_.size())};
}

void PredictServer::serve() {
  const Clock::time_point start = Clock::now();
  rmw_request_id_t caller;
  const rcl_ret_t taken = rcl_take_request(&service_, &caller, &request_);
  if (taken == RCL_RET_SERVICE_TAKE_FAILED) return;
  check(taken, "taking a call");
  answer();
  check(rcl_send_response(&service_, &caller, &response_), "answering");
  ++calls_.at(response_.status);
  latencies_[timed_ % latencies_.size()] =
      std::chrono::duration<float, std::micro>(Clock::now() - start).count();
  ++timed_;
}

void PredictServer::answer() {
  std::size_t count = request_.position.size();
  if (request_.velocity.size() != count || request_.acceleration.size() != count) count = 0;
  const Motion motion{request_.position.data(), request_.velocity.data(),
                      request_.acceleration.data()};
  Answer result;
  const Status status = served_->read()->answer(request_.name, count, motion, result);
  if (status == Status::kNotReady || status == Status::kBadRequest) count = 0;
  response_.status = static_cast<std::uint8_t>(status);
  response_.effort.assign(result.effort.data(), result.effort.data() + count);
  response_.std.assign(result.deviation.data(), result.deviation.data() + count);
  response_.trust = result.trust;
  response_.is_command = result.is_command;
  response_.model_version = result.model_version;
  response_.model_age = result.model_age;
}

}  // namespace lwsw::ros
