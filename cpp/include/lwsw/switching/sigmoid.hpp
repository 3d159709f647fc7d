#pragma once

#include "lwsw/switching/linear_statistics.hpp"

namespace lwsw::switching {

/// A linear classifier between two sides, the first of which has the positive logits.
struct Sigmoid {
  Vector slope;
  double offset = 0;

  double logit(const double* x) const noexcept {
    double total = offset;
    for (std::size_t i = 0; i < slope.size(); ++i) total += slope[i] * x[i];
    return total;
  }
  Column logits(const Samples& samples) const;
  Sigmoid reversed() const;
  void serialize(Archive& archive) { archive(slope, offset); }
};

/// Fisher's discriminant of the inputs of two sides: where training starts.
Sigmoid discriminant(const LinearStatistics& first, const LinearStatistics& second,
                     const Vector& input_scale);

/// The covariance of the inputs of both sides together: the units in which steepness is measured.
Vector joint_spread(const LinearStatistics& first, const LinearStatistics& second,
                    const Vector& input_scale);

/// For each sample, the chance of the first side by its target alone, from the log odds of either
/// side against the outlier model. It is a half where both sides fit, or neither.
Column evidence(const Column& first_odds, const Column& second_odds);

/// Raises the likelihood of the targets, sum of log(psi evidence + (1 - psi) (1 - evidence)), by
/// Rprop (Igel and Huesken 2003) in coordinates whitened by the curvature. Returns whether the
/// sigmoid was already as good as it gets.
bool train(Sigmoid& sigmoid, const Samples& samples, const Column& evidence, const Vector& spread);

}  // namespace lwsw::switching
