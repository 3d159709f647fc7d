#include "lwsw/dynamics/command_convention.hpp"

#include "lwsw/common/joints.hpp"

namespace lwsw {

Parameters CommandConvention::declare() {
  return {
      {"target",
       &target,
       "Whether the torque that is learnt was measured, or commanded by the controller that will "
       "use the answers.",
       0,
       0,
       "",
       {"measured", "commanded"}},
      {"target_source", &target_source,
       "Where the target came from, for the record; filled in from the topic and field if empty."},
      {"effort_unit", &effort_unit, "The unit of the target, for the record."},
      {"gravity",
       &gravity,
       "Who holds the arm against gravity, for a measured target: 'robot' (it adds gravity to "
       "every command, so answers leave it out) or 'controller' (answers include it).",
       0,
       0,
       "",
       {"unknown", "robot", "controller"}},
      {"command_scale", &command_scale,
       "Command per unit of the target, with its sign: one value, or one per joint. Applied once "
       "the command convention is known.",
       -1e9, 1e9},
      {"effort_limit", &effort_limit,
       "Largest magnitude of an answer: one value, or one per joint. Empty: 1.25 times the "
       "largest torque learnt.",
       1e-12, 1e12, "command"},
  };
}

void CommandConvention::check(std::size_t joints) const {
  require_factors("command_scale", command_scale, joints);
  if (!effort_limit.empty()) require_factors("effort_limit", effort_limit, joints);
}

}  // namespace lwsw
