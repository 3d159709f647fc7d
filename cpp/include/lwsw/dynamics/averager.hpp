#pragma once

#include <optional>

#include "lwsw/dynamics/sample.hpp"

namespace lwsw {

/// Averages rows over short windows, so that learning costs the same at any rate, and weighs
/// each window by travel, so that a robot at rest adds nothing after its first second there.
class Averager {
 public:
  struct Window {
    Sample mean;  ///< Its weight is 0 if there is nothing to learn from it.
    Sample last_row;
    double duration;
    double moving;  ///< The part of the duration for which travel has paid.
    bool off;       ///< At rest with no effort at all, as when brakes hold the robot.
  };

  explicit Averager(const std::vector<JointType>& types);

  /// Returns the window that this row ends, if any.
  std::optional<Window> add(double duration, Motion motion, const double* effort);
  /// As given, except that a joint whose position has wrapped is revolute.
  const std::vector<JointType>& types() const noexcept { return types_; }
  void serialize(Archive& archive);

 private:
  /// Whether the row is too far from the one before to be averaged with it.
  bool jumps(const Sample& row);
  /// Whether an acceleration leaps far more than it usually does, and did not just before.
  bool spikes(const Sample& row);
  Window close();
  /// The seconds of learning that the move to this position earns.
  double earnings(const double* position);

  std::vector<JointType> types_;
  Sample mean_;  ///< Of the open window; its weight is the time so far.
  Sample last_row_;
  std::vector<double> trailing_;  ///< Positions that follow the joints with some play.
  std::vector<double> reach_;     ///< How far each joint has been from where it started.
  std::vector<double> start_;
  std::vector<double> jitter_;  ///< The usual step of each acceleration.
  bool spiked_ = false;
  double credit_ = 1;  ///< Seconds that may be learnt without further travel.
  double allowance_;   ///< Windows that may be learnt before more time has passed.
  std::uint64_t windows_ = 0;
};

}  // namespace lwsw
