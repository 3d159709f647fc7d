#pragma once

#include "lwsw/dynamics/layered/coordinates.hpp"

namespace lwsw {

/// The samples from which the model is refitted, oldest first. Once full, it gives up those that
/// add least: what is repeated is replaced, and what is rare is kept.
class Memory {
 public:
  static constexpr std::size_t kCapacity = 3000;

  void add(Sample sample, const Coordinates& coordinates);
  /// Call it when the coordinates change.
  void rescale(const Coordinates& coordinates);

  /// Drops the samples before this serial. `rescale` must follow.
  void forget_before(std::uint64_t serial);

  /// Only efforts and weights may be changed.
  std::vector<Sample>& samples() noexcept { return samples_; }
  /// Samples ever added, which is also the next one's serial.
  std::uint64_t count() const noexcept { return count_; }
  void serialize(Archive& archive, const Coordinates& coordinates);

 private:
  void add_place(const Sample& sample, const Coordinates& coordinates);

  std::vector<Sample> samples_;
  std::vector<float> places_;  ///< A row for each sample, for measuring distances.
  std::uint64_t count_ = 0;
};

}  // namespace lwsw
