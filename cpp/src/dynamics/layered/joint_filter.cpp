#include "lwsw/dynamics/layered/joint_filter.hpp"

#include <algorithm>

#include "lwsw/common/kernels.hpp"

namespace lwsw {
namespace {

constexpr std::size_t kTile = kLanes * kLanes;
constexpr double kUsualNoise = 0.003;
constexpr double kLeastNoise = 1e-7;
/// The usual variance of a change of load, in squared effort scales.
constexpr double kUsualChange = 0.03;
/// Beyond this many deviations, a sample's influence falls as its error grows.
constexpr double kOutlier = 3;

double outlier_weight(double error, double variance) {
  return std::min(1.0, squared(kOutlier) * variance / (squared(error) + 1e-300));
}

double random_sign(Random& random) { return random.below(2) == 0 ? -1 : 1; }

std::size_t place_in_tiles(std::size_t row, std::size_t column) {
  const std::size_t top = row / kLanes;
  return (top * (top + 1) / 2 + column / kLanes) * kTile + row % kLanes * kLanes + column % kLanes;
}

/// covariance -= pending pending', then product = covariance * x.
LWSW_VECTORISED void settle_and_multiply(double* covariance, const double* pending, const double* x,
                                         double* product, std::size_t size) {
  for (std::size_t top = 0; top < size; top += kLanes) {
    const Lanes own_pending = load(pending + top);
    const Lanes own_x = load(x + top);
    Lanes sums[kLanes] = {};
    for (std::size_t left = 0; left <= top; left += kLanes, covariance += kTile) {
      const Lanes other_pending = load(pending + left);
      const Lanes other_x = load(x + left);
      Lanes mirrored = load(product + left);
      for (std::size_t i = 0; i < kLanes; ++i) {
        const Lanes row = load(covariance + i * kLanes) - own_pending[i] * other_pending;
        store(covariance + i * kLanes, row);
        sums[i] += row * other_x;
        mirrored += row * own_x[i];
      }
      store(product + left, mirrored);
    }
    for (std::size_t i = 0; i < kLanes; ++i) product[top + i] = sum(sums[i]);
  }
}

using Draws = std::array<double, kDraws>;
static_assert(kDraws == 2 * kLanes);

LWSW_VECTORISED Draws predict_draws(const double* draws, const double* features, std::size_t size) {
  Lanes low = {};
  Lanes high = {};
  for (std::size_t k = 0; k < size; ++k) {
    low += features[k] * load(draws + k * kDraws);
    high += features[k] * load(draws + k * kDraws + kLanes);
  }
  Draws values;
  store(values.data(), low);
  store(values.data() + kLanes, high);
  return values;
}

LWSW_VECTORISED void move_draws(double* draws, const double* gain, Draws steps, std::size_t size) {
  for (std::size_t k = 0; k < size; ++k) axpy(gain[k], steps.data(), draws + k * kDraws, kDraws);
}

/// The basis's groups, then one for the change in each that depends on the load.
std::vector<FeatureGroup> with_changes(const Basis& basis) {
  std::vector<FeatureGroup> groups = basis.groups();
  std::size_t size = 0;
  for (const FeatureGroup& group : basis.groups()) {
    if (group.change == 0) continue;
    groups.push_back({group.size, kUsualChange * group.change, 0});
    size += group.size;
  }
  groups.back().size += padded(size) - size;
  return groups;
}

/// The noise by the method of batch means, drawn towards the usual while batches are few.
double long_run_variance(const std::vector<double>& residuals, const std::vector<double>& weights,
                         double inflation) {
  constexpr std::size_t kLongestBatch = 25;
  constexpr double kCaution = 1.5;  // Errors stay correlated for longer than a batch.
  double total = 0;
  double batches = 0;
  // Batches overlap, which makes the estimate steadier.
  for (std::size_t first = 0; first < residuals.size(); first += 4) {
    double error = 0;
    double seconds = 0;
    const std::size_t end = std::min(residuals.size(), first + kLongestBatch);
    for (std::size_t i = first; i < end && seconds < 1; ++i) {
      error += weights[i] * residuals[i];
      seconds += weights[i];
    }
    total += squared(error) / (seconds + 1e-300);
    batches += 1;
  }
  const double found = std::max(kLeastNoise, kCaution * inflation * total / batches);
  const double doubt = 1 / (1 + static_cast<double>(residuals.size()) / 50);
  return found * std::pow(kUsualNoise / found, doubt);
}

}  // namespace

JointFilter::JointFilter(const Basis& basis)
    : covariance_(place_in_tiles(basis.size(), 0)),
      pending_(basis.size()),
      draws_(basis.size() * kDraws),
      noise_(kUsualNoise) {
  for (const FeatureGroup& group : with_changes(basis)) {
    // Generous at first: a prior that starts too small is slow to grow.
    priors_.push_back(10 * group.usual_weight());
  }
  std::size_t k = 0;
  for (const FeatureGroup& group : basis.groups()) {
    for (const std::size_t end = k + group.size; k < end; ++k) {
      if (group.change > 0) changing_.push_back(k);
    }
  }
  former_.resize(changing_.size());
}

void JointFilter::refit(const Basis& basis, std::size_t joint, const FeatureSource& source,
                        std::size_t former, std::vector<double> weights,
                        std::vector<double>& targets, Random& random) {
  const std::size_t size = basis.size();
  const std::size_t count = targets.size();
  Basis::Features row;
  for (std::size_t i = 0; i < count; ++i) {
    source(i, row.data());
    weights[i] = discount_rest(basis, row.data(), weights[i]);
  }
  // Former samples have further features, which absorb the change. So they go on teaching all
  // that the load leaves alone, and a change that was none shrinks to nothing.
  const auto extended = [&](std::size_t sample, double* features) {
    source(sample, features);
    for (std::size_t i = 0; former > 0 && i < changing_.size(); ++i) {
      features[size + i] = sample < former ? features[changing_[i]] : 0;
    }
  };
  Regression regression(former > 0 ? with_changes(basis) : basis.groups(), extended);
  regression.add(weights, targets, 1);
  regression.solve(priors_, noise_);
  const double determined = regression.improve(priors_);

  const std::vector<double> residuals = regression.residuals(targets);
  const double inflation = 1 / std::max(0.2, 1 - determined / static_cast<double>(count));
  double mean_size = 0;
  for (const double residual : residuals)
    mean_size += std::abs(residual) / static_cast<double>(count);
  scatter_ = std::max(kLeastNoise, inflation * kPi / 2 * squared(mean_size));
  std::vector<double> dropped(count);
  for (std::size_t i = 0; i < count; ++i) {
    dropped[i] = weights[i] * (1 - outlier_weight(residuals[i], scatter_));
    weights[i] -= dropped[i];
  }
  regression.add(dropped, targets, -1);
  noise_ = long_run_variance(residuals, weights, inflation);
  regression.solve(priors_, noise_, basis.leeway(joint));
  targets = regression.residuals(targets);
  adopt(regression, random);
}

void JointFilter::adopt(const Regression& regression, Random& random) {
  const std::size_t size = pending_.size();
  const std::vector<double>& mean = regression.mean();
  const Square& root = regression.root();
  const Square covariance = from_root(root);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t left = 0; left <= row; left += kLanes) {
      store(&covariance_[place_in_tiles(row, left)], load(covariance[row] + left));
    }
    draws_[row * kDraws] = mean[row];
  }
  std::fill(pending_.begin(), pending_.end(), 0.0);
  std::vector<double> signs(root.size);
  for (std::size_t draw = 1; draw < kDraws; ++draw) {
    for (double& sign : signs) sign = random_sign(random);
    for (std::size_t k = 0; k < size; ++k) {
      draws_[k * kDraws + draw] = dot(root[k] + k, &signs[k], root.size - k);
    }
  }
  for (std::size_t i = 0; mean.size() > size && i < changing_.size(); ++i) {
    former_[i] = mean[changing_[i]] + mean[size + i];
  }
}

