#include "lwsw/dynamics/contact/surface.hpp"

#include <algorithm>

namespace lwsw {

Surface::Touch Surface::touch(Motion motion) const noexcept {
  const std::size_t n = joints();
  Touch at;
  at.depth = weights[0];
  for (std::size_t i = 0; i < n; ++i) {
    at.position[i] = wrapped(motion.position[i] - centre[i]) / position_unit;
    at.velocity[i] = motion.velocity[i] / position_unit;
    at.acceleration[i] = motion.acceleration[i] / position_unit;
    at.normal[i] = weights[1 + i];
    at.depth += weights[1 + i] * at.position[i];
  }
  const double* weight = &weights[1 + n];
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j, ++weight) {
      at.depth += *weight * at.position[i] * at.position[j];
      at.normal[i] += *weight * at.position[j];
      at.normal[j] += *weight * at.position[i];
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    at.speed += at.normal[i] * at.velocity[i];
    at.rate += at.normal[i] * at.acceleration[i];
  }
  // A surface only pushes.
  if (at.depth > 0) at.force = std::max(0.0, at.depth + weight[0] * at.speed + weight[1] * at.rate);
  return at;
}

double Surface::add_effort(Motion motion, double sign, double* effort) const noexcept {
  const Touch at = touch(motion);
  double presence = 1;
  for (std::size_t i = 0; i < joints(); ++i) {
    const double beyond = std::max(low[i] - at.position[i], at.position[i] - high[i]);
    presence = std::min(presence, 2 - 4 * beyond / (high[i] - low[i] + 1));
  }
  if (!(presence > 0)) return 0;
  const double force = sign * presence * effort_unit * std::min(at.force, most_force);
  for (std::size_t i = 0; i < joints(); ++i) effort[i] += force * at.normal[i];
  return presence / (1 + std::exp(-at.depth / softness));
}

std::size_t Surface::terms(Motion motion, double* values) const noexcept {
  const Joints position = touch(motion).position;
  values[0] = 1;
  double* value = std::copy_n(position.begin(), joints(), values + 1);
  for (std::size_t i = 0; i < joints(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) *value++ = position[i] * position[j];
  }
  return value - values;
}

double Surface::novelty(Motion motion) const noexcept {
  std::array<double, size(kMostContactJoints)> values;
  const std::size_t count = terms(motion, values.data());
  shape.whiten(values.data());
  return switching::dot(values.data(), values.data(), count) / static_cast<double>(count);
}

void Surface::serialize(Archive& archive) {
  archive(centre, position_unit, effort_unit, weights, low, high, most_force, softness, variance,
          shape);
  archive.require(joints() <= kMostContactJoints && weights.size() == size(joints()) &&
                      low.size() == joints() && high.size() == joints() &&
                      variance.size() == joints() && shape.has_size(weights.size() - 2),
                  "the sizes of its surface disagree");
}

}  // namespace lwsw
