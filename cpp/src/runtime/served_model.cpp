#include "lwsw/runtime/served_model.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>

#include "lwsw/common/rows.hpp"

namespace lwsw {
namespace {

using JointValues = std::array<double, kMaxJoints>;
using JointOrder = std::array<std::size_t, kMaxJoints>;

/// The model's index of each name; false unless they name each joint once.
bool find_order(const std::vector<std::string>& names, const std::vector<std::string>& joints,
                JointOrder& order) noexcept {
  if (!names.empty() && names.size() != joints.size()) return false;
  std::bitset<kMaxJoints + 1> seen;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    order[i] = names.empty() || names[i] == joints[i] ? i : index_of(joints, names[i]);
    if (order[i] == joints.size() || seen[order[i]]) return false;
    seen[order[i]] = true;
  }
  return true;
}

/// The model's own prediction, less that for standing still where the robot adds gravity itself.
double predict_target(const Snapshot& snapshot, Motion motion, JointValues& effort,
                      JointValues& deviation) noexcept {
  const double trust = snapshot.function->predict(motion, effort.data(), deviation.data());
  if (!snapshot.record.convention.removes_gravity()) return trust;
  static constexpr JointValues kStill{};
  JointValues holding;
  JointValues holding_deviation;
  const double holding_trust = snapshot.function->predict(
      {motion.position, kStill.data(), kStill.data()}, holding.data(), holding_deviation.data());
  for (std::size_t joint = 0; joint < snapshot.record.joints.size(); ++joint) {
    effort[joint] -= holding[joint];
    deviation[joint] = std::hypot(deviation[joint], holding_deviation[joint]);
  }
  return std::min(trust, holding_trust);
}

double effort_limit(const ModelRecord& record, std::size_t joint, double scale) noexcept {
  const std::vector<double>& given = record.convention.effort_limit;
  if (!given.empty()) return per_joint(given, joint);
  return kEffortMargin * record.peak_effort[joint] * std::abs(scale);
}

}  // namespace

Status Answer::refuse(Status reason) noexcept {
  effort.fill(std::numeric_limits<double>::quiet_NaN());
  deviation = effort;
  trust = 0;
  return status = reason;
}

Status ServedModel::answer(const std::vector<std::string>& names, std::size_t count, Motion motion,
                           Answer& result) const noexcept {
  result.model_version = version;
  result.model_age =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - since).count();
  result.is_command = snapshot && snapshot->record.convention.known();
  if (count == 0 || count > kMaxJoints || !all_usable(motion.position, count) ||
      !all_usable(motion.velocity, count) || !all_usable(motion.acceleration, count)) {
    return result.refuse(Status::kBadRequest);
  }
  if (!snapshot) return result.refuse(Status::kNotReady);
  const ModelRecord& record = snapshot->record;
  JointOrder order;
  if (count != record.joints.size() || !find_order(names, record.joints, order)) {
    return result.refuse(Status::kBadRequest);
  }
  if (!ready()) return result.refuse(Status::kNotReady);

  JointValues position;
  JointValues velocity;
  JointValues acceleration;
  for (std::size_t i = 0; i < count; ++i) {
    position[order[i]] = motion.position[i];
    velocity[order[i]] = motion.velocity[i];
    acceleration[order[i]] = motion.acceleration[i];
  }
  JointValues effort;
  JointValues deviation;
  const double trust = predict_target(
      *snapshot, {position.data(), velocity.data(), acceleration.data()}, effort, deviation);
  if (!all_usable(effort.data(), count)) return result.refuse(Status::kNotReady);

  bool limited = false;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t joint = order[i];
    const double scale = result.is_command ? per_joint(record.convention.command_scale, joint) : 1;
    const double limit = effort_limit(record, joint, scale);
    const double command = scale * effort[joint];
    // A joint that has never had any torque has a limit of zero, which rounding would exceed.
    limited |= limit > 0 && std::abs(command) > limit;
    result.effort[i] = std::max(-limit, std::min(command, limit));
    result.deviation[i] = std::abs(scale) * deviation[joint];
  }
  result.trust = doubted || !(trust > 0) ? 0 : trust;
  if (result.trust < kLeastTrust) return result.status = Status::kLowTrust;
  return result.status = limited ? Status::kLimited : Status::kOk;
}

}  // namespace lwsw
