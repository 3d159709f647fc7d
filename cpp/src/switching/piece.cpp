#include "lwsw/switching/piece.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "lwsw/common/regressor.hpp"
#include "lwsw/switching/hypothesis.hpp"

namespace lwsw::switching {
namespace {

/// Retired samples fade once they outweigh the stored ones by this much.
constexpr double kLongestMemory = 16;
/// A piece covers this much round its samples, as a share of the variance of all inputs.
constexpr double kThinnest = 1e-3;

}  // namespace

Box::Box(const Vector& centre, const std::vector<Column>& columns, const Indices& rows)
    : low(centre), high(centre) {
  for (std::size_t i = 0; i < low.size(); ++i) {
    double least = centre[i], most = centre[i];
    for (std::size_t row : rows) {
      least = std::min(least, columns[i][row]);
      most = std::max(most, columns[i][row]);
    }
    low[i] = least;
    high[i] = most;
  }
}

void Box::include(const double* values) noexcept {
  for (std::size_t i = 0; i < low.size(); ++i) {
    low[i] = std::min(low[i], values[i]);
    high[i] = std::max(high[i], values[i]);
  }
}

Piece::Piece(const Background& background, LinearMap start, Samples own)
    : map(std::move(start)),
      statistics(own.x.size(), own.y.size()),
      retired(statistics),
      samples(std::move(own)) {
  refit(background);
}

void Piece::refit(const Background& background) {
  if (samples.size() == 0) return;
  Column inlier = logistic(background.log_odds(map, samples));
  // A map that explains hardly any of its cell starts over.
  if (sum(inlier) <
      std::min(0.25 * static_cast<double>(inlier.size()), 2.0 * least_support(samples.x.size()))) {
    std::fill(inlier.begin(), inlier.end(), 1.0);
  }
  statistics = {samples, product(inlier, samples.weight)};
  map = background.regress(statistics);
  if (retired.weight > 0) {
    retired.limit_weight(kLongestMemory * statistics.weight);
    LinearStatistics all = statistics;
    all.add(retired);
    LinearMap longer = background.regress(all);
    // Retired samples cannot be reassigned, so they go once the stored ones contradict them.
    if (log_likelihood(background, map, samples) - log_likelihood(background, longer, samples) <
        price_of_piece(background, samples.size())) {
      statistics = std::move(all);
      map = std::move(longer);
    } else {
      retired = {samples.x.size(), map.offset.size()};
    }
  }
  const Indices explained =
      rows_where(inlier.size(), [&](std::size_t k) { return inlier[k] > 0.5; });
  inputs = {statistics.mean_x, samples.x, explained};
  outputs = {statistics.mean_y, samples.y, explained};
  shape = {statistics.covariance(background.input_scale, kThinnest), samples.x.size()};
}

void Piece::absorb(const double* x, const double* y, double weight) noexcept {
  statistics.add(x, y, weight);
  inputs.include(x);
  outputs.include(y);
  refutation = std::max(refutation - 3, 0.0);
}

void Piece::refute(const Background& background, const double* x, double probability) {
  const std::size_t n_in = samples.x.size();
  if (probability < 0.01 || remoteness(x) > 2.0 * n_in + 4) return;
  refutation += probability;
  if (refutation < least_support(n_in) + samples.size() / 8.0) return;
  refutation = 0;
  samples.erase(smallest_rows(background.distances(samples, x), samples.size() / 2));
  retired = {n_in, samples.y.size()};
  arrivals = samples.size() + 2 * least_support(n_in);
  calm_reviews = 0;
}

void Piece::trim(const Background& background, std::size_t capacity, Random& random) {
  if (samples.size() <= capacity) return;
  // A sample's distance to the nearest of a few others tells how thickly its kind lie.
  constexpr std::size_t kProbes = 4;
  const std::size_t count = samples.size();
  Column loneliness(count, std::numeric_limits<double>::max());
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    const std::size_t shift = 1 + random.below(count - 1);
    Column distances(count);
    for (std::size_t i = 0; i < samples.x.size(); ++i) {
      Column steps(count);
      std::rotate_copy(samples.x[i].begin(), samples.x[i].begin() + shift, samples.x[i].end(),
                       steps.begin());
      add_scaled(steps.data(), -1, samples.x[i].data(), count);
      add_squares(distances, std::pow(background.input_scale[i], -2), steps, 0);
    }
    for (std::size_t k = 0; k < count; ++k) loneliness[k] = std::min(loneliness[k], distances[k]);
  }
  // Chance has its say too, or the samples at the rim would never be renewed.
  for (double& value : loneliness) value *= std::pow(random.uniform(), 2);
  const Indices leaving = smallest_rows(loneliness, count - capacity);
  retired.add(background.inliers(map, samples.subset(leaving)));
  samples.erase(leaving);
}

void Piece::predict(const double* x, double* y) const noexcept {
  const std::size_t n_in = samples.x.size();
  std::array<double, kMaxInputs> confined;
  for (std::size_t i = 0; i < n_in; ++i) confined[i] = inputs.confine(i, x[i]);
  for (std::size_t o = 0; o < map.offset.size(); ++o) {
    y[o] = outputs.confine(o, map.offset[o] + dot(&map.slope[o * n_in], confined.data(), n_in));
  }
}

void Piece::jacobian(const double* x, double* derivatives) const noexcept {
  const std::size_t n_in = samples.x.size();
  std::array<double, kMaxOutputs> y;
  predict(x, y.data());
  for (std::size_t o = 0; o < map.offset.size(); ++o) {
    const bool free = outputs.leaves_free(o, y[o]);
    for (std::size_t i = 0; i < n_in; ++i) {
      derivatives[o * n_in + i] =
          free && inputs.confine(i, x[i]) == x[i] ? map.slope[o * n_in + i] : 0;
    }
  }
}

double Piece::remoteness(const double* x) const noexcept {
  const std::size_t n_in = samples.x.size();
  std::array<double, kMaxInputs> step;
  for (std::size_t i = 0; i < n_in; ++i) step[i] = x[i] - statistics.mean_x[i];
  shape.whiten(step.data());
  return dot(step.data(), step.data(), n_in);
}

bool Piece::has_shape(std::size_t n_in, std::size_t n_out) const noexcept {
  return map.has_shape(n_in, n_out) && statistics.has_shape(n_in, n_out) &&
         retired.has_shape(n_in, n_out) && samples.has_shape(n_in, n_out) &&
         inputs.has_size(n_in) && outputs.has_size(n_out) && shape.has_size(n_in);
}

Side Piece::side(const Background& background) const {
  return {samples, statistics, [&](const Samples& some) { return background.log_odds(map, some); }};
}

}  // namespace lwsw::switching
