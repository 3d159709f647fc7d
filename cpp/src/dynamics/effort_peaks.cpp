#include "lwsw/dynamics/effort_peaks.hpp"

#include <algorithm>
#include <cmath>

namespace lwsw {
namespace {

/// A block is longer than the stream's default filter, in both time and samples.
constexpr double kBlockSeconds = 0.12;
constexpr std::uint64_t kBlockSamples = 9;
constexpr double kMostOverLevel = 2;

}  // namespace

void EffortPeaks::add(double duration, const double* effort, std::vector<double>& peaks) noexcept {
  seconds_ += duration;
  const bool block_ends = ++samples_ >= kBlockSamples && seconds_ >= kBlockSeconds;
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    auto& [blocks, level] = joints_[index];
    blocks[2] = std::max(blocks[2], std::abs(effort[index]));
    if (!block_ends) continue;
    level = std::max(level, std::min({blocks[0], blocks[1], blocks[2]}));
    for (const double peak : blocks) {
      if (peak <= kMostOverLevel * level) peaks[index] = std::max(peaks[index], peak);
    }
    blocks = {blocks[1], blocks[2], 0};
  }
  if (block_ends) {
    seconds_ = 0;
    samples_ = 0;
  }
}

}  // namespace lwsw
