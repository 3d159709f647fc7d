#pragma once

#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/dynamics/rigid_body/identification.hpp"

namespace lwsw {

/// Judges skeletons quickly, by how well a linear model explains each joint's effort from the
/// weights and the turning of the links that it carries. That needs no lengths.
class Judge {
 public:
  /// If `tied`, all joints must agree on each link's weight. That tells skeletons apart on far
  /// less data, but needs one unit of effort.
  Judge(const Observations& observations, bool tied);

  /// The negative log posterior.
  double cost(const Skeleton& skeleton);

 private:
  /// The Cholesky factor of the Gram matrix of a link's columns, the effort last.
  Square factor_of(const Skeleton& skeleton, std::size_t link);
  double tied_cost(const Skeleton& skeleton, const std::vector<Square>& factors) const;

  const Observations& data_;
  bool tied_;
  std::size_t stride_;
  AlignedValues columns_;
};

}  // namespace lwsw
