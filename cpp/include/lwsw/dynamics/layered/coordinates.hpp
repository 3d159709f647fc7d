#pragma once

#include <array>

#include "lwsw/dynamics/sample.hpp"

namespace lwsw {

/// A motion in units that suit the robot: angles from the middle of their range, velocities and
/// accelerations in their usual magnitudes. Bounded, whatever the query.
using Scaled = std::array<double, 3 * kMaxJoints>;

/// Maps motions to Scaled, and knows which of them the robot has been seen in.
class Coordinates {
 public:
  /// One of a joint's position, velocity and acceleration.
  struct Axis {
    double centre = 0;
    double unit = 1;
    double limit = 1;  ///< Of the scaled value.
    double usual = 1;  ///< Half the range of a scaled position when these coordinates were found.
    double lowest = 0;
    double highest = 0;
    bool wraps = false;

    void serialize(Archive& archive) {
      archive(centre, unit, limit, usual, lowest, highest, wraps);
    }
  };

  explicit Coordinates(std::size_t joints)
      : axes_(3 * joints), middle_(joints), whitening_(joints * joints) {}
  Coordinates(const std::vector<Sample>& samples, const std::vector<JointType>& types);

  std::size_t joints() const noexcept { return axes_.size() / 3; }
  const Axis& axis(std::size_t index) const noexcept { return axes_[index]; }
  Scaled scale(Motion motion) const noexcept;
  /// The SI value of one scaled entry.
  double restore(const Scaled& x, std::size_t index) const noexcept {
    return axes_[index].centre + x[index] * axes_[index].unit;
  }
  /// 1 within the ranges seen, falling to 0 beyond them.
  double familiarity(const Scaled& x) const noexcept;
  /// False if `x` has outgrown these coordinates.
  bool suits(const Scaled& x) const noexcept;
  /// Widens the ranges seen, if these coordinates suit `x`, and returns whether they do.
  bool cover(const Scaled& x) noexcept;
  void serialize(Archive& archive);

 private:
  void find_pose_spread(const std::vector<Sample>& samples);
  /// The Mahalanobis distance of a pose. It shows combinations of angles that were never seen.
  double oddness(const Scaled& x) const noexcept;

  std::vector<Axis> axes_;
  std::vector<double> middle_;
  std::vector<double> whitening_;  ///< Lower triangular.
  double oddest_ = 0;
};

}  // namespace lwsw
