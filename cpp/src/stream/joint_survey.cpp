#include "lwsw/stream/joint_survey.hpp"

#include <algorithm>

namespace lwsw {
namespace {

constexpr double kSurveySeconds = 0.5;
/// No one step counts for more, so that a jump of the clock does not end the survey.
constexpr double kLongestStep = 0.1;
constexpr std::size_t kMostEntries = 200'000;
constexpr std::size_t kMostJoints = 512;
constexpr double kMovedDistance = 0.02;

}  // namespace

void JointSurvey::observe(const JointMessage& message, const std::vector<std::string>& names,
                          double time, bool carries_torque) {
  messages_.push_back(message);
  entries_ += 1 + message.size();
  const bool is_state = message.channel == Channel::kState;
  if (is_state) {
    if (time > last_time_) seconds_ += std::min(time - last_time_, kLongestStep);
    last_time_ = time;
  }
  const bool any_effort = carries_torque && any_nonzero(message.effort);
  for (std::size_t i = 0; i < std::min(names.size(), kMostJoints); ++i) {
    const double position = is_state ? message.entry(message.position, i) : kAbsent;
    const double effort = carries_torque ? message.entry(message.effort, i) : kAbsent;
    if ((is_state && std::isnan(position)) || (carries_torque && std::isnan(effort))) continue;
    auto joint = std::find_if(joints_.begin(), joints_.end(),
                              [&](const Joint& seen) { return seen.name == names[i]; });
    if (joint == joints_.end()) {
      if (joints_.size() == kMostJoints) continue;
      joint = joints_.insert(joint, Joint{names[i]});
    }
    joint->lowest = std::fmin(joint->lowest, position);
    joint->highest = std::fmax(joint->highest, position);
    joint->peak_effort = std::fmax(joint->peak_effort, std::abs(effort));
    joint->beside_effort |= any_effort;
  }
}

bool JointSurvey::complete() const noexcept {
  return seconds_ >= kSurveySeconds || entries_ >= kMostEntries;
}

std::vector<std::string> JointSurvey::usable_joints() const {
  std::vector<std::string> names;
  bool any_effort = false;
  for (const Joint& joint : joints_) {
    const double travel = joint.highest - joint.lowest;
    if (std::isnan(travel + joint.peak_effort)) continue;
    any_effort |= joint.peak_effort > 0;
    if (joint.peak_effort > 0 || (travel < kMovedDistance && joint.beside_effort))
      names.push_back(joint.name);
  }
  if (!any_effort) names.clear();
  return names;
}

bool JointSurvey::saw_pair() const {
  return std::any_of(joints_.begin(), joints_.end(), [](const Joint& joint) {
    return !std::isnan(joint.lowest + joint.peak_effort);
  });
}

}  // namespace lwsw
