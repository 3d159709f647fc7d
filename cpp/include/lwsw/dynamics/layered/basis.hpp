#pragma once

#include "lwsw/dynamics/layered/coordinates.hpp"
#include "lwsw/dynamics/rigid_body/rigid_body.hpp"

namespace lwsw {

/// A run of features whose weights have one prior variance.
struct FeatureGroup {
  std::size_t size;
  double usual;   ///< The variance that the group usually explains, in squared effort scales.
  double change;  ///< How much of a change of load it takes.

  double usual_weight() const noexcept { return usual / static_cast<double>(size); }
};

/// The features on which each joint's effort is linear. A joint has its own, after those that it
/// shares with its neighbours in a block.
class Basis {
 public:
  static constexpr std::size_t kMostFeatures = 512;
  static constexpr std::size_t kSteps = 4;
  using Features = std::array<double, kMostFeatures>;

  /// What the features of one motion have in common.
  struct Terms {
    Scaled x;
    std::array<double, kMaxJoints> cosine, sine;
    std::array<LinkState<double>, kMaxLinks> links;
    std::array<double, kMaxJoints> body_effort;
  };

  explicit Basis(std::size_t joints);

  /// The groups, in the order of the features.
  const std::vector<FeatureGroup>& groups() const noexcept { return groups_; }
  /// Features per joint, a multiple of kLanes.
  std::size_t size() const noexcept { return size_; }
  std::size_t shared_size() const noexcept { return shared_size_; }
  /// The first of a joint's kSteps features of Coulomb friction, which rise ever more gently
  /// from -1 to 1 with its velocity.
  std::size_t friction() const noexcept { return shared_size_ + 3; }
  /// The joint's direction of travel, from -1 to 1.
  double direction(const double* features) const noexcept { return features[friction() + 1]; }
  /// Joints per block.
  std::size_t block() const noexcept;
  /// Prior variance for each feature, beyond its group's. The features model what the rigid body
  /// leaves, so their priors shrink when it fits. But where accelerations always moved with each
  /// other or with a position, the body has only guessed which causes the effort.
  std::vector<double> leeway(std::size_t joint) const;

  void prepare(Motion motion, Terms& terms) const noexcept;
  /// Writes `size()` features. Call it for the joints in order: the shared features are written
  /// for the first of each block, and left in place for the others.
  void write(const Terms& terms, std::size_t joint, double effort_scale,
             Features& features) const noexcept;
  void serialize(Archive& archive);

  Coordinates coordinates;
  RigidBody body;

 private:
  /// How much accelerations of their usual size count, from 0 to 1.
  double push(std::size_t joint) const noexcept;

  std::vector<FeatureGroup> groups_;
  std::size_t accelerations_ = 0;  ///< The first of the shared features that are these alone.
  std::size_t place_ = 0;          ///< The feature that rises across a joint's range of positions.
  std::size_t shared_size_ = 0;
  std::size_t size_ = 0;
};

}  // namespace lwsw
