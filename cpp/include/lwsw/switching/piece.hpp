#pragma once

#include <algorithm>

#include "lwsw/common/random.hpp"
#include "lwsw/common/rows.hpp"
#include "lwsw/switching/background.hpp"
#include "lwsw/switching/border.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {

/// The extent of some signals, beyond which nothing is extrapolated for long.
struct Box {
  Vector low, high;

  Box() = default;
  /// Round `centre` and the given rows.
  Box(const Vector& centre, const std::vector<Column>& columns, const Indices& rows);
  void include(const double* values) noexcept;
  /// The nearest value within the box, doubled in size.
  double confine(std::size_t i, double value) const noexcept {
    const double slack = 0.5 * (high[i] - low[i]);
    return std::min(std::max(value, low[i] - slack), high[i] + slack);
  }
  /// Whether a confined value lies short of the limits.
  bool leaves_free(std::size_t i, double value) const noexcept {
    return confine(i, -kLargestValue) < value && value < confine(i, kLargestValue);
  }
  bool has_size(std::size_t size) const noexcept {
    return low.size() == size && high.size() == size;
  }
  void serialize(Archive& archive) { archive(low, high); }
};

/// A local linear model, with the samples of its cell: those it explains, and those nothing does.
struct Piece {
  LinearMap map;
  LinearStatistics statistics;  ///< Of its samples, retired ones included.
  LinearStatistics retired;     ///< Of those that had to leave `samples`.
  Samples samples;
  Box inputs, outputs;           ///< Round the samples that it explains.
  Cholesky shape;                ///< Of the covariance of its inputs.
  double refutation = 0;         ///< By how far the samples it lost outweigh those it won.
  std::size_t arrivals = 0;      ///< Since its last review.
  std::size_t calm_reviews = 0;  ///< In a row, that changed little.

  Piece() = default;
  Piece(const Background& background, LinearMap start, Samples own);

  /// The M-step on all its samples.
  void refit(const Background& background);
  /// The M-step on one more sample, which it need not store.
  void absorb(const double* x, const double* y, double weight) noexcept;
  /// Notes a sample that the gate promised it with `probability`, but that it did not get to
  /// explain. If that keeps happening among its own samples, the world has changed, and it forgets
  /// those.
  void refute(const Background& background, const double* x, double probability);
  /// Retires samples, from where they lie thickest, until `capacity` remain.
  void trim(const Background& background, std::size_t capacity, Random& random);

  Side side(const Background& background) const;

  /// The map, held constant where input or output leaves its box.
  void predict(const double* x, double* y) const noexcept;
  void jacobian(const double* x, double* derivatives) const noexcept;
  /// The squared Mahalanobis distance from its inputs.
  double remoteness(const double* x) const noexcept;

  bool has_shape(std::size_t n_in, std::size_t n_out) const noexcept;
  void serialize(Archive& archive) {
    archive(map, statistics, retired, samples, inputs, outputs, shape, refutation, arrivals,
            calm_reviews);
  }
};

}  // namespace lwsw::switching
