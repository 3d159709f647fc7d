#include "lwsw/dynamics/layered/joint_filter.hpp"

#include <algorithm>
#include <numeric>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/linear_algebra.hpp"

namespace lwsw {
namespace {

constexpr std::size_t kTile = kLanes * kLanes;
constexpr double kUsualNoise = 0.003;
constexpr double kLeastNoise = 1e-7;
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

/// The normal equations of weighted least squares.
class Normal {
 public:
  Normal(std::size_t size, const JointFilter::FeatureSource& source)
      : gram_(size), moment_(size), source_(source) {}

  /// Adds the samples that have any weight, or takes them away if `sign` is -1.
  void add(const std::vector<double>& weights, const std::vector<double>& targets, double sign) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) chosen.push_back(i);
    }
    constexpr std::size_t kChunk = 116;
    Basis::Features features;
    std::vector<double> rows;
    for (std::size_t first = 0; first < chosen.size(); first += kChunk) {
      const std::size_t count = std::min(kChunk, chosen.size() - first);
      rows.assign(gram_.size * padded(count), 0.0);
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t sample = chosen[first + i];
        source_(sample, features.data());
        axpy(sign * weights[sample] * targets[sample], features.data(), moment_.data(), gram_.size);
        const double factor = std::sqrt(weights[sample]);
        for (std::size_t k = 0; k < gram_.size; ++k)
          rows[k * padded(count) + i] = factor * features[k];
      }
      add_gram(gram_, rows.data(), padded(count), sign);
    }
  }

  /// Finds `mean`, and `root`, whose product with its transpose is the covariance.
  void solve(const std::vector<FeatureGroup>& groups, const std::vector<double>& priors,
             double noise) {
    Square factor = gram_;
    for (double& value : factor.values) value *= 1 / noise;
    for (std::size_t group = 0, k = 0; group < groups.size(); ++group) {
      for (const std::size_t end = k + groups[group].size; k < end; ++k) {
        factor[k][k] += 1 / priors[group];
      }
    }
    factorise(factor);
    mean = moment_;
    for (double& value : mean) value /= noise;
    solve_lower(factor, mean.data());
    solve_upper(factor, mean.data());
    root = inverse_root(factor);
  }

  std::vector<double> residuals(std::vector<double> targets) const {
    Basis::Features features;
    for (std::size_t sample = 0; sample < targets.size(); ++sample) {
      source_(sample, features.data());
      targets[sample] -= dot(features.data(), mean.data(), mean.size());
    }
    return targets;
  }

  std::vector<double> mean;
  Square root;

 private:
  Square gram_;
  std::vector<double> moment_;
  const JointFilter::FeatureSource& source_;
};

/// The noise by the method of batch means, drawn towards the usual while batches are few.
double long_run_variance(const std::vector<double>& residuals, const std::vector<double>& weights,
                         double inflation) {
  constexpr std::size_t kLongestBatch = 25;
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
  const double found = std::max(kLeastNoise, 1.5 * inflation * total / batches);
  const double doubt = 1 / (1 + static_cast<double>(residuals.size()) / 50);
  return found * std::pow(kUsualNoise / found, doubt);
}

}  // namespace

JointFilter::JointFilter(const Basis& basis)
    : covariance_(place_in_tiles(basis.size(), 0)),
      pending_(basis.size()),
      draws_(basis.size() * kDraws),
      before_change_(basis.size()),
      noise_(kUsualNoise) {
  for (const FeatureGroup& group : basis.groups()) {
    priors_.push_back(10 * group.usual / static_cast<double>(group.size));
  }
}

