#include "lwsw/dynamics/layered/layered_function.hpp"

#include <algorithm>

#include "lwsw/common/kernels.hpp"

namespace lwsw {
namespace {

/// Trust is one half where the model's uncertainty is this share of the efforts' variance.
constexpr double kHalfTrust = 0.15;

LWSW_VECTORISED JointFilter::Estimate estimate(const float* draws, const double* features,
                                               std::size_t size) noexcept {
  using Draws = float __attribute__((vector_size(kDraws * sizeof(float))));
  Draws sums[kLanes] = {};
  for (std::size_t k = 0; k < size; k += kLanes) {
    for (std::size_t i = 0; i < kLanes; ++i) {
      Draws row;
      std::memcpy(&row, draws + (k + i) * kDraws, sizeof row);
      sums[i] += row * static_cast<float>(features[k + i]);
    }
  }
  const Draws total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  double variance = 0;
  for (std::size_t draw = 1; draw < kDraws; ++draw) variance += squared(total[draw]) / (kDraws - 1);
  return {total[0], variance};
}

/// Falls from 1 as a motion leaves the latest one. Errors that persist are those of friction and
/// of the pose, so acceleration counts least.
double nearness(const Scaled& x, const std::vector<double>& latest,
                const Coordinates& coordinates) {
  const std::size_t n = coordinates.joints();
  double distance = 0;
  for (std::size_t i = 0; i < n; ++i) {
    distance += squared(0.7 * wrapped(x[i] - latest[i])) +
                squared(0.35 * (x[n + i] - latest[n + i])) +
                squared(0.14 * (x[2 * n + i] - latest[2 * n + i]));
  }
  return std::exp(-std::pow(distance * 7 / static_cast<double>(n), 0.75));
}

}  // namespace

void LayeredFunction::Joint::serialize(Archive& archive) {
  archive(offset, scale, usual, limit, drift, scatter, spread, wide_spread, stiction,
          latest_direction, latest_error, persistence, held_error, local_share);
}

LayeredFunction::LayeredFunction(std::size_t count)
    : basis(count), joints(count), local(3 * count, count), latest(3 * count) {}

double LayeredFunction::scaled_effort(std::size_t joint, double effort) const noexcept {
  return std::clamp((effort - joints[joint].offset) / joints[joint].scale, -1e3, 1e3);
}

void LayeredFunction::answer(Motion motion, Answer& answer) const noexcept {
  Basis::Terms terms;
  Basis::Features features;
  basis.prepare(motion, terms);
  std::array<double, kMaxJoints> residuals;
  local.predict(terms.x.data(), residuals.data());
  const double near = nearness(terms.x, latest, basis.coordinates);
  answer.familiarity = basis.coordinates.familiarity(terms.x);
  answer.presence = std::pow(near, 30);
  double doubt = 0;
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Joint& joint = joints[index];
    basis.write(terms, index, joint.scale, features);
    const auto [mean, variance] =
        estimate(&draws[index * basis.size() * kDraws], features.data(), basis.size());
    Parts& parts = answer.parts[index];
    parts.body = terms.body_effort[index] / joint.scale;
    parts.linear = mean;
    parts.local = residuals[index];
    parts.variance = variance;
    parts.deviation = std::sqrt(joint.scatter + variance);
    parts.direction = basis.direction(features.data());
    parts.nearness = near / (1 + 2 * squared(parts.direction - joint.latest_direction));
    parts.recent = parts.nearness * joint.latest_error;
    parts.doubt = variance * squared(std::max(1.0, joint.wide_spread));
    doubt += (parts.doubt + 0.3 * joint.drift + answer.presence * squared(joint.held_error)) /
             static_cast<double>(joints.size());
  }
  answer.trust = answer.familiarity / (1 + doubt / kHalfTrust);
}

double LayeredFunction::predict(Motion motion, double* effort, double* deviation) const noexcept {
  if (draws.empty()) {
    std::fill_n(effort, joints.size(), 0.0);
    std::fill_n(deviation, joints.size(), INFINITY);
    return 0;
  }
  Answer found;
  answer(motion, found);
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Joint& joint = joints[index];
    const Parts& parts = found.parts[index];
    double total =
        parts.lasting(joint) + joint.persistence * parts.recent + found.presence * joint.held_error;
    // Where the model could be wrong by more than the effort varies, the mean is a better guess.
    total = joint.usual + (total - joint.usual) / (1 + squared(parts.doubt / 2));
    const double limit = joint.scale * joint.limit;
    effort[index] = std::min(std::max(joint.offset + joint.scale * total, -limit), limit);
    const double known = std::max(joint.spread * parts.expected_error(joint),
                                  squared(squared(1 - parts.nearness)) * parts.usual_error(joint));
    // Beyond the ranges seen, anything may happen: a limit, a cable, a wall.
    const double unknown = squared(squared(1 - found.familiarity));
    deviation[index] = joint.scale * std::sqrt(squared(known) + unknown);
  }
  return found.trust;
}

void LayeredFunction::explain(Motion motion, double* efforts) const noexcept {
  const std::size_t n = joints.size();
  std::array<double, kMaxJoints> deviation;
  std::fill_n(efforts, kLayers * n, 0.0);
  if (draws.empty()) return;
  predict(motion, efforts + 3 * n, deviation.data());
  Answer found;
  answer(motion, found);
  for (std::size_t index = 0; index < n; ++index) {
    const Joint& joint = joints[index];
    const Parts& parts = found.parts[index];
    efforts[index] = joint.offset + joint.scale * parts.body;
    efforts[n + index] = efforts[index] + joint.scale * parts.linear;
    efforts[2 * n + index] = joint.offset + joint.scale * parts.lasting(joint);
  }
}

void LayeredFunction::serialize(Archive& archive) {
  archive(basis, draws, local);
  carry_sized(archive, joints);
  carry_sized(archive, latest);
  archive.require(draws.empty() || draws.size() == joints.size() * basis.size() * kDraws,
                  "its weights do not fit its joints");
}

}  // namespace lwsw
