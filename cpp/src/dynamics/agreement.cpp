#include "lwsw/dynamics/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "lwsw/dynamics/sample.hpp"

namespace lwsw {
namespace {

// Errors as a share of the larger of torque and prediction. A factor of 2.5 between the two gives
// 0.6, and opposite signs give 2.
constexpr double kCloseError = 0.3;
constexpr double kOtherUnitError = 0.6;
constexpr double kOtherSignError = 1.5;
/// A payload weighs on each joint differently. This many, all scaled alike, show another unit.
constexpr std::size_t kJointsScaledAlike = 3;
constexpr double kOtherGain = 1.4;
constexpr double kAlike = 1.15;
constexpr double kDeviations = 2;
/// Torque tells nothing below this share of the largest: at rest it may be all stiction.
constexpr double kTellingShare = 0.15;

}  // namespace

void Agreement::Sums::add(double measured, double predicted, double deviation, double peak) {
  telling_squared += squared(kTellingShare * peak);
  measured_squared += squared(measured);
  predicted_squared += squared(predicted);
  error_squared += squared(measured - predicted);
  variance += squared(deviation);
}

bool Agreement::Sums::error_exceeds(double share) const {
  const double signal = std::max(measured_squared, predicted_squared);
  return signal > telling_squared && error_squared > squared(share) * signal &&
         error_squared > squared(kDeviations) * variance;
}

bool Agreement::scaled_alike(std::size_t joints) const {
  const double gain = std::sqrt(all_.measured_squared / all_.predicted_squared);
  if (!(std::max(gain, 1 / gain) > kOtherGain) || !all_.error_exceeds(0)) return false;
  const double twice_product = all_.measured_squared + all_.predicted_squared - all_.error_squared;
  const double unexplained = 2 * all_.measured_squared - gain * twice_product;
  if (unexplained > squared(kCloseError) * all_.measured_squared) return false;
  std::size_t telling = 0;
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const Sums& sums = joints_[joint];
    if (!(sums.predicted_squared > sums.telling_squared)) continue;
    const double own_gain = std::sqrt(sums.measured_squared / sums.predicted_squared);
    if (std::max(own_gain / gain, gain / own_gain) > kAlike) return false;
    ++telling;
  }
  return telling >= kJointsScaledAlike;
}

void Agreement::add(const Snapshot& model, Motion motion, const double* effort) {
  std::array<double, kMaxJoints> predicted;
  std::array<double, kMaxJoints> deviation;
  model.function->predict(motion, predicted.data(), deviation.data());
  for (std::size_t joint = 0; joint < model.record.joints.size(); ++joint) {
    // Even a guess is within the torques that were learnt.
    const double peak = model.record.peak_effort[joint];
    const double spread = std::fmin(deviation[joint], peak);
    joints_[joint].add(effort[joint], predicted[joint], spread, peak);
    all_.add(effort[joint], predicted[joint], spread, peak);
  }
}

std::string Agreement::contradiction(const ModelRecord& record) const {
  std::vector<std::string> reversed;
  for (std::size_t joint = 0; joint < record.joints.size(); ++joint) {
    const Sums& sums = joints_[joint];
    if (sums.predicted_squared > sums.telling_squared && sums.error_exceeds(kOtherSignError)) {
      reversed.push_back(record.joints[joint]);
    }
  }
  const bool other_unit = all_.error_exceeds(kOtherUnitError) || scaled_alike(record.joints.size());
  if (reversed.empty() && !other_unit) return "";
  std::ostringstream text;
  text.precision(3);
  text << "the loaded model disagrees with the stream: the torque ";
  if (reversed.empty()) {
    text << "is " << std::sqrt(all_.measured_squared / all_.predicted_squared)
         << " times the size that it predicts";
  } else {
    text << "of " << join_names(reversed) << " has the opposite sign";
  }
  text << "; check the robot, the torque's source, unit and sign (`torque_scale`), or start a new "
          "model";
  return text.str();
}

bool Agreement::confirmed() const {
  return all_.measured_squared > all_.telling_squared &&
         all_.error_squared < squared(kCloseError) * all_.measured_squared;
}

}  // namespace lwsw
