#pragma once

#include "lwsw/lwpr/output.hpp"

namespace lwsw::lwpr {

/// Where to write the derivatives of one output; each may be null.
struct Derivatives {
  double* gradient = nullptr;            ///< n_in
  double* deviation_gradient = nullptr;  ///< n_in; 0 where the deviation is 0 or infinite.
  double* hessian = nullptr;             ///< n_in x n_in
};

/// `x` is divided and padded; the results are in the user's units.
void differentiate(const Settings& settings, const Output& output, double output_scale,
                   const double* x, const Derivatives& results);

}  // namespace lwsw::lwpr
