#pragma once

#include <vector>

#include "lwsw/stream/counts.hpp"
#include "lwsw/stream/smoother.hpp"
#include "lwsw/stream/track.hpp"
#include "lwsw/stream/velocity_check.hpp"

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

  std::vector<Track> motion;
  std::vector<Track> torque;
  std::vector<VelocityCheck> velocity_checks;

 private:
  /// Lays a new grid of times over the tracks; false if they are still too short.
  bool start_grid();
  Drop write_sample(double time, double* row);

  double smoothing_ = 0;
  Smoother smoother_;
  double start_ = 0;
  double period_ = 0;  ///< 0 while there is no grid.
  std::size_t steps_ = 0;
};

}  // namespace lwsw
