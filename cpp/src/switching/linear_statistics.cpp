#include "lwsw/switching/linear_statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lwsw/common/regressor.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {
namespace {

/// The regression problem in scaled units, from which SIMPLS takes one projection at a time.
class Simpls {
 public:
  Simpls(const LinearStatistics& statistics, const Vector& scale, const Vector& least_variance)
      : n_in_(scale.size()), covariance_(statistics.xx), cross_(statistics.yx) {
    for (std::size_t i = 0; i < n_in_; ++i) {
      for (std::size_t j = 0; j < n_in_; ++j) covariance_[i * n_in_ + j] /= scale[i] * scale[j];
      covariance_[i * n_in_ + i] += kRidge * statistics.weight;
    }
    for (std::size_t o = 0; o < statistics.yy.size(); ++o) {
      for (std::size_t i = 0; i < n_in_; ++i) cross_[o * n_in_ + i] /= scale[i];
      energy_.push_back(statistics.yy[o] + least_variance[o]);
    }
  }

  /// The next projection, of unit score energy, and what each output gains along it.
  bool extract(Vector& projection, Vector& gains) {
    const std::size_t n_out = energy_.size();
    // The output with most left to explain leads: for one output this is SIMPLS exactly.
    const double* leader = nullptr;
    double most = 0;
    for (std::size_t o = 0; o < n_out; ++o) {
      const double* row = &cross_[o * n_in_];
      const double left = dot(row, row, n_in_) / energy_[o];
      if (left > most) most = left, leader = row;
    }
    first_ = std::max(first_, most);
    if (!(most > 1e-22 * first_)) return false;

    projection.assign(leader, leader + n_in_);
    orthogonalise(projection.data());
    Vector loading(n_in_);
    for (std::size_t i = 0; i < n_in_; ++i) {
      loading[i] = dot(&covariance_[i * n_in_], projection.data(), n_in_);
    }
    const double norm = std::sqrt(dot(projection, loading));
    if (!(norm > 0)) return false;
    for (double& value : projection) value /= norm;
    for (double& value : loading) value /= norm;

    orthogonalise(loading.data());
    const double length = std::sqrt(dot(loading, loading));
    if (!(length > 0)) return false;
    for (double& value : loading) value /= length;
    for (std::size_t o = 0; o < n_out; ++o) {
      double* row = &cross_[o * n_in_];
      gains[o] = dot(row, projection.data(), n_in_);
      add_scaled(row, -dot(row, loading.data(), n_in_), loading.data(), n_in_);
    }
    basis_.insert(basis_.end(), loading.begin(), loading.end());
    return true;
  }

 private:
  static constexpr double kRidge = 1e-9;

  void orthogonalise(double* v) const noexcept {
    for (std::size_t start = 0; start < basis_.size(); start += n_in_) {
      add_scaled(v, -dot(v, &basis_[start], n_in_), &basis_[start], n_in_);
    }
  }

  std::size_t n_in_;
  Vector covariance_, cross_, energy_, basis_;
  double first_ = 0;
};

}  // namespace

LinearStatistics::LinearStatistics(std::size_t n_in, std::size_t n_out)
    : mean_x(n_in), mean_y(n_out), xx(n_in * n_in), yx(n_out * n_in), yy(n_out) {}

LinearStatistics::LinearStatistics(const Samples& samples, const Column& weights)
    : LinearStatistics(samples.x.size(), samples.y.size()) {
  const double total = sum(weights);
  if (!(total > 1e-30)) return;
  weight = total;
  const std::size_t n_in = mean_x.size();
  const std::size_t count = weights.size();
  Column centred(n_in * count), weighted(count), output(count);
  const auto centre = [&](const Column& values, double* deviations) {
    const double mean = dot(values, weights) / weight;
    for (std::size_t k = 0; k < count; ++k) deviations[k] = values[k] - mean;
    for (std::size_t k = 0; k < count; ++k) weighted[k] = deviations[k] * weights[k];
    return mean;
  };
  for (std::size_t i = 0; i < n_in; ++i) {
    mean_x[i] = centre(samples.x[i], &centred[i * count]);
    for (std::size_t j = 0; j <= i; ++j) {
      xx[i * n_in + j] = xx[j * n_in + i] = dot(weighted.data(), &centred[j * count], count);
    }
  }
  for (std::size_t o = 0; o < mean_y.size(); ++o) {
    mean_y[o] = centre(samples.y[o], output.data());
    yy[o] = dot(weighted, output);
    for (std::size_t j = 0; j < n_in; ++j) {
      yx[o * n_in + j] = dot(weighted.data(), &centred[j * count], count);
    }
  }
}

