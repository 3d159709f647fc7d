#include "lwsw/dynamics/layered/coordinates.hpp"

#include <algorithm>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/linear_algebra.hpp"

namespace lwsw {
namespace {

/// The smallest units of a slide's position, of velocity and of acceleration, in SI.
constexpr std::array<double, 3> kSmallestUnit = {0.01, 0.01, 0.03};
/// How far a query may go beyond what has been seen before it is clipped, as a factor.
constexpr double kHeadroom = 4;

}  // namespace

Coordinates::Coordinates(const std::vector<Sample>& samples, const std::vector<JointType>& types)
    : Coordinates(types.size()) {
  const std::size_t n = types.size();
  const auto note_range = [](Axis& axis, const Spread& spread) {
    axis.lowest = (spread.lowest - axis.centre) / axis.unit;
    axis.highest = (spread.highest - axis.centre) / axis.unit;
  };
  for (std::size_t joint = 0; joint < n; ++joint) {
    Axis& axis = axes_[joint];
    axis.wraps = types[joint] != JointType::kPrismatic;
    const Spread spread = position_spread(samples, joint, !axis.wraps);
    axis.centre = (spread.lowest + spread.highest) / 2;
    axis.limit = kPi;
    if (!axis.wraps) axis.unit = std::max(spread.highest - spread.lowest, kSmallestUnit[0]);
    note_range(axis, spread);
    axis.usual = axis.highest;
  }
  for (std::size_t part = 1; part < 3; ++part) {
    std::vector<Spread> spreads;
    double pooled = 0;
    for (std::size_t joint = 0; joint < n; ++joint) {
      spreads.push_back(spread_of(samples, part * n + joint));
      pooled += squared(spreads.back().magnitude()) / static_cast<double>(n);
    }
    for (std::size_t joint = 0; joint < n; ++joint) {
      Axis& axis = axes_[part * n + joint];
      // Halfway to the other joints, so that the noise of a joint at rest stays small.
      const double usual = std::sqrt((squared(spreads[joint].magnitude()) + pooled) / 2);
      axis.unit = std::max(usual, kSmallestUnit[part]);
      note_range(axis, spreads[joint]);
      axis.limit = kHeadroom * std::max({2.0, -axis.lowest, axis.highest});
    }
  }
  find_pose_spread(samples);
}

void Coordinates::find_pose_spread(const std::vector<Sample>& samples) {
  const std::size_t n = joints();
  const double share = 1 / static_cast<double>(samples.size());
  Square covariance(padded(n));
  for (const Sample& sample : samples) {
    const Scaled x = scale(sample.motion());
    axpy(share, x.data(), middle_.data(), n);
    for (std::size_t i = 0; i < n; ++i) axpy(share * x[i], x.data(), covariance[i], n);
  }
  for (std::size_t i = 0; i < n; ++i) axpy(-middle_[i], middle_.data(), covariance[i], n);
  constexpr double kPlay = 0.08;  // Radians.
  for (std::size_t i = 0; i < covariance.size; ++i) covariance[i][i] += squared(kPlay);
  factorise(covariance);
  const Square root = inverse_root(covariance);
  for (std::size_t i = 0; i < n * n; ++i) whitening_[i] = root[i % n][i / n];
}

double Coordinates::oddness(const Scaled& x) const noexcept {
  const std::size_t n = joints();
  std::array<double, kMaxJoints> offset;
  double total = 0;
  for (std::size_t i = 0; i < n; ++i) {
    offset[i] = x[i] - middle_[i];
    total += squared(dot(&whitening_[i * n], offset.data(), i + 1));
  }
  return std::sqrt(total);
}

Scaled Coordinates::scale(Motion motion) const noexcept {
  Scaled x;
  std::size_t index = 0;
  for (const double* part : {motion.position, motion.velocity, motion.acceleration}) {
    for (std::size_t joint = 0; joint < joints(); ++joint, ++index) {
      const Axis& axis = axes_[index];
      const double offset = (part[joint] - axis.centre) / axis.unit;
      x[index] = axis.wraps ? wrapped(offset) : std::min(std::max(offset, -axis.limit), axis.limit);
    }
  }
  return x;
}

double Coordinates::familiarity(const Scaled& x) const noexcept {
  double distance = squared(std::max(0.0, oddness(x) - oddest_) / (1.5 + 0.3 * oddest_));
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const Axis& axis = axes_[index];
    const double beyond = std::max({0.0, axis.lowest - x[index], x[index] - axis.highest});
    const double slack = index < joints() ? 0.3 : 1.5;
    distance += squared(beyond / (slack + 0.3 * (axis.highest - axis.lowest)));
    if (beyond > 0 && index / joints() == 1) {
      // Friction is unknown in a direction never taken, and at rest if the joint never stopped.
      const double slow = 0.05 + 0.02 / axis.unit;
      const double seen = x[index] < axis.lowest ? axis.lowest : axis.highest;
      distance += 3 * squared(std::tanh(x[index] / slow) - std::tanh(seen / slow));
    }
    if (!axis.wraps && std::abs(x[index]) >= axis.limit) return 0;
  }
  return std::exp(-distance);
}

bool Coordinates::suits(const Scaled& x) const noexcept {
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    if (!axes_[index].wraps && std::abs(x[index]) > 0.6 * axes_[index].limit) return false;
  }
  return true;
}

bool Coordinates::cover(const Scaled& x) noexcept {
  if (!suits(x)) return false;
  oddest_ = std::max(oddest_, oddness(x));
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    axes_[index].lowest = std::min(axes_[index].lowest, x[index]);
    axes_[index].highest = std::max(axes_[index].highest, x[index]);
  }
  return true;
}

void Coordinates::serialize(Archive& archive) {
  carry_sized(archive, axes_);
  carry_sized(archive, middle_);
  carry_sized(archive, whitening_);
  archive(oddest_);
}

}  // namespace lwsw
