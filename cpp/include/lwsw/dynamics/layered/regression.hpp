#pragma once

#include <functional>

#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/dynamics/layered/basis.hpp"

namespace lwsw {

/// Writes the features of a stored sample.
using FeatureSource = std::function<void(std::size_t sample, double* features)>;

/// Bayesian linear regression on stored samples, with one prior variance for each group.
class Regression {
 public:
  /// The groups' sizes must add up to a multiple of kLanes.
  Regression(std::vector<FeatureGroup> groups, FeatureSource source);

  /// Adds the samples that have any weight, or takes them away if `sign` is -1.
  void add(const std::vector<double>& weights, const std::vector<double>& targets, double sign);
  /// Finds the posterior. A sample's noise variance is `noise` over its weight. `leeway` adds
  /// to each weight's prior for the covariance alone: it would let noise into the mean.
  void solve(const std::vector<double>& priors, double noise,
             const std::vector<double>& leeway = {});
  /// One step towards the priors of greatest evidence (MacKay, 1992), as if each group had also
  /// shown half a weight of its usual size. Returns the number of weights that the data determine.
  double improve(std::vector<double>& priors) const;
  std::vector<double> residuals(std::vector<double> targets) const;

  const std::vector<double>& mean() const noexcept { return mean_; }
  /// Upper triangular; its product with its transpose is the covariance.
  const Square& root() const noexcept { return root_; }

 private:
  /// The Cholesky factor of the posterior's precision.
  Square factor(const std::vector<double>& priors, const std::vector<double>& leeway,
                double noise) const;

  std::vector<FeatureGroup> groups_;
  FeatureSource source_;
  Square gram_;
  std::vector<double> moment_;
  std::vector<double> mean_;
  Square root_;
};

}  // namespace lwsw
