#pragma once

#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/layered/regression.hpp"

namespace lwsw {

/// Values per feature: the weight's mean, then draws from its error, which give a prediction's
/// variance far more cheaply than the covariance would.
inline constexpr std::size_t kDraws = 8;

/// Bayesian linear regression of one joint's effort, in units of its scale. It is refitted now
/// and then, and follows each sample in between as a Kalman filter.
class JointFilter {
 public:
  struct Estimate {
    double mean;
    double variance;
  };

  explicit JointFilter(const Basis& basis);

  /// Solves afresh, with better priors and noise, and replaces the targets by their residuals.
  /// Weights are in seconds. The first `former` samples are from before the last change of load.
  void refit(const Basis& basis, std::size_t joint, const FeatureSource& source, std::size_t former,
             std::vector<double> weights, std::vector<double>& targets, Random& random);
  /// Learns a sample, an outlier with less weight unless the load is `unsettled`. Returns its
  /// residual after that.
  double update(const Basis& basis, const double* features, double target, double weight,
                bool unsettled, Random& random);
  /// Makes room for a change of load of this variance.
  void begin_change(const Basis& basis, double variance, Random& random);
  /// What the last change of load has added to the effort.
  double change(const double* features) const noexcept;

  const AlignedValues& draws() const noexcept { return draws_; }
  /// The variance of one sample's residual.
  double scatter() const noexcept { return scatter_; }
  double noise() const noexcept { return noise_; }
  /// The variance of the friction that may hold the joint at rest.
  double stiction(const Basis& basis) const noexcept;
  void serialize(Archive& archive);

 private:
  void loosen(const Basis& basis, double variance, Random& random);
  void adopt(const Regression& regression, Random& random);
  /// A joint at rest says little, because friction may hold it with any effort up to a limit.
  double discount_rest(const Basis& basis, const double* features, double weight) const noexcept;

  /// Kalman's update of the covariance waits for the next sample, to share its pass over memory.
  AlignedValues covariance_;  ///< The lower triangle, in tiles of kLanes by kLanes.
  AlignedValues pending_;     ///< Its outer product has yet to be subtracted.
  AlignedValues draws_;
  std::vector<std::size_t> changing_;  ///< The features whose weights depend on the load,
  AlignedValues former_;               ///< and those weights before its last change.
  std::vector<double> priors_;  ///< The variance of a weight in each group, then of its change.
  /// The variance of the mean residual over a second. Errors of a model are correlated in time, so
  /// this, not the scatter, says how much a second of data is worth.
  double noise_;
  double scatter_ = 1;
  double bias_ = 0;  ///< The mean of the latest errors, in deviations.
};

}  // namespace lwsw
