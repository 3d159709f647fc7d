#include "lwsw/dynamics/layered/memory.hpp"

#include <algorithm>

#include "lwsw/common/simd.hpp"

namespace lwsw {
namespace {

/// The newest samples are always kept.
constexpr std::size_t kFresh = 100;
constexpr std::size_t kGroup = 8;

std::size_t row_length(const Coordinates& coordinates) {
  return (3 * coordinates.joints() + kGroup - 1) / kGroup * kGroup;
}

/// The squared distance to the nearest other of the first `count` rows, and which that is.
LWSW_VECTORISED std::pair<float, std::size_t> nearest(const float* rows, std::size_t length,
                                                      std::size_t count, std::size_t own) {
  std::pair<float, std::size_t> best = {INFINITY, 0};
  for (std::size_t row = 0; row < count; ++row) {
    float distance = 0;
    // Most rows are ruled out by their first group.
    for (std::size_t first = 0; first < length && distance < best.first; first += kGroup) {
      std::array<float, kGroup> d;
      for (std::size_t i = 0; i < kGroup; ++i) {
        const float step = rows[row * length + first + i] - rows[own * length + first + i];
        d[i] = step * step;
      }
      distance += ((d[0] + d[4]) + (d[2] + d[6])) + ((d[1] + d[5]) + (d[3] + d[7]));
    }
    if (distance < best.first && row != own) best = {distance, row};
  }
  return best;
}

}  // namespace

void Memory::add(Sample sample, const Coordinates& coordinates) {
  sample.serial = count_++;
  add_place(sample, coordinates);
  samples_.push_back(std::move(sample));
  if (samples_.size() <= kCapacity) return;
  // Either what the new sample repeats goes, or an old one that is more crowded still.
  const std::size_t length = row_length(coordinates);
  const std::size_t old = samples_.size() - kFresh;
  const std::size_t candidate = count_ * 1777 % old;
  const auto [novelty, repeated] = nearest(places_.data(), length, old, samples_.size() - 1);
  const bool crowded = nearest(places_.data(), length, old, candidate).first < novelty;
  const std::size_t leaving = crowded ? candidate : repeated;
  samples_.erase(samples_.begin() + leaving);
  places_.erase(places_.begin() + leaving * length, places_.begin() + (leaving + 1) * length);
}

void Memory::add_place(const Sample& sample, const Coordinates& coordinates) {
  const std::size_t joints = coordinates.joints();
  const Scaled x = coordinates.scale(sample.motion());
  const std::size_t first = places_.size();
  places_.resize(first + row_length(coordinates));
  constexpr std::array<double, 3> kImportance = {1, 0.4, 0.2};
  for (std::size_t i = 0; i < 3 * joints; ++i) {
    places_[first + i] = static_cast<float>(x[i] * kImportance[i / joints]);
  }
}

void Memory::forget_before(std::uint64_t serial) {
  // The newest always stays.
  const auto kept =
      std::find_if(samples_.begin(), samples_.end() - 1,
                   [serial](const Sample& sample) { return sample.serial >= serial; });
  samples_.erase(samples_.begin(), kept);
}

void Memory::rescale(const Coordinates& coordinates) {
  places_.clear();
  for (const Sample& sample : samples_) add_place(sample, coordinates);
}

void Memory::serialize(Archive& archive, const Coordinates& coordinates) {
  archive(samples_, count_);
  if (!archive.loading()) return;
  require_samples(archive, samples_, coordinates.joints());
  archive.require(samples_.size() <= kCapacity, "it holds too many samples");
  rescale(coordinates);
}

}  // namespace lwsw
