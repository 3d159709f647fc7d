#include "lwsw/switching/background.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {

double Background::peak_log_odds(const LinearMap& map) const noexcept {
  constexpr double kTwoPi = 6.283185307179586;
  double peak = std::log((1 - outlier_share) / outlier_share);
  for (std::size_t o = 0; o < output_range.size(); ++o) {
    peak += std::log(output_range[o] / std::sqrt(kTwoPi * map.variance[o]));
  }
  return peak;
}

Column Background::log_odds(const LinearMap& map, const Samples& samples) const {
  Column odds(samples.size(), peak_log_odds(map));
  for (std::size_t o = 0; o < samples.y.size(); ++o) {
    Column error = affine(samples.x, &map.slope[o * samples.x.size()], map.offset[o]);
    add_scaled(error.data(), -1, samples.y[o].data(), error.size());
    add_squares(odds, -0.5 / map.variance[o], error, 0);
  }
  return odds;
}

double Background::log_odds(const LinearMap& map, const double* x, const double* y) const noexcept {
  const std::size_t n_in = input_scale.size();
  double odds = peak_log_odds(map);
  for (std::size_t o = 0; o < output_range.size(); ++o) {
    const double error = map.offset[o] + dot(&map.slope[o * n_in], x, n_in) - y[o];
    odds -= 0.5 * error * error / map.variance[o];
  }
  return odds;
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

bool Extent::has_size(std::size_t size) const noexcept {
  return mean_.size() == size && squares_.size() == size && low_.size() == size &&
         high_.size() == size;
}

}  // namespace lwsw::switching
