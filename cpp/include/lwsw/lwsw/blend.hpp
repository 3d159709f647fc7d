#pragma once

#include <vector>

#include "lwsw/common/archive.hpp"

namespace lwsw {

/// Local linear models in Gaussian fields, blended by activation: all that prediction needs.
/// Away from every field the prediction fades to zero.
struct Blend {
  Blend(std::size_t inputs, std::size_t outputs) : n_in(inputs), n_out(outputs), metric(inputs) {}

  std::size_t size() const noexcept { return centres.size() / n_in; }
  /// Writes (1, x - centre), on which a field's models are linear.
  void regressors(std::size_t field, const double* x, double* z) const noexcept;
  /// Squared distance from a field's centre, in widths.
  double distance(std::size_t field, const double* x) const noexcept;
  /// A Gaussian of the distance, lowered so that it reaches zero without a step.
  static double activation(double distance) noexcept;

  /// Writes n_out values, and returns the sum of the activations.
  double predict(const double* x, double* y) const noexcept;
  /// Writes n_out x n_in first and n_out x n_in x n_in second derivatives; either may be null.
  void differentiate(const double* x, double* first, double* second) const;
  void serialize(Archive& archive);

  std::size_t n_in;
  std::size_t n_out;
  double fade = 1;             ///< The activation with which zero takes part in the blend.
  std::vector<double> metric;  ///< Per input: 1 / width.
  std::vector<double> centres;
  std::vector<double> models;  ///< Per field and output: the value at the centre, then the slopes.
};

}  // namespace lwsw
