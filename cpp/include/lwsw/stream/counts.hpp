#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace lwsw {

/// Why a message or a sample was not learnt from.
enum class Drop : std::uint8_t {
  kNone,
  kMalformed,      ///< Bytes that are not of the type.
  kOtherJoints,    ///< None of the model's joints.
  kUnnamed,        ///< No names, and no way to tell the order.
  kNoPosition,     ///< Absent or not finite.
  kNoEffort,       ///< Absent or not finite.
  kIncomplete,     ///< Lacks what other messages about the joint have: a second publisher.
  kAllZero,        ///< A placeholder.
  kRepeatedStamp,  ///< The joint's last stamp again.
  kTooFast,        ///< Past the rate limit.
  kClockJump,      ///< A stamp before the last, or after a gap.
  kPositionJump,   ///< Further than the joint can have moved.
  kSpike,          ///< A lone wild velocity or effort.
  kJitter,         ///< Neither stamp nor velocity, and too uneven an arrival to differentiate by.
  kZeroEffort,     ///< A sample with no torque on any joint.
  kVelocityMismatch,  ///< A sample whose velocity is not the rate of its position.
  kLost,              ///< Sent, but dropped by the network or the middleware.
  kQueueFull,         ///< A sample that the learner had no time for.
};

inline constexpr std::array kDropNames = {
    "none",           "malformed", "other_joints", "unnamed",
    "no_position",    "no_effort", "incomplete",   "all_zero",
    "repeated_stamp", "too_fast",  "clock_jump",   "position_jump",
    "spike",          "jitter",    "zero_effort",  "velocity_mismatch",
    "lost",           "queue_full"};

struct StreamCounts {
  std::uint64_t messages = 0;
  std::uint64_t torque_messages = 0;
  std::uint64_t samples = 0;
  std::array<std::uint64_t, kDropNames.size()> drops{};

  void drop(Drop reason, std::uint64_t count = 1) noexcept {
    drops[static_cast<std::size_t>(reason)] += count;
  }

  /// The reasons that have occurred.
  std::map<std::string, std::uint64_t> drops_by_name() const {
    std::map<std::string, std::uint64_t> named;
    for (std::size_t reason = 1; reason < drops.size(); ++reason) {
      if (drops[reason] > 0) named[kDropNames[reason]] = drops[reason];
    }
    return named;
  }
};

}  // namespace lwsw
