#include "lwsw/dynamics/averager.hpp"

#include <algorithm>

namespace lwsw {
namespace {

constexpr double kWindow = 0.049;  // Seconds.
/// Rows that jump about each end a window. These bound what that can cost.
constexpr double kBurst = 2000;
constexpr double kWindowsPerSecond = 50;

}  // namespace

Averager::Averager(const std::vector<JointType>& types)
    : types_(types),
      mean_(types.size()),
      last_row_(types.size()),
      trailing_(types.size()),
      reach_(types.size()),
      start_(types.size()),
      jitter_(types.size()),
      allowance_(kBurst) {}

std::optional<Averager::Window> Averager::add(double duration, Motion motion,
                                              const double* effort) {
  const std::size_t joints = types_.size();
  Sample row(joints, motion, effort);
  if (windows_ == 0) trailing_ = start_ = {motion.position, motion.position + joints};
  if (windows_ > 0 && spikes(row)) return std::nullopt;
  std::optional<Window> ended;
  if (windows_ > 0 && jumps(row) && mean_.weight > 0) ended = close();
  if (mean_.weight == 0) mean_.values = row.values;
  mean_.weight += duration;
  const double share = duration / mean_.weight;
  for (std::size_t i = 0; i < 4 * joints; ++i) {
    const double step = row.values[i] - mean_.values[i];
    const bool turns = i < joints && types_[i] != JointType::kPrismatic;
    mean_.values[i] += share * (turns ? wrapped(step) : step);
  }
  last_row_ = std::move(row);
  if (!ended && (mean_.weight >= kWindow || windows_ == 0)) ended = close();
  return ended;
}

bool Averager::jumps(const Sample& row) {
  bool far = false;
  for (std::size_t joint = 0; joint < types_.size(); ++joint) {
    double step = row.values[joint] - last_row_.values[joint];
    if (types_[joint] != JointType::kPrismatic && is_wrap(step)) {
      types_[joint] = JointType::kRevolute;
      step = wrapped(step);
    }
    far = far || std::abs(step) > 0.15;
  }
  return far;
}

bool Averager::spikes(const Sample& row) {
  bool leaps = false;
  for (std::size_t joint = 0; joint < types_.size(); ++joint) {
    const double step =
        std::abs(row.motion().acceleration[joint] - last_row_.motion().acceleration[joint]);
    const double most = 1 + 20 * jitter_[joint];
    leaps = leaps || step > most;
    jitter_[joint] += 0.05 * (std::min(step, most) - jitter_[joint]);
  }
  return spiked_ = leaps && !spiked_;
}

Averager::Window Averager::close() {
  const double duration = mean_.weight;
  const double earned = earnings(mean_.values.data());
  bool off = true;
  for (std::size_t joint = 0; joint < types_.size(); ++joint) {
    off = off && mean_.effort()[joint] == 0 && std::abs(mean_.motion().velocity[joint]) < 0.01;
  }
  Window window{mean_, last_row_, duration, std::min(duration, earned), off};
  credit_ = std::min(1.0, credit_ + earned);
  allowance_ = std::min(kBurst, allowance_ + kWindowsPerSecond * duration);
  if (!off && credit_ >= duration && allowance_ >= 1) {
    credit_ -= duration;
    allowance_ -= 1;
  } else {
    window.mean.weight = 0;
  }
  mean_.weight = 0;
  ++windows_;
  return window;
}

double Averager::earnings(const double* position) {
  double earned = 0;
  for (std::size_t joint = 0; joint < types_.size(); ++joint) {
    const auto distance = [&](double from) {
      const double step = position[joint] - from;
      return types_[joint] == JointType::kPrismatic ? step : wrapped(step);
    };
    reach_[joint] = std::max(reach_[joint], std::abs(distance(start_[joint])));
    // The travel that earns a second. The play keeps sensor noise from earning any.
    const double stride = std::clamp(0.1 * reach_[joint], 0.005, 0.05);
    const double step = distance(trailing_[joint]);
    const double play = std::clamp(step, -0.2 * stride, 0.2 * stride);
    trailing_[joint] = position[joint] - play;
    earned = std::max(earned, std::abs(step - play) / stride);
  }
  return earned;
}

void Averager::serialize(Archive& archive) {
  carry_types(archive, types_);
  for (auto* values : {&trailing_, &reach_, &start_, &jitter_}) carry_sized(archive, *values);
  archive(mean_, last_row_, credit_, allowance_, windows_, spiked_);
  require_samples(archive, {mean_, last_row_}, types_.size());
}

}  // namespace lwsw
