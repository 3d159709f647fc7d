#pragma once

#include <cmath>

#include "lwsw/common/kernels.hpp"

namespace lwsw::lwpr {

/// A field's activation w as a function of the distance q = (x - c)' D (x - c).
/// Klanke et al. 2008, equation 2.
struct Kernel {
  bool bisquare = false;

  LWSW_INLINE static double gaussian_at(double distance) { return vector_exp(-0.5 * distance); }
  LWSW_INLINE static double bisquare_at(double distance) {
    const double root = distance < 4 ? 1 - 0.25 * distance : 0;
    return root * root;
  }
  double at(double distance) const {
    return bisquare ? bisquare_at(distance) : gaussian_at(distance);
  }

  /// dw/dq and d2w/dq2, where w > 0.
  template <class Number>
  LWSW_INLINE Number slope(Number distance, Number activation) const {
    return bisquare ? 0.125 * distance - 0.5 : -0.5 * activation;
  }
  double curvature(double activation) const { return bisquare ? 0.125 : 0.25 * activation; }

  /// A distance just past the one at which the activation falls to `activation`.
  double reach(double activation) const {
    const double exact =
        bisquare ? 4 - 4 * std::sqrt(activation) : std::fmin(-2 * std::log(activation), 1416);
    return exact + 1e-9;
  }
};

}  // namespace lwsw::lwpr
