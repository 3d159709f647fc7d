#pragma once

#include <vector>

#include "lwsw/common/archive.hpp"

namespace lwsw {

/// Finds each joint's largest effort, from which default limits derive. A glitch must not lift
/// them, though the stream's filter has spread it over many samples. So an effort counts only if it
/// is within a few times a level that has been reached in three blocks of time in a row.
class EffortPeaks {
 public:
  explicit EffortPeaks(std::size_t joints = 0) : joints_(joints) {}

  /// Takes a sample that stands for `duration` seconds, and raises `peaks` accordingly.
  void add(double duration, const double* effort, std::vector<double>& peaks) noexcept;
  std::size_t joints() const noexcept { return joints_.size(); }
  void serialize(Archive& archive) { archive(joints_, seconds_, samples_); }

 private:
  struct Joint {
    std::array<double, 3> block_peaks{};  ///< The current block's last.
    double level = 0;

    void serialize(Archive& archive) { archive(block_peaks, level); }
  };

  std::vector<Joint> joints_;
  double seconds_ = 0;
  std::uint64_t samples_ = 0;
};

}  // namespace lwsw
