// A robot's side of the node, on the rcl C API, at 1 kHz.
// Usage: robot publish|predict|empty|serve NAME SAMPLES JOINTS COUNT
// Calls print their round trip in microseconds, or nan if no answer came within a second.

#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rcl/rcl.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <lwsw_ros/srv/predict.hpp>
#include <rosidl_typesupport_cpp/message_type_support.hpp>
#include <rosidl_typesupport_cpp/service_type_support.hpp>
#include <sensor_msgs/msg/joint_state.hpp>
#include <std_srvs/srv/empty.hpp>
#include <thread>

#include "samples.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

void require(bool holds) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", rcl_get_error_string().str);
  std::exit(1);
}

void check(rcl_ret_t result) { require(result == RCL_RET_OK); }

template <class Condition>
void wait_for_peer(const Condition& found) {
  for (int tries = 0; !found(); ++tries) {
    require(tries < 300);
    std::this_thread::sleep_for(100ms);
  }
  std::this_thread::sleep_for(500ms);
}

void publish(rcl_node_t& node, const char* topic, const Samples& samples, std::size_t count) {
  using sensor_msgs::msg::JointState;
  rcl_publisher_t publisher = rcl_get_zero_initialized_publisher();
  rcl_publisher_options_t options = rcl_publisher_get_default_options();
  options.qos = rmw_qos_profile_sensor_data;
  check(rcl_publisher_init(&publisher, &node,
                           rosidl_typesupport_cpp::get_message_type_support_handle<JointState>(),
                           topic, &options));
  wait_for_peer([&] {
    std::size_t listeners = 0;
    check(rcl_publisher_get_subscription_count(&publisher, &listeners));
    return listeners > 0;
  });
  JointState state;
  state.name = samples.names();
  Clock::time_point next = Clock::now();
  for (std::size_t step = 0; step < count; ++step) {
    state.header.stamp.sec = static_cast<std::int32_t>(1 + step / 1000);
    state.header.stamp.nanosec = step % 1000 * 1'000'000;
    samples.copy(step, Samples::kPosition, state.position);
    samples.copy(step, Samples::kVelocity, state.velocity);
    samples.copy(step, Samples::kEffort, state.effort);
    check(rcl_publish(&publisher, &state, nullptr));
    std::this_thread::sleep_until(next += 1ms);
  }
  std::this_thread::sleep_for(200ms);
  check(rcl_publisher_fini(&publisher, &node));
}

template <class Service, class Fill>
void call(rcl_node_t& node, const char* name, std::size_t count, const Fill& fill) {
  rcl_client_t client = rcl_get_zero_initialized_client();
  const rcl_client_options_t options = rcl_client_get_default_options();
  check(rcl_client_init(&client, &node,
                        rosidl_typesupport_cpp::get_service_type_support_handle<Service>(), name,
                        &options));
  rcl_wait_set_t waiting = rcl_get_zero_initialized_wait_set();
  check(rcl_wait_set_init(&waiting, 0, 0, 0, 1, 0, 0, node.context, options.allocator));
  wait_for_peer([&] {
    bool available = false;
    check(rcl_service_server_is_available(&node, &client, &available));
    return available;
  });
  typename Service::Request request;
  typename Service::Response response;
  std::vector<double> trips(count, NAN);
  Clock::time_point next = Clock::now();
  for (std::size_t step = 0; step < count; ++step) {
    fill(step, request);
    const Clock::time_point start = Clock::now();
    std::int64_t number = 0;
    check(rcl_send_request(&client, &request, &number));
    while (std::isnan(trips[step]) && Clock::now() - start < 1s) {
      check(rcl_wait_set_clear(&waiting));
      check(rcl_wait_set_add_client(&waiting, &client, nullptr));
      rmw_request_id_t id;
      if (rcl_wait(&waiting, RCL_MS_TO_NS(100)) == RCL_RET_OK &&
          rcl_take_response(&client, &id, &response) == RCL_RET_OK &&
          id.sequence_number == number) {
        trips[step] = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
      }
    }
    // Not quite the stream's period, so that calls meet it in every phase.
    std::this_thread::sleep_until(next = std::max(next + 999us, Clock::now()));
  }
  for (const double trip : trips) std::printf("%.1f\n", trip);
  check(rcl_wait_set_fini(&waiting));
  check(rcl_client_fini(&client, &node));
}

/// An empty service: the least that the middleware allows.
void serve(rcl_node_t& node, const char* name, std::size_t count) {
  using std_srvs::srv::Empty;
  rcl_service_t service = rcl_get_zero_initialized_service();
  const rcl_service_options_t options = rcl_service_get_default_options();
  check(rcl_service_init(&service, &node,
                         rosidl_typesupport_cpp::get_service_type_support_handle<Empty>(), name,
                         &options));
  rcl_wait_set_t waiting = rcl_get_zero_initialized_wait_set();
  check(rcl_wait_set_init(&waiting, 0, 0, 0, 0, 1, 0, node.context, options.allocator));
  Empty::Request request;
  Empty::Response response;
  for (std::size_t served = 0; served < count;) {
    check(rcl_wait_set_clear(&waiting));
    check(rcl_wait_set_add_service(&waiting, &service, nullptr));
    check(rcl_wait(&waiting, RCL_S_TO_NS(30)));
    rmw_request_id_t id;
    if (rcl_take_request(&service, &id, &request) != RCL_RET_OK) continue;
    check(rcl_send_response(&service, &id, &response));
    ++served;
  }
  std::this_thread::sleep_for(200ms);
  check(rcl_wait_set_fini(&waiting));
  check(rcl_service_fini(&service, &node));
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 6);
  const std::string mode = argv[1];
  const Samples samples(argv[3], std::stoul(argv[4]));
  const std::size_t count = std::stoul(argv[5]);

  rcl_init_options_t options = rcl_get_zero_initialized_init_options();
  check(rcl_init_options_init(&options, rcl_get_default_allocator()));
  rcl_context_t context = rcl_get_zero_initialized_context();
  check(rcl_init(0, nullptr, &options, &context));
  rcl_node_t node = rcl_get_zero_initialized_node();
  rcl_node_options_t node_options = rcl_node_get_default_options();
  node_options.enable_rosout = false;
  check(rcl_node_init(&node, mode.c_str(), "", &context, &node_options));

  if (mode == "publish") {
    publish(node, argv[2], samples, count);
  } else if (mode == "serve") {
    serve(node, argv[2], count);
  } else if (mode == "empty") {
    call<std_srvs::srv::Empty>(node, argv[2], count, [](std::size_t, auto&) {});
  } else {
    call<lwsw_ros::srv::Predict>(node, argv[2], count, [&](std::size_t step, auto& request) {
      samples.copy(step, Samples::kPosition, request.position);
      samples.copy(step, Samples::kVelocity, request.velocity);
      samples.copy(step, Samples::kAcceleration, request.acceleration);
    });
  }
  check(rcl_node_fini(&node));
  check(rcl_shutdown(&context));
  check(rcl_context_fini(&context));
}
