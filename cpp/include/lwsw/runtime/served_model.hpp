#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "lwsw/dynamics/snapshot.hpp"

namespace lwsw {

/// The constants of lwsw_ros/srv/Predict. Only kOk means "use it as it is".
enum class Status : std::uint8_t { kUnknown, kOk, kLowTrust, kLimited, kNotReady, kBadRequest };

/// An answer is kLowTrust below this.
inline constexpr double kLeastTrust = 0.5;
/// A model is kNotReady with fewer seconds of data.
inline constexpr double kLeastDuration = 1.0;
/// The default effort limit, as a multiple of the largest torque learnt.
inline constexpr double kEffortMargin = 1.25;

struct Answer {
  Status status = Status::kUnknown;
  /// In the order of the query. NaN if the status is kNotReady or kBadRequest.
  std::array<double, kMaxJoints> effort{};
  std::array<double, kMaxJoints> deviation{};
  double trust = 0;
  /// Whether the command convention is known; if not, the effort is in the target's own terms.
  bool is_command = false;
  std::uint64_t model_version = 0;
  double model_age = 0;  ///< Seconds since the model was handed over.

  /// Makes this an answer without efforts.
  Status refuse(Status reason) noexcept;
};

/// A snapshot in service: where every way into a controller gets its convention and limits.
struct ServedModel {
  std::shared_ptr<const Snapshot> snapshot;
  std::uint64_t version = 0;
  bool doubted = false;  ///< The robot contradicts it, so that nothing it says is trusted.
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();

  bool ready() const noexcept { return snapshot && snapshot->record.duration >= kLeastDuration; }

  /// Answers for `count` joints, in the order of `names`, or the model's if there are none.
  /// No allocation, lock or exception.
  Status answer(const std::vector<std::string>& names, std::size_t count, Motion motion,
                Answer& result) const noexcept;
};

}  // namespace lwsw
