#pragma once

#include <vector>

#include "lwsw/lwpr/kernel.hpp"
#include "lwsw/lwpr/parameters.hpp"

namespace lwsw::lwpr {

/// A field learns from the samples that activate it more than this.
inline constexpr double kLeastActivation = 0.001;

/// What inputs and outputs are divided by.
struct Scales {
  std::vector<double> inputs;
  std::vector<double> outputs;
};

/// The parameters, checked against the dimensions and in the form that the fields use.
struct Settings {
  /// `chosen` stands in for scales that the parameters leave open. Throws std::invalid_argument.
  Settings(std::size_t inputs, std::size_t outputs, LwprParameters parameters,
           const Scales& chosen = {});

  /// Divides `x` by the input scales, and pads it with zeros to `width`.
  void normalise(const double* x, double* normalised) const noexcept;

  LwprParameters given;
  std::size_t n_in;
  std::size_t width;  ///< n_in, padded.
  Kernel kernel;
  Scales scales;
  std::vector<double> input_factors;  ///< Reciprocal scales; 0 for an input that is left out.
  /// D, M and alpha of a field without a template: n_in x n_in, row-major.
  std::vector<double> metric;
  std::vector<double> factor;
  std::vector<double> step_sizes;
  bool dense;  ///< Whether metrics can have entries off the diagonal.
  /// R and a of a new field.
  std::size_t first_projections;
  double first_energy;
  /// A field, or its last projection, answers once it has seen more samples than this.
  double samples_to_trust;
  /// A step that would grow an entry of M by more than this many times M's largest is vetoed.
  /// The reference accepts any, so that one outlier can collapse a field to a point.
  double largest_growth;
  /// The diagonal of M stays above this. A field that grows very wide never narrows again.
  double least_factor;
  double penalty_per_input;  ///< The factor of M D in the gradient of the penalty.
  /// Distances beyond which a field does not learn, answer, or prevent a new field.
  double learning_reach;
  double answering_reach;
  double covering_reach;
};

/// The upper-triangular M with M'M = `metric`; empty unless that is positive definite.
std::vector<double> factorise(const std::vector<double>& metric, std::size_t size);
/// M'M.
std::vector<double> metric_of(const std::vector<double>& factor, std::size_t size);
bool is_diagonal(const std::vector<double>& matrix, std::size_t size);

}  // namespace lwsw::lwpr
