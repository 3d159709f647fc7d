#include "lwsw/stream/sampler.hpp"

#include <algorithm>

namespace lwsw {
namespace {

enum Signal : std::size_t { kPosition, kVelocity, kEffort, kWraps, kSignals };

/// The grid's period is measured over this many points, or this many seconds.
constexpr std::size_t kPeriodPoints = 100;
constexpr double kPeriodSeconds = 0.2;
/// The grid is laid again if messages come this many times faster.
constexpr double kFasterRate = 3;

}  // namespace

Sampler::Sampler(std::size_t joints, double smoothing)
    : motion(joints), torque(joints), velocity_checks(joints), smoothing_(smoothing) {}

void Sampler::collect(std::vector<double>& rows, StreamCounts& counts) {
  const std::size_t joints = motion.size();
  for (auto* tracks : {&motion, &torque}) {
    for (Track& track : *tracks) {
      const bool outrun = track.size() > 0 && track.first_time() > start_ + steps_ * period_;
      if (track.take_restart() || outrun) period_ = 0;
    }
  }
  const auto much_faster = [this](const Track& track) {
    return kFasterRate * track.period() < period_;
  };
  if (std::all_of(motion.begin(), motion.end(), much_faster)) period_ = 0;
  if (period_ == 0 && !start_grid()) return;
  for (;; ++steps_) {
    const double time = start_ + steps_ * period_;
    for (std::size_t joint = 0; joint < joints; ++joint) {
      if (!motion[joint].covers(time) || !torque[joint].covers(time)) return;
    }
    for (std::size_t joint = 0; joint < joints; ++joint) {
      const Track::Point point = motion[joint].at(time);
      smoother_.set(joint * kSignals + kPosition, point.position);
      smoother_.set(joint * kSignals + kVelocity, point.value);
      smoother_.set(joint * kSignals + kWraps, point.wraps);
      smoother_.set(joint * kSignals + kEffort, torque[joint].at(time).value);
    }
    if (!smoother_.advance()) continue;
    const std::size_t end = rows.size();
    rows.resize(end + row_width(joints));
    const Drop drop = write_sample(time - smoother_.delay() * period_, rows.data() + end);
    if (drop == Drop::kNone) {
      ++counts.samples;
    } else {
      rows.resize(end);
      counts.drop(drop);
    }
  }
}

bool Sampler::start_grid() {
  double start = -kLargestValue;
  double period = 0;
  for (std::size_t joint = 0; joint < motion.size(); ++joint) {
    const Track& track = motion[joint];
    if (track.size() < 2 || torque[joint].size() == 0) return false;
    const double span = track.last_time() - track.first_time();
    if (track.size() < kPeriodPoints && span < kPeriodSeconds) return false;
    start = std::max({start, track.first_time(), torque[joint].first_time()});
    period = std::max(period, span / static_cast<double>(track.size() - 1));
  }
  start_ = start;
  period_ = period;
  steps_ = 0;
  smoother_.reset(motion.size() * kSignals, period, smoothing_);
  return true;
}

Drop Sampler::write_sample(double time, double* row) {
  const std::size_t joints = motion.size();
  bool any_effort = false;
  bool mismatch = false;
  *row++ = time;
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const auto filtered = [&](Signal signal, std::size_t order) {
      return smoother_.derivative(joint * kSignals + signal, order);
    };
    const double rate = filtered(kPosition, 1);
    const double velocity = filtered(kVelocity, 0);
    VelocityCheck& check = velocity_checks[joint];
    const bool reported = check.observe(velocity, rate, period_);
    mismatch |= reported && !check.fits();
    // Wrapped again as the robot does it, since queries will be.
    row[joint] = filtered(kPosition, 0) - smoother_.centre(joint * kSignals + kWraps);
    row[joints + joint] = reported ? velocity : rate;
    row[2 * joints + joint] = reported ? filtered(kVelocity, 1) : filtered(kPosition, 2);
    row[3 * joints + joint] = filtered(kEffort, 0);
    any_effort |= row[3 * joints + joint] != 0;
  }
  if (!any_effort) return Drop::kZeroEffort;
  return mismatch ? Drop::kVelocityMismatch : Drop::kNone;
}

}  // namespace lwsw
