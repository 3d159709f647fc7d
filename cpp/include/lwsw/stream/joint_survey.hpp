#pragma once

#include <string>
#include <vector>

#include "lwsw/stream/joint_message.hpp"

namespace lwsw {

/// Watches the start of a stream to find the joints that can be learnt. It waits for a stretch of
/// messages, since one may hold only some of the joints, and keeps them so that none is lost.
class JointSurvey {
 public:
  /// Notes a message; `names` stand for its own, which it may lack.
  void observe(const JointMessage& message, const std::vector<std::string>& names, double time,
               bool carries_torque);
  /// Whether the stretch is long enough.
  bool complete() const noexcept;

  /// Joints with a position and a torque, in order of appearance; none if every torque is zero.
  /// A joint with no torque at all is taken to have no sensor if it moves, like a wheel, or comes
  /// in messages without any torque, like a gripper. Otherwise it may just be at rest.
  std::vector<std::string> usable_joints() const;
  /// Whether some joint has had a position and a torque, if only zero.
  bool saw_pair() const;
  std::vector<JointMessage>& messages() noexcept { return messages_; }

 private:
  struct Joint {
    std::string name;
    double lowest = kAbsent;
    double highest = kAbsent;
    double peak_effort = kAbsent;
    bool beside_effort = false;
  };

  std::vector<Joint> joints_;
  std::vector<JointMessage> messages_;
  double last_time_ = kAbsent;
  double seconds_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace lwsw
