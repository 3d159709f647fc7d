#pragma once

#include <array>
#include <optional>

#include "lwsw/dynamics/sample.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw {

/// A surface has about half the square of this many coefficients.
inline constexpr std::size_t kMostContactJoints = 10;

/// A springy, frictionless surface at a fixed place, as the joints feel it. Its depth g is a
/// quadratic in the positions, positive in contact. The motors then add
/// (g + damping dg/dt + inertia d2g/dt2) grad g: the force is normal to the surface.
struct Surface {
  using Joints = std::array<double, kMostContactJoints>;

  /// A motion in the surface's units, and what the surface makes of it.
  struct Touch {
    Joints position, velocity, acceleration, normal;
    double depth = 0, speed = 0, rate = 0;  ///< g and its two derivatives in time.
    double force = 0;
  };

  /// The weights of 1, each position, and each product of two; then damping and inertia.
  static constexpr std::size_t size(std::size_t joints) {
    return (joints + 1) * (joints + 2) / 2 + 2;
  }
  std::size_t joints() const noexcept { return centre.size(); }

  Touch touch(Motion motion) const noexcept;
  /// Adds `sign` times the contact's effort, which fades out away from where it has been felt.
  /// Returns the probability of contact: a sigmoid of the depth.
  double add_effort(Motion motion, double sign, double* effort) const noexcept;
  /// Writes what the weights of the depth multiply, and returns how many there are.
  std::size_t terms(Motion motion, double* values) const noexcept;
  /// About 1 in the poses in which contact has been felt, and more in new ones.
  double novelty(Motion motion) const noexcept;
  void serialize(Archive& archive);

  std::vector<double> centre;  ///< Of the positions.
  double position_unit = 1;
  double effort_unit = 1;
  std::vector<double> weights;
  std::vector<double> low, high;  ///< The scaled positions between which contact has been felt.
  double most_force = 0;
  double softness = 1;           ///< How uncertain the depth is.
  std::vector<double> variance;  ///< What contact adds to that of each joint's error.
  switching::Cholesky shape;     ///< Of the mean products of the terms in contact.
};

/// What the remembered samples say about contact.
struct SurfaceVerdict {
  bool gone = false;               ///< The newest samples pass through the known surface.
  std::optional<Surface> surface;  ///< A first surface, or the known one refitted.
  bool changed = false;            ///< Whether what it leaves of the samples is much unlike before.
};

/// Looks for a surface in samples, oldest first, of which the last `recent` are new. A first
/// surface must explain most of what a smooth model leaves, also on samples that it was not fitted
/// to.
SurfaceVerdict search_surface(const std::vector<Sample>& samples, std::size_t recent,
                              const std::optional<Surface>& known);

}  // namespace lwsw
