#include "lwsw/stream/track.hpp"

#include <algorithm>
#include <utility>

#include "lwsw/common/pi.hpp"

namespace lwsw {
namespace {

constexpr double kTurn = 2 * kPi;
constexpr int kMisfitsToRestart = 3;
/// A gap is bridged if it is within this many seconds, or this many usual steps.
constexpr double kBridgedSeconds = 0.05;
constexpr double kBridgedSteps = 4.5;
/// Points over which the usual step is averaged, and before which nothing counts as unusual.
constexpr std::size_t kSettlingPoints = 16;
/// A position may miss its extrapolation by this much, plus this much a second.
constexpr double kPositionSlack = 0.05;
constexpr double kSpeedSlack = 10;
/// A lone value is a spike at this multiple of its neighbours and of the peak of the last seconds.
constexpr double kSpikeRatio = 8;
constexpr double kEarlySpikeRatio = 50;
constexpr double kPeakMemory = 10;

}  // namespace

Drop Track::add(Point point) {
  Drop drop = run_length_ == 0 ? Drop::kNone : fit(point);
  if (drop == Drop::kRepeatedStamp || drop == Drop::kTooFast) return drop;
  if (drop != Drop::kNone) {
    if (++misfits_ < kMisfitsToRestart) return drop;
    clear();
  }
  misfits_ = 0;
  if (run_length_ > 0) {
    const Point last = points_.back();
    const double step = point.time - last.time;
    period_ += (step - period_) / static_cast<double>(std::min(run_length_, kSettlingPoints));
    jitter_ += (std::abs(step - period_) - jitter_) / kSettlingPoints;
    speed_ = (point.position - last.position) / step;
    if (ends_in_spike(point)) {
      points_.pop_back();
      drop = Drop::kSpike;
    } else {
      peak_ = std::fmax(peak_ * (1 - step / kPeakMemory), std::abs(last.value));
      ++judged_;
    }
  }
  points_.push_back(point);
  ++run_length_;
  forget_before(point.time - kLongestWait);
  return drop;
}

Drop Track::fit(Point& point) const {
  const Point& last = points_.back();
  const double step = point.time - last.time;
  if (step == 0) return Drop::kRepeatedStamp;
  double longest = point.held ? kLongestHold : kLongestStep;
  if (!point.held && run_length_ >= kSettlingPoints) {
    longest = std::clamp(kBridgedSteps * period_, kBridgedSeconds, kLongestStep);
  }
  if (step < 0 || step > longest) return Drop::kClockJump;
  if (step < kShortestStep) return Drop::kTooFast;

  const double expected = last.position + speed_ * step;
  const double wraps = kTurn * std::round((expected - point.position) / kTurn);
  // Wrapping adds one turn at a time, so a wild position cannot pass as many turns.
  if (std::abs(wraps - last.wraps) > 1.5 * kTurn) return Drop::kPositionJump;
  // Before the first step, only the reported velocity says how fast the joint may be.
  const double speed = std::fmax(std::abs(run_length_ == 1 ? point.value : speed_), 0);
  const double slack = kPositionSlack + (kSpeedSlack + speed) * step;
  if (std::abs(point.position + wraps - expected) > slack) return Drop::kPositionJump;
  point.position += wraps;
  point.wraps = wraps;
  return Drop::kNone;
}

bool Track::ends_in_spike(const Point& next) const {
  const Point& last = points_.back();
  const double ratio = judged_ >= kSettlingPoints ? kSpikeRatio : kEarlySpikeRatio;
  return !last.held && std::abs(last.value) > ratio * std::fmax(peak_, std::abs(next.value));
}

void Track::clear() {
  points_.clear();
  first_ = run_length_ = 0;
  speed_ = 0;
  misfits_ = 0;
  restarted_ = true;
}

bool Track::take_restart() noexcept { return std::exchange(restarted_, false); }

void Track::forget_before(double time) {
  while (size() > 2 && points_[first_ + 1].time <= time) ++first_;
  if (first_ > 64 && first_ > size()) {
    points_.erase(points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
  }
}

Track::Point Track::at(double time) {
  forget_before(time);
  Point point = points_[first_];
  const Point& next = points_[first_ + 1];
  const double share = point.held ? 0 : (time - point.time) / (next.time - point.time);
  point.value += share * (next.value - point.value);
  point.position += share * (next.position - point.position);
  point.time = time;
  return point;
}

}  // namespace lwsw
