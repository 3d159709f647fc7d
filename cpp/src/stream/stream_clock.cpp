#include "lwsw/stream/stream_clock.hpp"

#include <algorithm>

namespace lwsw {
namespace {

/// Seconds for which values must change under one stamp before the stamp counts as stuck.
constexpr double kStuckAfter = 0.5;

}  // namespace

bool StreamClock::StampWatch::live(const JointMessage& message) {
  if (message.stamp == 0) return false;
  const auto& current = message.channel == Channel::kState ? message.position : message.effort;
  if (message.stamp != stamp) {
    stamp = message.stamp;
    since = message.received;
  }
  if (message.received - since <= kStuckAfter) {
    values = current;
    return true;
  }
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return std::equal(values.begin(), values.end(), current.begin(), current.end(), same);
}

StreamClock::Reading StreamClock::read(const JointMessage& message) {
  const bool is_state = message.channel == Channel::kState;
  if (!(is_state ? states_ : torques_).live(message)) return {message.received + offset_, false};
  if (is_state) offset_ = message.stamp - message.received;
  return {message.stamp, true};
}

}  // namespace lwsw
