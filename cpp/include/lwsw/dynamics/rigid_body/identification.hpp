#pragma once

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/rigid_body/rigid_body.hpp"
#include "lwsw/dynamics/sample.hpp"

/// Finds a robot's rigid-body model from its motion and efforts alone.
namespace lwsw {

/// An even selection from samples, laid out for the Newton-Euler equations on Lanes.
class Observations {
 public:
  /// What is known of one joint, as columns of `count` values.
  struct Joint {
    std::vector<double> position, cosine, sine, velocity, acceleration;
    std::vector<double> effort;  ///< In units of `scale`.
    std::vector<double> drive;   ///< The four columns that RigidBody::kDrive multiplies.
    double scale;
    double magnitude;  ///< Root mean square of the effort.
    double travel;
    bool silent;  ///< Its effort is constant, and so says nothing.
  };

  Observations(const std::vector<Sample>& samples, std::size_t most);

  /// The state of each link at the kLanes observations from `first`.
  LWSW_INLINE void move(const RigidBody& body, std::size_t first, LinkState<Lanes>* links) const {
    std::array<JointState<Lanes>, kMaxLinks> states;
    for (std::size_t index = 0; index < joints.size(); ++index) {
      const Joint& joint = joints[index];
      states[index] = {load(&joint.position[first]), load(&joint.cosine[first]),
                       load(&joint.sine[first]), load(&joint.velocity[first]),
                       load(&joint.acceleration[first])};
    }
    body.move(states.data(), links);
  }

  std::size_t count;
  double independent;  ///< How many observations with unrelated errors they are worth.
  std::vector<Joint> joints;
};

/// The prior cost of a skeleton: slides, several chains and joints out of order are rare.
double rarity(const Skeleton& skeleton, const Observations& observations);

/// One skeleton for the observations under each load, by simulated annealing from the best of
/// `starts` and of the usual arms. Joints keep the types that are known, and unless `rewire`, their
/// order; then their efforts are also taken to have one unit.
Skeleton search_skeleton(const std::vector<Observations>& loads, std::vector<Skeleton> starts,
                         const std::vector<JointType>& types, bool rewire, Random& random);

/// The type of each joint, where the other type would explain the efforts much worse.
std::vector<JointType> evident_types(const Observations& observations, const Skeleton& skeleton);

/// Improves the parameters by up to `steps` of Levenberg-Marquardt. Returns the negative log
/// posterior, by which bodies can be compared on the same observations. Right angles are
/// expected, unless `skewed`.
double fit_body(RigidBody& body, const Observations& observations, std::size_t steps,
                bool skewed = false);

}  // namespace lwsw
