#pragma once

#include <vector>

namespace lwsw::lwpr {

/// A copy of all that a field holds, in divided inputs and outputs, with N inputs and R
/// projections. Symbols are those of docs/lwpr.md.
struct FieldRecord {
  using Values = std::vector<double>;

  Values centre, mean, variance, slope;                            ///< N: c, m, v, d psi / dx.
  Values metric, factor, step_sizes, step_traces, log_step_sizes;  ///< N x N: D, M, alpha, h, b.
  Values directions, loadings, direction_sums, loading_sums;       ///< R x N: u, p, A, B.
  Values score_energies, score_targets, coefficients, weights;     ///< R: a, g, beta, W.
  Values counts, forgetting, errors, error_traces, square_traces;  ///< R: n, lambda, E, H, r.
  double mean_target = 0;                                          ///< beta_0
  double fit_error = 0;                                            ///< F
  double freedom = 0;                                              ///< pi
  bool trusted = false;
};

}  // namespace lwsw::lwpr
