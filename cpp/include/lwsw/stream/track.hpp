#pragma once

#include <vector>

#include "lwsw/stream/counts.hpp"
#include "lwsw/stream/joint_message.hpp"

namespace lwsw {

/// One joint's motion, or its torque, as an unbroken run of irregular points.
///
/// A point that does not continue the run is dropped. Several in a row mean that the run itself is
/// out of date (the clock stepped, the bag looped, the robot was moved), and start a new one.
class Track {
 public:
  /// Points closer than this are dropped, in seconds: the stream's rate limit.
  static constexpr double kShortestStep = 0.4e-3;
  /// Points further apart than this are never joined, in seconds.
  static constexpr double kLongestStep = 0.25;
  /// How long a command without a stamp is taken to hold, in seconds.
  static constexpr double kLongestHold = 1.0;
  /// How long points wait for those of other tracks, in seconds.
  static constexpr double kLongestWait = 5.0;

  struct Point {
    double time = 0;
    double value = kAbsent;  ///< Velocity, which may be absent, or effort.
    double position = 0;
    double wraps = 0;   ///< What unwrapping added to the position.
    bool held = false;  ///< The value stands until the next point.
  };

  /// Adds the point, or says why not. kSpike means that the point before it was taken out.
  Drop add(Point point);
  void clear();

  /// Whether a new run has begun since the last call.
  bool take_restart() noexcept;
  std::size_t size() const noexcept { return points_.size() - first_; }
  /// The usual step of late, in seconds.
  double period() const noexcept { return period_; }
  /// How far steps have lately been from that, in seconds.
  double jitter() const noexcept { return jitter_; }
  double first_time() const noexcept { return points_[first_].time; }
  double last_time() const noexcept { return points_.back().time; }
  /// Whether `at(time)` is final. The last point is not: the next may show it to be a spike.
  bool covers(double time) const noexcept {
    return size() >= 2 && points_[points_.size() - 2].time >= time;
  }
  /// Interpolates at a covered time, and forgets what came before.
  Point at(double time);

 private:
  Drop fit(Point& point) const;
  bool ends_in_spike(const Point& next) const;
  void forget_before(double time);

  std::vector<Point> points_;
  std::size_t first_ = 0;
  std::size_t run_length_ = 0;
  double period_ = 0;  ///< Running mean of the steps.
  double jitter_ = 0;
  double speed_ = 0;        ///< Over the last step.
  double peak_ = 0;         ///< Largest magnitude of the values before the last.
  std::size_t judged_ = 0;  ///< Values behind the peak. Both outlast a run.
  int misfits_ = 0;
  bool restarted_ = false;
};

}  // namespace lwsw
