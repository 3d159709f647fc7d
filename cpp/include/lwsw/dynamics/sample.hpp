#pragma once

#include <cmath>
#include <vector>

#include "lwsw/common/pi.hpp"
#include "lwsw/common/rows.hpp"
#include "lwsw/dynamics/torque_model.hpp"

namespace lwsw {

/// The equal angle between -pi and pi.
inline double wrapped(double angle) noexcept {
  return std::abs(angle) <= kPi ? angle : std::remainder(angle, 2 * kPi);
}

/// Whether a step of position is a whole number of turns, as when a driver wraps an angle.
inline bool is_wrap(double step) noexcept {
  return std::abs(step) > kPi && std::abs(step) < 100 && std::abs(wrapped(step)) < 0.3;
}

inline double squared(double value) noexcept { return value * value; }

/// The mean of a short run of rows.
struct Sample {
  explicit Sample(std::size_t joints = 0) : values(4 * joints) {}
  Sample(std::size_t joints, Motion motion, const double* efforts);

  std::size_t joints() const noexcept { return values.size() / 4; }
  Motion motion() const noexcept {
    return {values.data(), &values[joints()], &values[2 * joints()]};
  }
  const double* effort() const noexcept { return &values[3 * joints()]; }
  double* effort() noexcept { return &values[3 * joints()]; }
  void serialize(Archive& archive);

  std::vector<double> values;  ///< Positions, velocities, accelerations, efforts.
  double weight = 0;           ///< The seconds of data that it counts for.
  std::uint64_t serial = 0;    ///< Its place in the order of learning.
};

/// Throws ModelFileError while loading, unless every sample has this many joints.
void require_samples(const Archive& archive, const std::vector<Sample>& samples,
                     std::size_t joints);

/// Carries a list whose length the model's size fixes.
template <class List>
void carry_sized(Archive& archive, List& items) {
  const std::size_t size = items.size();
  archive(items);
  archive.require(items.size() == size, "its sizes disagree");
}

void carry_types(Archive& archive, std::vector<JointType>& types);

/// The typical and the extreme values of a signal, unmoved by a few wild ones.
struct Spread {
  explicit Spread(std::vector<double> values);

  double lowest;
  double highest;
  double mean = 0;
  double deviation = 0;
  double magnitude() const noexcept { return std::hypot(mean, deviation); }
};

/// The spread of entry `index` of the samples' values.
Spread spread_of(const std::vector<Sample>& samples, std::size_t index);

/// The spread of a joint's position. For an angle it is taken about the mean direction.
Spread position_spread(const std::vector<Sample>& samples, std::size_t joint, bool prismatic);

/// A positive magnitude for a joint's effort, even if that is constant or zero.
double effort_scale(const Spread& effort) noexcept;

}  // namespace lwsw
