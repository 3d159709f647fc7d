#include "lwsw/dynamics/layered/calibration.hpp"

#include <algorithm>

namespace lwsw {
namespace {

/// A level of a normal distribution: the share of errors that exceed so many deviations.
struct Level {
  double deviations;
  double share;
};

/// One step of online quantile tracking (Gibbs and Candès, 2021), on a logarithmic scale.
void track(double& spread, double error, Level level, double rate) {
  const double miss = std::abs(error) > level.deviations * spread ? 1 : 0;
  spread = std::clamp(spread * std::exp(rate * (miss - level.share)), 0.05, 1e3);
}

}  // namespace

double Calibration::Share::update(double output, double error) {
  constexpr double kKept = 0.998;
  // Errors beyond four deviations count less.
  const double weight = 1 / (1 + (squared(output) + squared(error)) / 16);
  product = kKept * product + weight * output * error;
  energy = kKept * energy + weight * output * output;
  // Until there is evidence, most of the output is used.
  return std::clamp((product + 0.7) / (energy + 1), 0.0, 1.0);
}

void Calibration::observe_row(const LayeredFunction::Parts& parts, double effort,
                              LayeredFunction::Joint& joint) {
  ++count_;
  const double error = effort - parts.lasting(joint) - joint.persistence * parts.recent;
  track(joint.spread, error / parts.expected_error(joint), {2, 0.05}, std::max(0.15, eagerness()));
}

void Calibration::observe_mean(const LayeredFunction::Parts& parts, double effort,
                               LayeredFunction::Joint& joint) {
  const double lasting_error = (effort - parts.lasting(joint)) / parts.deviation;
  const double recent = parts.recent / parts.deviation;
  // Slowly, so that a load that comes on gradually still stands out.
  track(joint.wide_spread, lasting_error, {1.28, 0.2}, std::max(0.01, 2 * eagerness()));
  joint.persistence = recent_.update(recent, lasting_error);
  joint.local_share = local_.update(parts.local / parts.deviation,
                                    (effort - parts.body - parts.linear) / parts.deviation);
}

}  // namespace lwsw
