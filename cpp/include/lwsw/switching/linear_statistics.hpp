#pragma once

#include "lwsw/switching/samples.hpp"

namespace lwsw::switching {

/// y = offset + slope x, with independent Gaussian noise on each output.
struct LinearMap {
  Vector slope;  ///< n_out x n_in, row-major.
  Vector offset;
  Vector variance;

  bool has_shape(std::size_t n_in, std::size_t n_out) const noexcept {
    return slope.size() == n_out * n_in && offset.size() == n_out && variance.size() == n_out;
  }
  void serialize(Archive& archive) { archive(slope, offset, variance); }
};

/// Weighted sufficient statistics (Toussaint and Vijayakumar 2005, section 3.1). They are kept
/// about their means, so that inputs far from zero lose no precision.
struct LinearStatistics {
  double weight = 0;
  Vector mean_x;
  Vector mean_y;
  Vector xx;  ///< n_in x n_in.
  Vector yx;  ///< n_out x n_in.
  Vector yy;  ///< Each output with itself.

  LinearStatistics() = default;
  LinearStatistics(std::size_t n_in, std::size_t n_out);
  LinearStatistics(const Samples& samples, const Column& weights);

  void add(const double* x, const double* y, double mass) noexcept;
  void add(const LinearStatistics& other) noexcept;
  /// Fades the past until it weighs no more than `limit`.
  void limit_weight(double limit) noexcept;

  /// Turns the targets into y - slope x, except for their mean.
  void subtract_slope(const Vector& slope);
  /// Counts `redundancy` samples as one, and adds a ridge to make up for those it stands for.
  void thin(double redundancy, const Vector& input_scale) noexcept;

  /// Of the inputs, plus `ridge` times the square of each scale on the diagonal.
  Vector covariance(const Vector& input_scale, double ridge) const;
  /// SIMPLS (de Jong 1993) on inputs divided by `input_scale`, with the number of projections that
  /// generalised cross-validation prefers. No variance comes out below `least_variance`.
  LinearMap regress(const Vector& input_scale, const Vector& least_variance) const;

  bool has_shape(std::size_t n_in, std::size_t n_out) const noexcept;
  void serialize(Archive& archive) { archive(weight, mean_x, mean_y, xx, yx, yy); }
};

}  // namespace lwsw::switching
