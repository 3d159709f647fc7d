#include "lwsw/runtime/residual.hpp"

#include <algorithm>
#include <cmath>

namespace lwsw {
namespace {

constexpr double kAveragedResiduals = 200;

}  // namespace

void ResidualMonitor::observe(const Snapshot& model, double time, Motion motion,
                              const double* effort) {
  if (std::abs(time - last_.time) < 0.95 * kPeriod) return;
  const std::size_t joints = model.record.joints.size();
  count_ = mean_squares_.empty() ? 1 : std::min(count_ + 1, kAveragedResiduals);
  mean_squares_.resize(joints);
  last_.time = time;
  last_.trust = model.function->predict(motion, last_.effort.data(), last_.deviation.data());
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const double error = last_.effort[joint] = effort[joint] - last_.effort[joint];
    mean_squares_[joint] += (error * error - mean_squares_[joint]) / count_;
  }
  if (listener) listener(model.record.joints, last_);
}

std::vector<double> ResidualMonitor::recent_error() const {
  std::vector<double> errors = mean_squares_;
  for (double& error : errors) error = std::sqrt(error);
  return errors;
}

}  // namespace lwsw
