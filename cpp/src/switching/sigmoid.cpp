#include "lwsw/switching/sigmoid.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {
namespace {

/// Keeps a sigmoid from leaning on a direction in which its samples hardly differ.
constexpr double kLeastSpread = 1e-6;
/// No target is trusted beyond this, so that a stray sample has a bounded pull.
constexpr double kDoubt = 1e-3;
constexpr int kRpropSteps = 5;
/// The prior on steepness: its strength for each parameter, and the squared slope that is free.
constexpr double kPriorStrength = 0.3;
constexpr double kFreeSteepness = 25;

/// The loss and its derivatives. The offset is the last parameter, and holds at the mean input.
class Objective {
 public:
  Objective(const Samples& samples, const Column& evidence, const Vector& spread)
      : x_(samples.x), evidence_(evidence), spread_(spread) {
    for (Column& column : x_) {
      const double mean = sum(column) / static_cast<double>(column.size());
      for (double& value : column) value -= mean;
      mean_.push_back(mean);
    }
    x_.emplace_back(evidence.size(), 1.0);
  }

  const Vector& mean() const noexcept { return mean_; }

  double evaluate(const Vector& parameters, Vector& gradient) {
    const std::size_t n_in = mean_.size();
    chance_ = logistic(affine(x_, parameters.data(), 0));
    Column likelihood(chance_.size());
    pull_.resize(chance_.size());
    for (std::size_t k = 0; k < chance_.size(); ++k) {
      const double first = chance_[k] * evidence_[k];
      likelihood[k] = first + (1 - chance_[k]) * (1 - evidence_[k]);
      pull_[k] = chance_[k] - first / likelihood[k];
    }
    for (std::size_t i = 0; i <= n_in; ++i) gradient[i] = dot(pull_, x_[i]);

    // A prior that is flat in the log of the steepness: it leaves a few samples on the slope,
    // however many there are, and so centres the border in the gap between the sides.
    Vector leaning(n_in);
    for (std::size_t i = 0; i < n_in; ++i) {
      leaning[i] = dot(&spread_[i * n_in], parameters.data(), n_in);
    }
    const double steepness =
        kFreeSteepness + std::max(dot(leaning.data(), parameters.data(), n_in), 0.0);
    const double strength = kPriorStrength * static_cast<double>(n_in + 1);
    penalty_ = strength / steepness;
    add_scaled(gradient.data(), penalty_, leaning.data(), n_in);
    return 0.5 * strength * std::log(steepness) - sum_of_logs(likelihood);
  }

  /// A positive stand-in for the Hessian at the point last evaluated.
  Cholesky curvature() const {
    const std::size_t size = x_.size();
    Column bend(chance_.size());
    for (std::size_t k = 0; k < bend.size(); ++k) {
      const double posterior = chance_[k] - pull_[k];
      const double prior_bend = chance_[k] * (1 - chance_[k]);
      bend[k] =
          std::max({prior_bend - posterior * (1 - posterior), 0.25 * std::abs(pull_[k]), 1e-6});
    }
    Vector matrix(size * size);
    for (std::size_t i = 0; i < size; ++i) {
      const Column weighted = product(x_[i], bend);
      for (std::size_t j = 0; j <= i; ++j) {
        matrix[i * size + j] = dot(weighted, x_[j]);
        if (i + 1 < size) matrix[i * size + j] += penalty_ * spread_[i * (size - 1) + j];
      }
    }
    matrix.back() += 0.1;
    return {std::move(matrix), size};
  }

 private:
  std::vector<Column> x_;
  const Column& evidence_;
  const Vector& spread_;
  Vector mean_;
  Column chance_, pull_;
  double penalty_ = 0;
};

}  // namespace

Column Sigmoid::logits(const Samples& samples) const {
  return affine(samples.x, slope.data(), offset);
}

Sigmoid Sigmoid::reversed() const {
  Sigmoid other{slope, -offset};
  for (double& value : other.slope) value = -value;
  return other;
}

Sigmoid discriminant(const LinearStatistics& first, const LinearStatistics& second,
                     const Vector& input_scale) {
  const std::size_t n_in = input_scale.size();
  LinearStatistics within = first;
  within.weight += second.weight;
  add_scaled(within.xx.data(), 1, second.xx.data(), within.xx.size());
  const Cholesky factor(within.covariance(input_scale, kLeastSpread), n_in);
  Sigmoid sigmoid{first.mean_x, std::log((first.weight + 1) / (second.weight + 1))};
  add_scaled(sigmoid.slope.data(), -1, second.mean_x.data(), n_in);
  factor.whiten(sigmoid.slope.data());
  // The logit at either mean is half this; beyond some tens, training could not feel the samples.
  const double separation = dot(sigmoid.slope, sigmoid.slope);
  for (double& value : sigmoid.slope) value /= 1 + separation / 50;
  factor.unwhiten(sigmoid.slope.data());
  sigmoid.offset -= 0.5 * (dot(sigmoid.slope, first.mean_x) + dot(sigmoid.slope, second.mean_x));
  return sigmoid;
}

Vector joint_spread(const LinearStatistics& first, const LinearStatistics& second,
                    const Vector& input_scale) {
  LinearStatistics both = first;
  both.add(second);
  return both.covariance(input_scale, kLeastSpread);
}

Column evidence(const Column& first_odds, const Column& second_odds) {
  Column lead(first_odds.size());
  for (std::size_t k = 0; k < lead.size(); ++k) {
    lead[k] = std::max(first_odds[k], 0.0) - std::max(second_odds[k], 0.0);
  }
  Column chance = logistic(std::move(lead));
  for (double& value : chance) value = kDoubt + (1 - 2 * kDoubt) * value;
  return chance;
}

bool train(Sigmoid& sigmoid, const Samples& samples, const Column& evidence, const Vector& spread) {
  if (samples.size() == 0) return true;
  Objective objective(samples, evidence, spread);
  Vector best = sigmoid.slope;
  best.push_back(sigmoid.logit(objective.mean().data()));
  const std::size_t size = best.size();
  Vector gradient(size);
  double least_loss = objective.evaluate(best, gradient);
  const Cholesky curvature = objective.curvature();
  curvature.whiten(gradient.data());
  if (dot(gradient, gradient) < 0.05) return true;

  // In these coordinates the first step is Newton's.
  Vector parameters = best, steps(size), previous(size), move(size);
  for (std::size_t i = 0; i < size; ++i) steps[i] = std::abs(gradient[i]);
  for (int iteration = 0; iteration < kRpropSteps; ++iteration) {
    for (std::size_t i = 0; i < size; ++i) {
      const double agreement = gradient[i] * previous[i];
      if (agreement != 0) steps[i] *= agreement > 0 ? 1.2 : 0.5;
      move[i] = -std::copysign(steps[i], gradient[i]);
    }
    previous = gradient;
    curvature.unwhiten(move.data());
    add_scaled(parameters.data(), 1, move.data(), size);
    const double loss = objective.evaluate(parameters, gradient);
    curvature.whiten(gradient.data());
    if (loss < least_loss) least_loss = loss, best = parameters;
  }
  sigmoid.slope.assign(best.begin(), best.end() - 1);
  sigmoid.offset = best.back() - dot(sigmoid.slope, objective.mean());
  return false;
}

}  // namespace lwsw::switching