double JointFilter::update(const Basis& basis, const double* features, double target, double weight,
                           bool unsettled, Random& random) {
  const std::size_t size = pending_.size();
  alignas(64) Basis::Features gain = {};
  settle_and_multiply(covariance_.data(), pending_.data(), features, gain.data(), size);
  const double variance = std::max(0.0, dot(gain.data(), features, size));
  Draws steps = predict_draws(draws_.data(), features, size);
  const double error = target - steps[0];
  const double expected =
      scatter_ + variance + stiction(basis) * (1 - squared(basis.direction(features)));
  // While the model is unsettled, an error that goes on is no outlier: the filter was too sure.
  bias_ += 0.2 * (std::clamp(error / std::sqrt(expected), -kOutlier, kOutlier) - bias_);
  const bool lagging = unsettled && std::abs(bias_) > 1.5;
  const double trusted = lagging ? 1 : outlier_weight(error, expected);
  const double noise = noise_ / (discount_rest(basis, features, weight) * trusted);
  const double total = variance + noise;
  // The draws follow by Potter's square-root update, so that their variance stays right.
  for (double& step : steps) step /= -(total + std::sqrt(total * noise));
  steps[0] = error / total;
  const double root = 1 / std::sqrt(total);
  move_draws(draws_.data(), gain.data(), steps, size);
  for (std::size_t k = 0; k < size; ++k) pending_[k] = gain[k] * root;
  if (lagging) loosen(basis, 0.02 * std::min(1.0, squared(error)), random);
  return error * noise / total;
}