void LinearStatistics::add(const double* x, const double* y, double mass) noexcept {
  if (!(mass > 0)) return;
  const std::size_t n_in = mean_x.size();
  const double share = mass / (weight + mass);
  const double spread = weight * share;
  weight += mass;
  std::array<double, kMaxInputs> step;
  for (std::size_t i = 0; i < n_in; ++i) step[i] = x[i] - mean_x[i];
  for (std::size_t i = 0; i < n_in; ++i) {
    add_scaled(&xx[i * n_in], spread * step[i], step.data(), n_in);
    mean_x[i] += share * step[i];
  }
  for (std::size_t o = 0; o < mean_y.size(); ++o) {
    const double rise = y[o] - mean_y[o];
    add_scaled(&yx[o * n_in], spread * rise, step.data(), n_in);
    yy[o] += spread * rise * rise;
    mean_y[o] += share * rise;
  }
}

void LinearStatistics::add(const LinearStatistics& other) noexcept {
  add(other.mean_x.data(), other.mean_y.data(), other.weight);
  add_scaled(xx.data(), 1, other.xx.data(), xx.size());
  add_scaled(yx.data(), 1, other.yx.data(), yx.size());
  add_scaled(yy.data(), 1, other.yy.data(), yy.size());
}

void LinearStatistics::limit_weight(double limit) noexcept {
  if (weight <= limit) return;
  for (Vector* sums : {&xx, &yx, &yy}) {
    for (double& value : *sums) value *= limit / weight;
  }
  weight = limit;
}

void LinearStatistics::subtract_slope(const Vector& slope) {
  const std::size_t n_in = mean_x.size();
  for (std::size_t o = 0; o < yy.size(); ++o) {
    const double* row = &slope[o * n_in];
    double* cross = &yx[o * n_in];
    yy[o] -= dot(row, cross, n_in);
    for (std::size_t i = 0; i < n_in; ++i) cross[i] -= dot(&xx[i * n_in], row, n_in);
    yy[o] = std::max(yy[o] - dot(row, cross, n_in), 0.0);
  }
}

void LinearStatistics::thin(double redundancy, const Vector& input_scale) noexcept {
  const std::size_t n_in = mean_x.size();
  limit_weight(weight / redundancy);
  for (std::size_t i = 0; i < n_in; ++i) {
    xx[i * n_in + i] += (1 - 1 / redundancy) * input_scale[i] * input_scale[i];
  }
}

Vector LinearStatistics::covariance(const Vector& input_scale, double ridge) const {
  const std::size_t n_in = input_scale.size();
  Vector matrix = xx;
  for (double& value : matrix) value /= std::max(weight, 1.0);
  for (std::size_t i = 0; i < n_in; ++i) {
    matrix[i * n_in + i] += ridge * input_scale[i] * input_scale[i];
  }
  return matrix;
}

LinearMap LinearStatistics::regress(const Vector& input_scale, const Vector& least_variance) const {
  const std::size_t n_in = mean_x.size();
  const std::size_t n_out = mean_y.size();
  LinearMap best{Vector(yx.size()), mean_y, least_variance};
  Vector slope(yx.size()), unexplained = yy, best_score(n_out, std::numeric_limits<double>::max());
  Vector projection, gains(n_out);
  Simpls simpls(*this, input_scale, least_variance);
  for (std::size_t used = 0;; ++used) {
    const double freedom = std::max(weight - 1 - static_cast<double>(used), 0.5);
    for (std::size_t o = 0; o < n_out; ++o) {
      const double variance = std::max(unexplained[o], 0.0) / freedom;
      if (!(variance / freedom < best_score[o])) continue;
      best_score[o] = variance / freedom;
      best.variance[o] = std::max(variance, least_variance[o]);
      for (std::size_t i = 0; i < n_in; ++i) {
        best.slope[o * n_in + i] = slope[o * n_in + i] / input_scale[i];
      }
    }
    // Two samples for each projection keep a fit from merely threading its points.
    if (used == n_in || weight < 2 * static_cast<double>(used + 1) + 1) break;
    if (!simpls.extract(projection, gains)) break;
    for (std::size_t o = 0; o < n_out; ++o) {
      add_scaled(&slope[o * n_in], gains[o], projection.data(), n_in);
      unexplained[o] -= gains[o] * gains[o];
    }
  }
  for (std::size_t o = 0; o < n_out; ++o) {
    best.offset[o] -= dot(&best.slope[o * n_in], mean_x.data(), n_in);
  }
  return best;
}

bool LinearStatistics::has_shape(std::size_t n_in, std::size_t n_out) const noexcept {
  return weight >= 0 && mean_x.size() == n_in && mean_y.size() == n_out &&
         xx.size() == n_in * n_in && yx.size() == n_out * n_in && yy.size() == n_out;
}

}  // namespace lwsw::switching
