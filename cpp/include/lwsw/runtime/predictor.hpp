#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lwsw/runtime/hand_over.hpp"
#include "lwsw/runtime/served_model.hpp"

namespace lwsw {

/// Feed-forward torque inside a controller.
///
/// `predict` is for the real-time thread. The `_blocking` members are for any other, at any time;
/// they throw std::invalid_argument or std::system_error, and then leave the old model in place.
class Predictor {
 public:
  /// Queries and answers are in the order of `joints`, whatever the model's.
  explicit Predictor(std::vector<std::string> joints);

  /// Takes a model file. Refuses other joints, and a model whose command convention is unknown.
  void load_blocking(const std::string& path);
  /// Takes the fields of an lwsw_ros/msg/Model, with the same refusals.
  void receive_blocking(std::string_view data, bool doubted = false);

  /// Each array has one value per joint, in SI units. No allocation, lock or exception.
  Status predict(const double* position, const double* velocity, const double* acceleration,
                 Answer& answer) const noexcept;

 private:
  std::vector<std::string> joints_;
  HandOver<ServedModel> model_;
  std::atomic<std::uint64_t> version_{0};
};

}  // namespace lwsw
