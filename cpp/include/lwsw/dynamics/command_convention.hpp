#pragma once

#include <string>
#include <vector>

#include "lwsw/common/parameters.hpp"

namespace lwsw {

inline constexpr const char* kUnknownConvention =
    "the model's command convention is unknown, so its answers could apply gravity twice; set "
    "`gravity` to 'robot' or 'controller', or learn the commanded torque with `target` 'commanded'";

/// What a model's target was, and how its answers become motor commands. Saved with the model.
struct CommandConvention {
  std::string target = "measured";
  std::string target_source;
  std::string effort_unit;
  std::string gravity = "unknown";
  std::vector<double> command_scale = {1.0};
  std::vector<double> effort_limit;

  Parameters declare();
  /// Throws std::invalid_argument unless each list has one value, or one for each of the joints.
  void check(std::size_t joints) const;
  /// Whether answers may go to the motors as they are.
  bool known() const noexcept { return target == "commanded" || gravity != "unknown"; }
  /// Whether a command must leave out the torque that holds the arm still.
  bool removes_gravity() const noexcept { return target != "commanded" && gravity == "robot"; }
};

}  // namespace lwsw