void JointFilter::refit(const Basis& basis, const FeatureSource& source,
                        const std::vector<double>& weights, std::vector<double>& targets,
                        Random& random) {
  const std::size_t size = basis.size();
  const std::size_t count = targets.size();
  Normal normal(size, source);
  normal.add(weights, targets, 1);
  normal.solve(basis.groups(), priors_, noise_);

  double determined = 0;
  for (std::size_t group = 0, k = 0; group < priors_.size(); ++group) {
    const FeatureGroup& shape = basis.groups()[group];
    double freedom = 0;
    double energy = 0;
    for (const std::size_t end = k + shape.size; k < end; ++k) {
      freedom += 1 - dot(normal.root[k] + k, normal.root[k] + k, size - k) / priors_[group];
      energy += squared(normal.mean[k]);
    }
    freedom = std::max(0.0, freedom);
    const double h = 1;
    priors_[group] = (energy + h * shape.usual / static_cast<double>(shape.size)) / (freedom + h);
    determined += freedom;
  }

  const std::vector<double> residuals = normal.residuals(targets);
  const double inflation = 1 / std::max(0.2, 1 - determined / static_cast<double>(count));
  double size_of_error = 0;
  for (const double residual : residuals)
    size_of_error += std::abs(residual) / static_cast<double>(count);
  scatter_ = std::max(kLeastNoise, inflation * squared(1.25 * size_of_error));
  std::vector<double> kept(count);
  std::vector<double> dropped(count);
  for (std::size_t i = 0; i < count; ++i) {
    kept[i] = weights[i] * outlier_weight(residuals[i], scatter_);
    dropped[i] = weights[i] - kept[i];
  }
  normal.add(dropped, targets, -1);
  noise_ = long_run_variance(residuals, kept, inflation);
  normal.solve(basis.groups(), priors_, noise_);
  targets = normal.residuals(targets);

  const Square covariance = from_root(normal.root);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t left = 0; left <= row; left += kLanes) {
      store(&covariance_[place_in_tiles(row, left)], load(covariance[row] + left));
    }
    draws_[row * kDraws] = normal.mean[row];
  }
  for (std::size_t draw = 1; draw < kDraws; ++draw) {
    for (double& value : pending_) value = random_sign(random);
    for (std::size_t k = 0; k < size; ++k) {
      draws_[k * kDraws + draw] = dot(normal.root[k] + k, &pending_[k], size - k);
    }
  }
  std::fill(pending_.begin(), pending_.end(), 0.0);
}

double JointFilter::update(const double* features, double target, double weight) {
  const std::size_t size = pending_.size();
  Basis::Features gain = {};
  settle_and_multiply(covariance_.data(), pending_.data(), features, gain.data(), size);
  const double variance = std::max(0.0, dot(gain.data(), features, size));
  std::array<double, kDraws> steps = {};
  for (std::size_t k = 0; k < size; ++k)
    axpy(features[k], &draws_[k * kDraws], steps.data(), kDraws);
  const double error = target - steps[0];
  const double noise = noise_ / (weight * outlier_weight(error, scatter_ + variance));
  const double total = variance + noise;
  // The draws follow by Potter's square-root update, so that their variance stays right.
  for (double& step : steps) step /= -(total + std::sqrt(total * noise));
  steps[0] = error / total;
  const double root = 1 / std::sqrt(total);
  for (std::size_t k = 0; k < size; ++k) {
    axpy(gain[k], steps.data(), &draws_[k * kDraws], kDraws);
    pending_[k] = gain[k] * root;
  }
  return error * noise / total;
}

void JointFilter::loosen(const Basis& basis, double variance, Random& random) {
  std::size_t k = 0;
  for (const FeatureGroup& group : basis.groups()) {
    const double added = variance * group.change / static_cast<double>(group.size);
    for (const std::size_t end = k + group.size; k < end; ++k) {
      before_change_[k] = draws_[k * kDraws];
      covariance_[place_in_tiles(k, k)] += added;
      for (std::size_t draw = 1; draw < kDraws; ++draw) {
        draws_[k * kDraws + draw] += std::sqrt(added) * random_sign(random);
      }
    }
  }
}

double JointFilter::shift(const double* features) const noexcept {
  double total = 0;
  for (std::size_t k = 0; k < before_change_.size(); ++k) {
    total += features[k] * (draws_[k * kDraws] - before_change_[k]);
  }
  return total;
}

void JointFilter::serialize(Archive& archive) {
  for (auto* values : {&covariance_, &pending_, &draws_, &before_change_, &priors_}) {
    carry_sized(archive, *values);
  }
  archive(noise_, scatter_);
}

}  // namespace lwsw
