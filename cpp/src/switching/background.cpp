#include "lwsw/switching/background.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/common/pi.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {

double Background::peak_log_odds(const Vector& variance) const noexcept {
  double peak = std::log((1 - outlier_share) / outlier_share);
  for (std::size_t o = 0; o < output_range.size(); ++o) {
    peak += std::log(output_range[o] / std::sqrt(2 * kPi * variance[o]));
  }
  return peak;
}

Column Background::log_odds(const LinearMap& map, const Samples& samples) const {
  Column odds(samples.size(), peak_log_odds(map.variance));
  for (std::size_t o = 0; o < samples.y.size(); ++o) {
    Column error = affine(samples.x, &map.slope[o * samples.x.size()], map.offset[o]);
    add_scaled(error.data(), -1, samples.y[o].data(), error.size());
    add_squares(odds, -0.5 / map.variance[o], error, 0);
  }
  return odds;
}

double Background::log_odds(const LinearMap& map, const double* x, const double* y) const noexcept {
  const std::size_t n_in = input_scale.size();
  double odds = peak_log_odds(map.variance);
  for (std::size_t o = 0; o < output_range.size(); ++o) {
    const double error = map.offset[o] + dot(&map.slope[o * n_in], x, n_in) - y[o];
    odds -= 0.5 * error * error / map.variance[o];
  }
  return odds;
}

LinearMap Background::regress(const LinearStatistics& statistics) const {
  if (!(redundancy > 1)) return statistics.regress(input_scale, least_variance);
  const std::size_t n_in = input_scale.size();
  LinearStatistics rest = statistics;
  rest.subtract_slope(overall_slope);
  rest.thin(redundancy, input_scale);
  LinearMap map = rest.regress(input_scale, least_variance);
  add_scaled(map.slope.data(), 1, overall_slope.data(), map.slope.size());
  for (std::size_t o = 0; o < map.offset.size(); ++o) {
    map.offset[o] -= dot(&overall_slope[o * n_in], statistics.mean_x.data(), n_in);
  }
  return map;
}

LinearStatistics Background::inliers(const LinearMap& map, const Samples& samples) const {
  return {samples, product(logistic(log_odds(map, samples)), samples.weight)};
}

double Background::distance(const double* a, const double* b) const noexcept {
  double total = 0;
  for (std::size_t i = 0; i < input_scale.size(); ++i) {
    const double step = (a[i] - b[i]) / input_scale[i];
    total += step * step;
  }
  return total;
}

Column Background::distances(const Samples& samples, const double* from) const {
  Column totals(samples.size());
  for (std::size_t i = 0; i < input_scale.size(); ++i) {
    add_squares(totals, 1 / (input_scale[i] * input_scale[i]), samples.x[i], from[i]);
  }
  return totals;
}

void Redundancy::observe(const LinearMap& map, const double* x, const double* y) noexcept {
  constexpr double kMemory = 5000;
  const std::size_t n_in = map.slope.size() / last_error_.size();
  pairs_ *= 1 - 1 / kMemory;
  changes_ *= 1 - 1 / kMemory;
  for (std::size_t o = 0; o < last_error_.size(); ++o) {
    const double error = y[o] - map.offset[o] - dot(&map.slope[o * n_in], x, n_in);
    // An exact fit has no errors to speak of.
    if (error * error < 1e-4 * map.variance[o]) continue;
    pairs_ += 1;
    changes_ += error * last_error_[o] < 0 ? 1 : 0;
    last_error_[o] = error;
  }
}

double Redundancy::value() const noexcept {
  // Independent errors change sign every second time; a little less than that is put down to luck.
  return std::clamp((pairs_ + 10) / (3 * changes_ + 15), 1.0, 100.0);
}

void Extent::add(const double* values) noexcept {
  count_ += 1;
  for (std::size_t i = 0; i < mean_.size(); ++i) {
    const double step = values[i] - mean_[i];
    mean_[i] += step / count_;
    squares_[i] += step * (values[i] - mean_[i]);
    low_[i] = count_ == 1 ? values[i] : std::min(low_[i], values[i]);
    high_[i] = count_ == 1 ? values[i] : std::max(high_[i], values[i]);
  }
}

double Extent::least_unit(std::size_t i) const noexcept {
  return std::max(1e-9 * std::abs(mean_[i]), 1e-30);
}

double Extent::deviation(std::size_t i) const noexcept {
  return std::max(std::sqrt(std::max(squares_[i], 0.0) / std::max(count_, 1.0)), least_unit(i));
}

double Extent::width(std::size_t i) const noexcept {
  return std::max(high_[i] - low_[i], least_unit(i));
}

double Extent::excess(const double* values) const noexcept {
  double most = 0;
  for (std::size_t i = 0; i < mean_.size(); ++i) {
    const double beyond = std::max(values[i] - high_[i], low_[i] - values[i]);
    if (beyond > 0 && high_[i] > low_[i]) most = std::max(most, beyond / width(i));
  }
  return most;
}

bool Extent::has_size(std::size_t size) const noexcept {
  return mean_.size() == size && squares_.size() == size && low_.size() == size &&
         high_.size() == size;
}

}  // namespace lwsw::switching