void JointFilter::begin_change(const Basis& basis, double variance, Random& random) {
  for (std::size_t i = 0; i < changing_.size(); ++i) former_[i] = draws_[changing_[i] * kDraws];
  const std::vector<FeatureGroup> groups = with_changes(basis);
  for (std::size_t group = basis.groups().size(); group < groups.size(); ++group) {
    priors_[group] = variance / kUsualChange * groups[group].usual_weight();
  }
  loosen(basis, variance, random);
}

void JointFilter::loosen(const Basis& basis, double variance, Random& random) {
  std::size_t k = 0;
  for (const FeatureGroup& group : basis.groups()) {
    const double added = variance * group.change / static_cast<double>(group.size);
    for (const std::size_t end = k + group.size; k < end; ++k) {
      covariance_[place_in_tiles(k, k)] += added;
      for (std::size_t draw = 1; draw < kDraws; ++draw) {
        draws_[k * kDraws + draw] += std::sqrt(added) * random_sign(random);
      }
    }
  }
}

double JointFilter::stiction(const Basis& basis) const noexcept {
  double friction = 0;
  for (std::size_t k = 0; k < Basis::kSteps; ++k)
    friction += draws_[(basis.friction() + k) * kDraws];
  return 0.3 * std::min(1.0, squared(friction));
}

double JointFilter::discount_rest(const Basis& basis, const double* features,
                                  double weight) const noexcept {
  const double resting = squared(1 - squared(basis.direction(features)));
  return weight / (1 + std::min(3.0, resting * stiction(basis) / noise_));
}

double JointFilter::change(const double* features) const noexcept {
  double total = 0;
  for (std::size_t i = 0; i < changing_.size(); ++i) {
    total += features[changing_[i]] * (draws_[changing_[i] * kDraws] - former_[i]);
  }
  return total;
}

void JointFilter::serialize(Archive& archive) {
  for (auto* values : {&covariance_, &pending_, &draws_, &former_}) carry_sized(archive, *values);
  carry_sized(archive, priors_);
  archive(noise_, scatter_, bias_);
}

}  // namespace lwsw
