#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "lwsw/dynamics/snapshot.hpp"

namespace lwsw {

/// Measured minus predicted effort, by a model that has not yet seen the sample.
struct Residual {
  double time = 0;
  std::array<double, kMaxJoints> effort{};
  std::array<double, kMaxJoints> deviation{};
  double trust = 0;
};

using ResidualListener = std::function<void(const std::vector<std::string>&, const Residual&)>;

/// Takes residuals at a limited rate, passes them on, and keeps each joint's recent error.
class ResidualMonitor {
 public:
  /// Seconds between residuals; the stream's filter passes nothing faster.
  static constexpr double kPeriod = 0.01;

  void observe(const Snapshot& model, double time, Motion motion, const double* effort);
  /// The root mean square over the last few seconds, per joint; empty before any sample.
  std::vector<double> recent_error() const;
  void forget() { mean_squares_.clear(); }

  ResidualListener listener;

 private:
  Residual last_;
  std::vector<double> mean_squares_;
  double count_ = 0;
};

}  // namespace lwsw
