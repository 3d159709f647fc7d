// The module `_ros`, apart from `_core` so that only the nodes load ROS.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "predict_server.hpp"
#include "residual_publisher.hpp"
#include "topic_reader.hpp"

namespace py = pybind11;

namespace {

rcl_node_t* to_node(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): rclpy gives the node's address as an integer.
  auto* node = reinterpret_cast<rcl_node_t*>(address);
  if (!rcl_node_is_valid(node)) throw py::value_error("not a live rcl node");
  return node;
}

}  // namespace

PYBIND11_MODULE(_ros, module) {
  using namespace lwsw;
  using namespace lwsw::ros;
  py::module_::import("lwsw_ros._core");

  py::class_<PredictServer>(module, "PredictServer")
      .def(py::init([](std::uintptr_t node, std::shared_ptr<HandOver<ServedModel>> served) {
        return std::make_unique<PredictServer>(to_node(node), std::move(served));
      }))
      .def("calls", &PredictServer::calls)
      .def("latencies", &PredictServer::latencies)
      .def("take_error", &PredictServer::take_error)
      .def("close", &PredictServer::close);

  py::class_<TopicReader>(module, "TopicReader")
      .def(py::init([](std::uintptr_t node, std::shared_ptr<Learner> learner) {
        return std::make_unique<TopicReader>(to_node(node), std::move(learner));
      }))
      .def("subscribe",
           [](TopicReader& reader, bool torque, const std::string& topic, const py::capsule& type,
              const MessageLayout& layout) {
             reader.subscribe(torque ? Channel::kTorque : Channel::kState, topic,
                              type.get_pointer<rosidl_message_type_support_t>(), layout);
           })
      .def("take_error", &TopicReader::take_error)
      .def("close", &TopicReader::close);

  py::class_<ResidualPublisher>(module, "ResidualPublisher")
      .def(py::init([](std::uintptr_t node, std::shared_ptr<Learner> learner) {
        return std::make_unique<ResidualPublisher>(to_node(node), std::move(learner));
      }))
      .def("close", &ResidualPublisher::close);
}
