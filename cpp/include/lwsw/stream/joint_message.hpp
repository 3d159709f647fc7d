#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "lwsw/common/rows.hpp"

namespace lwsw {

inline constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

inline bool any_nonzero(const std::vector<double>& values) noexcept {
  return std::any_of(values.begin(), values.end(),
                     [](double value) { return std::abs(value) > 0; });
}

/// Joint states, or torques from a topic of their own.
enum class Channel : std::uint8_t { kState, kTorque };

/// What the stream takes from a message of any type. Any array may be empty.
struct JointMessage {
  Channel channel = Channel::kState;
  double stamp = 0;     ///< Seconds; 0 for none.
  double received = 0;  ///< Seconds, on any clock that all messages share.
  std::vector<std::string> names;
  std::vector<double> position;
  std::vector<double> velocity;
  std::vector<double> effort;

  /// The number of joints that the message speaks of.
  std::size_t size() const noexcept {
    if (!names.empty()) return names.size();
    return channel == Channel::kState ? position.size() : effort.size();
  }

  /// An entry of one of the arrays, or kAbsent. An array that is not as long as the names cannot
  /// be matched to them.
  double entry(const std::vector<double>& values, std::size_t index) const noexcept {
    const bool usable = values.size() == size() && std::abs(values[index]) <= kLargest;
    return usable ? values[index] : kAbsent;
  }

  /// Leaves room for differentiating within kLargestValue.
  static constexpr double kLargest = kLargestValue * 1e-20;
};

}  // namespace lwsw
