#include "lwsw/dynamics/layered/calibration.hpp"

#include <algorithm>

namespace lwsw {
namespace {

/// The share of errors that should exceed two deviations.
constexpr double kMisses = 0.045;

/// One step of online quantile tracking (Gibbs and Candès, 2021), on a logarithmic scale.
void track(double& spread, double error, double rate) {
  const double miss = std::abs(error) > 2 * spread ? 1 : 0;
  spread = std::clamp(spread * std::exp(rate * (miss - kMisses)), 0.05, 1e3);
}

}  // namespace

double Calibration::Share::update(double output, double error) {
  const double kKept = 1 - 0.002;
  const double weight = 1 / (1 + (squared(output) + squared(error)) / 16);
  product = kKept * product + weight * output * error;
  energy = kKept * energy + weight * output * output;
  return std::clamp((product + 0.7) / (energy + 1), 0.0, 1.0);
}

void Calibration::observe(const LayeredFunction::Parts& parts, double effort, bool disturbed,
                          LayeredFunction::Joint& joint) {
  const double eagerness = 4 / (static_cast<double>(++count_) + 8);
  const double lasting_error = (effort - parts.lasting(joint)) / parts.deviation;
  const double recent = parts.recent / parts.deviation;
  track(joint.spread, lasting_error - joint.persistence * recent, std::max(0.15, eagerness));
  if (disturbed) return;
  track(joint.wide_spread, lasting_error, std::max(0.04, eagerness));
  joint.persistence = recent_.update(recent, lasting_error);
  joint.local_share = local_.update(parts.local / parts.deviation,
                                    (effort - parts.body - parts.linear) / parts.deviation);
}

}  // namespace lwsw
