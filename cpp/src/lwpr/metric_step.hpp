#pragma once

#include "lwsw/lwpr/field_table.hpp"

namespace lwsw::lwpr {

/// A step that would shrink an entry of M by more than this share of M's largest is vetoed.
inline constexpr double kLargestShrink = 0.1;

/// The derivatives of a field's cross-validation cost J for one sample, times the damping T.
/// With Q the derivative of the distance q by an entry of M, that entry has
///   gradient  = by_distance Q + penalty (M D)
///   curvature = by_distance_twice Q^2 + 2 by_distance d^2 + penalty (...)
struct CostDerivatives {
  double by_distance;
  double by_distance_twice;
  double penalty;
};

inline double log_step_size(double step_size) { return std::log(std::fmax(step_size, 0) + 1e-10); }

/// One step of gradient descent on a field's metric (Vijayakumar et al. 2005, section 3.2).
/// `next` is the field that is likely to follow.
void step_metric(const Settings& settings, FieldTable& table, std::size_t index, const double* x,
                 const CostDerivatives& cost, const Field& next);

}  // namespace lwsw::lwpr
