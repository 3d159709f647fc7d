#pragma once

#include <cstdint>
#include <vector>

#include "lwsw/common/archive.hpp"
#include "lwsw/lwpr/settings.hpp"

namespace lwsw::lwpr {

struct Range {
  double lowest = 0;
  double highest = 0;

  double span() const noexcept { return highest - lowest; }
  /// How far `value` lies outside; not positive inside.
  double excess(double value) const noexcept {
    return value > highest ? value - highest : lowest - value;
  }
  void include(double value) noexcept;
  /// Whether `value` is too far outside a range of so many samples to be believed at once.
  bool finds_wild(double value, std::uint64_t samples, double tolerance = 1) const noexcept;
  void serialize(Archive& archive);
};

/// The range of the values, of which there must be some, without the few that are wild.
Range tame_range(std::vector<double> values);

/// Keeps isolated wild targets from an output. Each one makes it more tolerant for a while, so a
/// real change of level gets through after a few samples.
class TargetGuard {
 public:
  explicit TargetGuard(Range range = {}, std::uint64_t samples = 0)
      : range_(range), samples_(samples) {}

  bool admits(double target) noexcept;
  void admit(double target) noexcept { range_.include(target); }
  /// Of the targets admitted.
  Range range() const noexcept { return range_; }
  void serialize(Archive& archive);

 private:
  Range range_;
  std::uint64_t samples_;
  double tolerance_ = 1;
  bool has_refused_ = false;
};

/// Notices when the input has stood still for long, but for a jitter far finer than a field.
class RestDetector {
 public:
  explicit RestDetector(std::size_t n_in) : place_(n_in) {}

  bool rests_at(const Settings& settings, const double* x) noexcept;
  void serialize(Archive& archive);

 private:
  std::vector<double> place_;
  std::uint64_t stay_ = 0;
  std::uint64_t strays_ = 0;
};

/// Samples at rest say nothing of slopes or widths, and would make the fields forget them. They
/// are worth learning only while the model is clearly wrong at that place.
class RestGuard {
 public:
  bool admits(double error, Range targets) noexcept;
  void serialize(Archive& archive) { archive(bias_, variance_); }

 private:
  double bias_ = 0;
  double variance_ = 0;
};

}  // namespace lwsw::lwpr
