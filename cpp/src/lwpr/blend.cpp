#include "blend.hpp"

#include <algorithm>

#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"
#include "lwsw/lwpr/scaling.hpp"

namespace lwsw::lwpr {
namespace {

struct Sums {
  double weight;
  double weighted;
};

/// Writes each field's prediction, and zeroes the activation of those that do not answer.
LWSW_VECTORISED Sums predict_fields(const FieldTable& table, const double* x, double cutoff,
                                    Scan& active, double* predictions) noexcept {
  const std::size_t width = table.layout.width;
  Lanes weight = {};
  Lanes weighted = {};
  for (std::size_t k = 0; k < active.count; k += kLanes) {
    const std::uint32_t* index = active.indices + k;
    const std::array slopes = {table.slope(index[0]), table.slope(index[1]), table.slope(index[2]),
                               table.slope(index[3])};
    Square products = {};
    for (std::size_t i = 0; i < width; i += kLanes) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        products[lane] += load(x + i) * load(slopes[lane] + i);
      }
    }
    const Lanes offsets = {table.offsets[index[0]], table.offsets[index[1]],
                           table.offsets[index[2]], table.offsets[index[3]]};
    const Mask trusted = -Mask{table.trusted[index[0]], table.trusted[index[1]],
                               table.trusted[index[2]], table.trusted[index[3]]};
    const Lanes activations = load(active.activations + k);
    const Mask answers = trusted & (activations > cutoff);
    const Lanes values = only(answers, offsets + sums(products));
    store(active.activations + k, only(answers, activations));
    store(predictions + k, values);
    weight += only(answers, activations);
    weighted += activations * values;
  }
  return {sum(weight), sum(weighted)};
}

/// The sum of w (variance + (psi - mean)^2) over a slice.
double scatter_about(double mean, const Settings& settings, const FieldTable& table,
                     const double* x, const Scan& active, const double* predictions) noexcept {
  double scores[kMaxInputs];
  double scatter = 0;
  for (std::size_t k = 0; k < active.count; ++k) {
    const double activation = active.activations[k];
    if (activation == 0) continue;
    const Uncertainty own = uncertainty(settings, table.fields[active.indices[k]], x, scores);
    const double gap = predictions[k] - mean;
    scatter += activation * (own.noise * (1 + activation * own.leverage) + gap * gap);
  }
  return scatter;
}

}  // namespace

Answer answer(const Settings& settings, const Output& output, const double* x,
              bool with_deviation) noexcept {
  const FieldTable& table = output.table;
  Answer result;
  Scan active;
  double predictions[kSlice];
  double weighted = 0;
  double scatter = 0;
  for (std::size_t slice = 0; slice < slice_count(table); ++slice) {
    scan(table, slice, x, settings.kernel, settings.answering_reach, active);
    result.least_distance = std::min(result.least_distance, active.least_distance);
    const Sums part = predict_fields(table, x, settings.given.cutoff, active, predictions);
    if (with_deviation && part.weight > 0) {
      // Merged as by Chan et al. 1979, since a difference of sums of squares would cancel.
      const double mean = part.weighted / part.weight;
      const double gap = result.weight > 0 ? mean - weighted / result.weight : 0;
      scatter += scatter_about(mean, settings, table, x, active, predictions) +
                 gap * gap * part.weight * (result.weight / (result.weight + part.weight));
    }
    result.weight += part.weight;
    weighted += part.weighted;
  }
  if (result.weight > 0) {
    result.value = weighted / result.weight;
    if (with_deviation && scatter >= 0) result.deviation = std::sqrt(scatter) / result.weight;
  } else {
    result.value = Fallback(settings, output, x).value;
  }
  return result;
}

std::optional<Nearest> nearest_field(const FieldTable& table, const double* x) noexcept {
  std::array<std::optional<Nearest>, 2> by_trust;
  Scan all;
  for (std::size_t slice = 0; slice < slice_count(table); ++slice) {
    scan(table, slice, x, Kernel{}, 0, all);
    for (std::size_t at = 0; at < all.size; ++at) {
      std::optional<Nearest>& best = by_trust[table.trusted[all.first + at]];
      const double distance = all.all_distances[at];
      if (!best || distance < best->distance) best = Nearest{all.first + at, distance};
    }
  }
  return by_trust[1] ? by_trust[1] : by_trust[0];
}

Fallback::Fallback(const Settings& settings, const Output& output, const double* x) noexcept {
  const FieldTable& table = output.table;
  const std::optional<Nearest> nearest = nearest_field(table, x);
  if (!nearest) return;
  field = *nearest;
  value = table.fields[field.index].state[kMeanTarget];
  departure = table.offsets[field.index] + dot(table.slope(field.index), x, table.n_in) - value;
  if (table.trusted[field.index] == 0 || !std::isfinite(departure)) return;
  share = std::min(settings.answering_reach, settings.learning_reach) / field.distance;
  share = std::min(share, 1.0);
  value += share * departure;
  const Range targets = output.targets();
  if (targets.excess(value) > 0) share = 0;
  value = std::clamp(value, targets.lowest, targets.highest);
}

Uncertainty uncertainty(const Settings& settings, const Field& field, const double* x,
                        double* scores) noexcept {
  const Layout layout{settings.width};
  const std::size_t count = field.projections_in_use(settings);
  field.scores(layout, x, count, scores);
  const double* projection = &field.state[layout.projection(0)];
  double leverage = 0;
  for (std::size_t j = 0; j < count; ++j) {
    projection = &field.state[layout.projection(j)];
    leverage += scores[j] * scores[j] * projection[kLoadingScale];
  }
  // A young field has measured no error yet. The reference takes that for certainty; with chosen
  // scales it is as uncertain as the targets vary.
  if (projection[kError] == 0)
    return {settings.given.automatic() ? kTargetSpread * kTargetSpread : 0, leverage};
  return {projection[kError] / std::abs(projection[kWeight] - field.state[kFreedom]), leverage};
}

}  // namespace lwsw::lwpr
