#pragma once

#include <functional>

#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/layered/basis.hpp"

namespace lwsw {

/// Values per feature: the weight's mean, then draws from its error, which give a prediction's
/// variance far more cheaply than the covariance would.
inline constexpr std::size_t kDraws = 8;

/// Bayesian linear regression of one joint's effort, in units of its scale. It is refitted now
/// and then, and follows each sample in between as a Kalman filter.
class JointFilter {
 public:
  /// Writes the features of a stored sample.
  using FeatureSource = std::function<void(std::size_t sample, double* features)>;

  struct Estimate {
    double mean;
    double variance;
  };

  explicit JointFilter(const Basis& basis);

  /// Solves afresh, after moving the priors and the noise towards the greatest evidence
  /// (MacKay, 1992). Replaces the targets by their residuals. Weights are in seconds.
  void refit(const Basis& basis, const FeatureSource& source, const std::vector<double>& weights,
             std::vector<double>& targets, Random& random);
  /// Learns a sample, an outlier with less weight. Returns its residual after that.
  double update(const double* features, double target, double weight);
  /// Makes room for a change of load of this variance, and remembers the weights before it.
  void loosen(const Basis& basis, double variance, Random& random);
  /// How much the prediction has changed since `loosen`.
  double shift(const double* features) const noexcept;

  const std::vector<double>& draws() const noexcept { return draws_; }
  /// The variance of one sample's residual.
  double scatter() const noexcept { return scatter_; }
  void serialize(Archive& archive);

 private:
  /// Kalman's update of the covariance waits for the next sample, to share its pass over memory.
  std::vector<double> covariance_;  ///< The lower triangle, in tiles of kLanes by kLanes.
  std::vector<double> pending_;     ///< Its outer product has yet to be subtracted.
  std::vector<double> draws_;
  std::vector<double> before_change_;
  std::vector<double> priors_;  ///< Per group, the variance of each weight.
  /// The variance of the mean residual over a second. Errors of a model are correlated in time, so
  /// this, not the scatter, says how much a second of data is worth.
  double noise_;
  double scatter_ = 1;
};

}  // namespace lwsw
