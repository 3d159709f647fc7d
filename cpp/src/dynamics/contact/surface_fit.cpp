#include "lwsw/dynamics/contact/surface_fit.hpp"

#include <algorithm>
#include <utility>

#include "lwsw/switching/columns.hpp"

namespace lwsw {
namespace {

using switching::add_scaled;
using switching::Column;
using switching::dot;
using switching::Vector;

/// The ridge on each weight: none on the plane, a little on its bending, damping and inertia.
Vector penalties(std::size_t joints) {
  Vector ridge(Surface::size(joints), 2.0);
  std::fill_n(ridge.begin(), joints + 1, 0.0);
  ridge.back() = 30;
  return ridge;
}

double inner(const SurfaceFit::Efforts& a, const SurfaceFit::Efforts& b) noexcept {
  double total = 0;
  for (std::size_t joint = 0; joint < a.size(); ++joint) total += dot(a[joint], b[joint]);
  return total;
}

/// Quiet joints count for more: they alone tell how the depth depends on them.
Vector joint_weights(const SurfaceFit::Efforts& errors) {
  const double mean = energy(errors) / static_cast<double>(errors.size()) + 1e-300;
  Vector weights;
  for (const Column& column : errors)
    weights.push_back(1 / std::sqrt(dot(column, column) / mean + 0.02));
  return weights;
}

SurfaceFit::Efforts weighted(SurfaceFit::Efforts efforts, const Vector& weights) {
  for (std::size_t joint = 0; joint < efforts.size(); ++joint) {
    for (double& value : efforts[joint]) value *= weights[joint];
  }
  return efforts;
}

}  // namespace

double energy(const SurfaceFit::Efforts& efforts, std::size_t first) noexcept {
  double total = 0;
  for (const Column& column : efforts) {
    total += dot(column.data() + first, column.data() + first, column.size() - first);
  }
  return total;
}

SurfaceFit::SurfaceFit(std::vector<Sample> samples, const Surface& frame)
    : samples_(std::move(samples)) {
  // Gravity as a quadratic, constant inertia, and viscous and Coulomb friction.
  constexpr double kStickingSpeed = 0.02;
  const std::size_t n = frame.joints();
  std::vector<Column> features(Surface::size(n) - 2 + 3 * n);
  for (const Sample& sample : samples_) {
    const Surface::Touch at = frame.touch(sample.motion());
    auto column = features.begin();
    (column++)->push_back(1);
    for (std::size_t i = 0; i < n; ++i) {
      const double direction = std::tanh(sample.motion().velocity[i] / kStickingSpeed);
      for (double value : {at.position[i], at.velocity[i], at.acceleration[i], direction})
        (column++)->push_back(value);
      for (std::size_t j = 0; j <= i; ++j) (column++)->push_back(at.position[i] * at.position[j]);
    }
  }
  for (Column& column : features) {
    const double before = dot(column, column);
    project_out_smooth(column);
    const double left = dot(column, column);
    if (!(left > 1e-10 * before)) continue;
    for (double& value : column) value /= std::sqrt(left);
    smooth_.push_back(std::move(column));
  }
}

void SurfaceFit::project_out_smooth(Column& values) const noexcept {
  for (const Column& basis : smooth_) {
    add_scaled(values.data(), -dot(basis, values), basis.data(), values.size());
  }
}

SurfaceFit::Efforts SurfaceFit::residuals(const Surface& surface) const {
  Efforts left(surface.joints(), Column(samples_.size()));
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    const Surface::Touch at = surface.touch(samples_[k].motion());
    for (std::size_t i = 0; i < left.size(); ++i) {
      left[i][k] = samples_[k].effort()[i] / surface.effort_unit - at.force * at.normal[i];
    }
  }
  for (Column& column : left) project_out_smooth(column);
  return left;
}

std::vector<SurfaceFit::Efforts> SurfaceFit::sensitivities(const Surface& surface,
                                                           std::size_t count) const {
  const std::size_t n = surface.joints(), size = surface.weights.size();
  const double damping = surface.weights[size - 2], inertia = surface.weights[size - 1];
  std::vector<Efforts> effects(count, Efforts(n, Column(samples_.size())));
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    const Surface::Touch at = surface.touch(samples_[k].motion());
    if (at.force == 0) continue;
    // A weight acts through the size of the force, and through its direction.
    const auto swell = [&](std::size_t weight, double gain) {
      for (std::size_t i = 0; i < n; ++i) effects[weight][i][k] += gain * at.normal[i];
    };
    const auto turn = [&](std::size_t weight, std::size_t joint, double gain) {
      effects[weight][joint][k] += gain * at.force;
      swell(weight, gain * (damping * at.velocity[joint] + inertia * at.acceleration[joint]));
    };
    swell(0, 1);
    for (std::size_t i = 0; i < n; ++i) swell(1 + i, at.position[i]), turn(1 + i, i, 1);
    if (count < size) continue;
    for (std::size_t i = 0, weight = 1 + n; i < n; ++i) {
      for (std::size_t j = 0; j <= i; ++j, ++weight) {
        swell(weight, at.position[i] * at.position[j]);
        turn(weight, i, at.position[j]);
        turn(weight, j, at.position[i]);
      }
    }
    swell(size - 2, at.speed);
    swell(size - 1, at.rate);
  }
  for (Efforts& effect : effects) {
    for (Column& column : effect) project_out_smooth(column);
  }
  return effects;
}

double SurfaceFit::improve(Surface& surface, bool flat, int rounds) const {
  const Vector ridge = penalties(surface.joints());
  const std::size_t count = flat ? surface.joints() + 1 : ridge.size();
  const auto loss_of = [&](const Surface& candidate, const Efforts& errors) {
    return energy(errors) + dot(switching::product(ridge, candidate.weights), candidate.weights);
  };
  Efforts left = residuals(surface);
  const Vector weights = flat ? Vector(surface.joints(), 1.0) : joint_weights(left);
  left = weighted(std::move(left), weights);
  double loss = loss_of(surface, left), caution = 1e-3;
  for (int round = 0; round < rounds; ++round) {
    std::vector<Efforts> effects = sensitivities(surface, count);
    for (Efforts& effect : effects) effect = weighted(std::move(effect), weights);
    Vector curvature(count * count), descent(count);
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b <= a; ++b) curvature[a * count + b] = inner(effects[a], effects[b]);
      curvature[a * count + a] += ridge[a] + 1e-9;
      descent[a] = inner(effects[a], left) - ridge[a] * surface.weights[a];
    }
    const double before = loss;
    for (int attempt = 0; attempt < 6 && loss == before; ++attempt) {
      Vector damped = curvature, step = descent;
      for (std::size_t a = 0; a < count; ++a) damped[a * count + a] *= 1 + caution;
      const switching::Cholesky factor(std::move(damped), count);
      factor.whiten(step.data());
      factor.unwhiten(step.data());
      Surface moved = surface;
      add_scaled(moved.weights.data(), 1, step.data(), count);
      Efforts errors = weighted(residuals(moved), weights);
      const double found = loss_of(moved, errors);
      caution *= found < loss ? 0.2 : 6;
      if (found < loss) loss = found, surface = std::move(moved), left = std::move(errors);
    }
    if (!(loss < (flat ? 0.98 : 0.998) * before)) break;
  }
  return energy(residuals(surface));
}

}  // namespace lwsw
