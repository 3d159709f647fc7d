#pragma once

#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/rigid_body/rigid_body.hpp"
#include "lwsw/dynamics/sample.hpp"

namespace lwsw {

/// Keeps improving a rigid body as samples gather, and infers the joints' types on the way.
class BodyFinder {
 public:
  explicit BodyFinder(std::size_t joints) : inferred_(joints, JointType::kUnknown) {}

  /// The first `former` samples are from before the last change of load.
  void improve(RigidBody& body, const std::vector<Sample>& samples, std::size_t former,
               const std::vector<JointType>& known, Random& random);
  /// The known types, with the inferred ones in place of those unknown.
  std::vector<JointType> complete(std::vector<JointType> known) const;
  void serialize(Archive& archive);

 private:
  std::vector<JointType> inferred_;
  /// Where the next searches start: the best by each kind of search.
  Skeleton ordered_;
  Skeleton rewired_;
  std::uint64_t next_search_ = 0;
};

}  // namespace lwsw
