#include "lwsw/dynamics/layered/regression.hpp"

#include <algorithm>

#include "lwsw/common/kernels.hpp"

namespace lwsw {

Regression::Regression(std::vector<FeatureGroup> groups, FeatureSource source)
    : groups_(std::move(groups)), source_(std::move(source)) {
  std::size_t size = 0;
  for (const FeatureGroup& group : groups_) size += group.size;
  gram_ = Square(size);
  moment_.resize(size);
}

void Regression::add(const std::vector<double>& weights, const std::vector<double>& targets,
                     double sign) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) chosen.push_back(i);
  }
  // Few enough to stay in the cache, and no power of two, which would crowd its sets.
  constexpr std::size_t kChunk = 116;
  std::vector<double> features(gram_.size);
  AlignedValues rows;
  for (std::size_t first = 0; first < chosen.size(); first += kChunk) {
    const std::size_t count = std::min(kChunk, chosen.size() - first);
    const std::size_t length = padded(count);
    rows.assign(gram_.size * length, 0.0);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t sample = chosen[first + i];
      source_(sample, features.data());
      axpy(sign * weights[sample] * targets[sample], features.data(), moment_.data(), gram_.size);
      const double factor = std::sqrt(weights[sample]);
      for (std::size_t k = 0; k < gram_.size; ++k) rows[k * length + i] = factor * features[k];
    }
    add_gram(gram_, rows.data(), length, sign);
  }
}

Square Regression::factor(const std::vector<double>& priors, const std::vector<double>& leeway,
                          double noise) const {
  Square precision = gram_;
  for (double& value : precision.values) value *= 1 / noise;
  for (std::size_t group = 0, k = 0; group < groups_.size(); ++group) {
    for (const std::size_t end = k + groups_[group].size; k < end; ++k) {
      precision[k][k] += 1 / (priors[group] + (k < leeway.size() ? leeway[k] : 0));
    }
  }
  factorise(precision);
  return precision;
}

void Regression::solve(const std::vector<double>& priors, double noise,
                       const std::vector<double>& leeway) {
  Square lower = factor(priors, {}, noise);
  mean_ = moment_;
  for (double& value : mean_) value /= noise;
  solve_lower(lower, mean_.data());
  solve_upper(lower, mean_.data());
  if (!leeway.empty()) lower = factor(priors, leeway, noise);
  root_ = inverse_root(lower);
}

double Regression::improve(std::vector<double>& priors) const {
  double determined = 0;
  for (std::size_t group = 0, k = 0; group < groups_.size(); ++group) {
    double freedom = 0;
    double energy = 0;
    for (const std::size_t end = k + groups_[group].size; k < end; ++k) {
      freedom += 1 - dot(root_[k] + k, root_[k] + k, root_.size - k) / priors[group];
      energy += squared(mean_[k]);
    }
    freedom = std::max(0.0, freedom);
    priors[group] = (energy + 0.5 * groups_[group].usual_weight()) / (freedom + 0.5);
    determined += freedom;
  }
  return determined;
}

std::vector<double> Regression::residuals(std::vector<double> targets) const {
  std::vector<double> features(mean_.size());
  for (std::size_t sample = 0; sample < targets.size(); ++sample) {
    source_(sample, features.data());
    targets[sample] -= dot(features.data(), mean_.data(), mean_.size());
  }
  return targets;
}

}  // namespace lwsw
