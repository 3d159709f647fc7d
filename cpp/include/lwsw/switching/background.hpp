#pragma once

#include "lwsw/switching/linear_statistics.hpp"

namespace lwsw::switching {

/// What all pieces share: the units of distance, and the outlier model.
struct Background {
  Vector input_scale;
  Vector least_variance;  ///< Per output.
  Vector output_range;    ///< The width of the uniform outlier model, per output.
  Vector overall_slope;   ///< Of one map through all the data.
  double outlier_share = 0;
  double redundancy = 1;  ///< How many samples tell as much as one independent sample.

  /// The log of the odds that `map`, and not the outlier model, made each sample (Toussaint and
  /// Vijayakumar 2005, equations 2 and 3).
  Column log_odds(const LinearMap& map, const Samples& samples) const;
  double log_odds(const LinearMap& map, const double* x, const double* y) const noexcept;
  /// The same for a sample without error, under noise of this variance.
  double peak_log_odds(const Vector& variance) const noexcept;

  /// Redundant samples are counted for less, and their slopes drawn towards the overall ones.
  LinearMap regress(const LinearStatistics& statistics) const;
  /// The statistics of the samples, each weighted by the chance that it is no outlier to `map`.
  LinearStatistics inliers(const LinearMap& map, const Samples& samples) const;
  /// Squared and scaled.
  double distance(const double* a, const double* b) const noexcept;
  Column distances(const Samples& samples, const double* from) const;

  void serialize(Archive& archive) {
    archive(input_scale, least_variance, output_range, overall_slope, outlier_share, redundancy);
  }
};

/// How many samples in a row err alike, from how seldom the errors change sign. On a robot's
/// trajectory a map can thread hundreds of samples and still have learnt next to nothing.
class Redundancy {
 public:
  explicit Redundancy(std::size_t n_out = 0) : last_error_(n_out) {}

  void observe(const LinearMap& map, const double* x, const double* y) noexcept;
  /// Exactly 1 for independent errors.
  double value() const noexcept;

  bool has_size(std::size_t n_out) const noexcept { return last_error_.size() == n_out; }
  void serialize(Archive& archive) { archive(last_error_, pairs_, changes_); }

 private:
  Vector last_error_;
  double pairs_ = 0;
  double changes_ = 0;
};

/// The running mean, spread and extent of each signal.
class Extent {
 public:
  explicit Extent(std::size_t size = 0) : mean_(size), squares_(size), low_(size), high_(size) {}

  void add(const double* values) noexcept;
  /// Never zero: a signal that has not moved gets a unit that its rounding errors cannot fill.
  double deviation(std::size_t i) const noexcept;
  double width(std::size_t i) const noexcept;
  /// How many widths the values lie outside the extent, among the signals that have moved.
  double excess(const double* values) const noexcept;
  double count() const noexcept { return count_; }

  bool has_size(std::size_t size) const noexcept;
  void serialize(Archive& archive) { archive(count_, mean_, squares_, low_, high_); }

 private:
  double least_unit(std::size_t i) const noexcept;

  double count_ = 0;
  Vector mean_, squares_, low_, high_;
};

}  // namespace lwsw::switching
