#pragma once

#include <vector>

#include "lwsw/stream/counts.hpp"
#include "lwsw/stream/smoother.hpp"
#include "lwsw/stream/track.hpp"

namespace lwsw {

/// Reads all joints' tracks at common, evenly spaced times, about one for each message, and turns
/// them into samples: rows of time, then all positions, velocities, accelerations and efforts.
class Sampler {
 public:
  Sampler() = default;
  /// `smoothing` is the filter's length in seconds.
  Sampler(std::size_t joints, double smoothing);

  static constexpr std::size_t row_width(std::size_t joints) noexcept { return 1 + 4 * joints; }

  /// Appends to `rows` each sample that the tracks now cover.
  void collect(std::vector<double>& rows, StreamCounts& counts);

  /// A joint's reported velocity over the rate of its position, or 1 while there is no telling.
  double velocity_ratio(std::size_t joint) const noexcept;
  bool velocity_fits(std::size_t joint) const noexcept {
    const double ratio = velocity_ratio(joint);
    return ratio > 0.5 && ratio < 2;
  }

  std::vector<Track> motion;
  std::vector<Track> torque;

 private:
  /// Fading means of products of the reported velocity and the rate of the position.
  struct VelocityCheck {
    double reported_squared = 0;
    double product = 0;
    double rate_squared = 0;
  };

  /// Lays a new grid of times over the tracks; false if they are still too short.
  bool start_grid();
  Drop write_sample(double time, double* row);

  double smoothing_ = 0;
  Smoother smoother_;
  std::vector<VelocityCheck> checks_;
  double start_ = 0;
  double period_ = 0;  ///< 0 while there is no grid.
  std::size_t steps_ = 0;
};

}  // namespace lwsw
