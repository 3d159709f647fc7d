#include "lwsw/lwpr/scaling.hpp"

#include <algorithm>

namespace lwsw::lwpr {
namespace {

constexpr std::size_t kMemoryRows = 2048;
/// Fields start at about the square root of the number of rows, up to this many rows.
constexpr std::size_t kRowsForFinest = 250000;
/// This many samples in a row beyond the known ranges are new ground, not a glitch.
constexpr std::uint64_t kOutgrownAfter = 4;
/// A scale that is off by more than this factor is worth starting again for.
constexpr double kWorstMisfit = 2;
/// A column whose span is a smaller share of its size varies only by rounding.
constexpr double kRounding = 1e-14;
/// The distance, in scaled inputs, at which a field of the default metric stops covering.
constexpr double kDefaultRadius = 0.429;

/// The standard deviation of the tame values; more if most of them sit still, as at rest.
double spread_of(const std::vector<double>& values, Range range) {
  if (range.span() <= kRounding * std::abs(range.highest)) return 0;
  double count = 0;
  double total = 0;
  double squares = 0;
  for (const double value : values) {
    if (range.excess(value) > 0) continue;
    const double place = (value - range.lowest) / range.span();
    count += 1;
    total += place;
    squares += place * place;
  }
  const double variance = squares / count - (total / count) * (total / count);
  return range.span() * std::sqrt(std::max(variance, 1.0 / 64));
}

/// The radius at which `balls` balls cover the rows, by farthest-point traversal (Gonzalez 1985).
/// It follows the data's true dimension, and does not depend on where they are dense.
LWSW_VECTORISED double covering_radius(Rows rows, std::size_t balls, double* distances) {
  std::size_t centre = 0;
  double radius = 0;
  for (std::size_t ball = 0; ball < balls; ++ball) {
    const double* from = rows[centre];
    for (std::size_t row = 0; row < rows.count; ++row) {
      Lanes squares = {};
      for (std::size_t i = 0; i < rows.width; i += kLanes) {
        const Lanes offset = load(rows[row] + i) - load(from + i);
        squares += offset * offset;
      }
      distances[row] = std::min(distances[row], sum(squares));
    }
    // Ties, as on a grid, must not be decided by rounding, which depends on the units.
    const double farthest = *std::max_element(distances, distances + rows.count);
    if (farthest < 1e-12) break;
    radius = std::sqrt(farthest);
    for (centre = 0; distances[centre] < farthest * (1 - 1e-6);) ++centre;
  }
  return radius;
}

/// How far a field should reach, in standard deviations.
double field_radius(const Data& data, const std::vector<double>& spreads,
                    const std::vector<Range>& ranges) {
  const std::size_t width = padded(data.x.width);
  std::vector<double> standardised;
  std::vector<std::size_t> rows = Random().permutation(data.x.count);
  rows.resize(std::min(rows.size(), 2 * kMemoryRows));
  for (const std::size_t row : rows) {
    for (std::size_t i = 0; i < width; ++i) {
      const bool varies = i < spreads.size() && spreads[i] > 0;
      standardised.push_back(
          varies ? std::clamp(data.x[row][i] - ranges[i].lowest, 0.0, ranges[i].span()) / spreads[i]
                 : 0);
    }
  }
  std::vector<double> distances(standardised.size() / width, INFINITY);
  const double balls = std::sqrt(static_cast<double>(std::min(data.x.count, kRowsForFinest)));
  const double radius = covering_radius({standardised.data(), distances.size(), width},
                                        static_cast<std::size_t>(balls), distances.data());
  return radius > 0 ? radius : 1;
}

bool misfit(const std::vector<double>& used, const std::vector<double>& wanted) {
  return !std::equal(used.begin(), used.end(), wanted.begin(), [](double a, double b) {
    return a <= kWorstMisfit * b && b <= kWorstMisfit * a;
  });
}

}  // namespace

std::vector<double> column_of(Rows table, std::size_t column) {
  std::vector<double> values;
  values.reserve(table.count);
  for (std::size_t row = 0; row < table.count; ++row) values.push_back(table[row][column]);
  return values;
}

Scaler::Survey Scaler::survey(const Data& data) {
  Survey found;
  for (const auto& [table, spreads] :
       {std::pair(data.x, &found.scales.inputs), std::pair(data.y, &found.scales.outputs)}) {
    for (std::size_t column = 0; column < table.width; ++column) {
      const std::vector<double> values = column_of(table, column);
      found.ranges.push_back(tame_range(values));
      spreads->push_back(spread_of(values, found.ranges.back()));
    }
  }
  const double stretch = field_radius(data, found.scales.inputs, found.ranges) / kDefaultRadius;
  for (double& scale : found.scales.inputs) scale *= stretch;
  for (double& scale : found.scales.outputs) scale /= kTargetSpread;
  return found;
}

bool Scaler::observe(const double* x, const double* y, double weight, bool resting) {
  outside_in_a_row_ = is_outside(x, y) ? outside_in_a_row_ + 1 : 0;
  if (resting && outside_in_a_row_ == 0) return false;
  ++seen_;
  if (outside_in_a_row_ > 1 || random_.uniform() < keep_chance_) remember(x, y, weight);
  // A run that the last review took for glitches gets another hearing at each doubling.
  const bool outgrown =
      outside_in_a_row_ >= kOutgrownAfter && (outside_in_a_row_ & (outside_in_a_row_ - 1)) == 0;
  const bool due = seen_ - seen_at_review_ > seen_at_review_ / 4;
  return (due || outgrown) && review(outgrown);
}

bool Scaler::is_outside(const double* x, const double* y) const noexcept {
  bool outside = false;
  for (std::size_t column = 0; column < ranges_.size(); ++column) {
    const Range range = ranges_[column];
    const double value = column < n_in_ ? x[column] : y[column - n_in_];
    outside |= range.excess(value) > 0.5 * range.span() + kRounding * std::abs(range.highest);
  }
  return outside;
}

bool Scaler::review(bool outgrown) {
  Survey found = survey(memory());
  seen_at_review_ = seen_;
  ranges_ = std::move(found.ranges);
  const bool nothing_to_lose = seen_ <= kMemoryRows && seen_ >= 2 * seen_at_change_;
  const bool misfits = scales_.inputs.empty() || misfit(scales_.inputs, found.scales.inputs) ||
                       misfit(scales_.outputs, found.scales.outputs);
  if (!nothing_to_lose && !misfits) return false;
  if (outgrown && misfits) {
    // However long the past was, new ground gets half of the memory.
    thin_to(kMemoryRows / 2, outside_in_a_row_);
    keep_chance_ = 1;
    seen_ = seen_at_review_ = weights_.size();
  }
  scales_ = std::move(found.scales);
  seen_at_change_ = seen_;
  return true;
}

void Scaler::adopt(const Data& data) {
  *this = Scaler(n_in_, n_out_);
  Survey found = survey(data);
  scales_ = std::move(found.scales);
  ranges_ = std::move(found.ranges);
  for (std::size_t row = 0; row < data.x.count; ++row) {
    seen_at_change_ = seen_at_review_ = ++seen_;
    if (random_.uniform() < keep_chance_) remember(data.x[row], data.y[row], data.weight(row));
  }
}

void Scaler::remember(const double* x, const double* y, double weight) {
  if (weights_.size() >= kMemoryRows) {
    thin_to(kMemoryRows * 3 / 4, 0);
    keep_chance_ *= 0.75;
  }
  inputs_.insert(inputs_.end(), x, x + n_in_);
  targets_.insert(targets_.end(), y, y + n_out_);
  weights_.push_back(weight);
}

void Scaler::thin_to(std::size_t count, std::size_t spared) {
  const std::size_t rows = weights_.size();
  if (rows <= count) return;
  spared = std::min(spared, count / 2);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row + spared < rows && random_.below(rows - spared - row) >= count - spared - kept)
      continue;
    for (std::size_t i = 0; i < n_in_; ++i) inputs_[kept * n_in_ + i] = inputs_[row * n_in_ + i];
    for (std::size_t i = 0; i < n_out_; ++i) {
      targets_[kept * n_out_ + i] = targets_[row * n_out_ + i];
    }
    weights_[kept++] = weights_[row];
  }
  inputs_.resize(kept * n_in_);
  targets_.resize(kept * n_out_);
  weights_.resize(kept);
}

Data Scaler::memory() const noexcept {
  const std::size_t rows = weights_.size();
  return {{inputs_.data(), rows, n_in_}, {targets_.data(), rows, n_out_}, weights_.data()};
}

bool Scaler::moves_constant(const double* x) const noexcept {
  for (std::size_t i = 0; i < scales_.inputs.size(); ++i) {
    // Loose enough for the same value in single precision.
    if (scales_.inputs[i] == 0 && ranges_[i].excess(x[i]) > 1e-6 * std::abs(x[i])) return true;
  }
  return false;
}

void Scaler::serialize(Archive& archive) {
  archive(scales_.inputs, scales_.outputs, ranges_, inputs_, targets_, weights_, keep_chance_,
          seen_, seen_at_review_, seen_at_change_, outside_in_a_row_, random_);
  const std::size_t rows = weights_.size();
  const std::size_t started = rows > 0 ? 1 : 0;
  archive.require(inputs_.size() == rows * n_in_ && targets_.size() == rows * n_out_ &&
                      scales_.inputs.size() == started * n_in_ &&
                      scales_.outputs.size() == started * n_out_ &&
                      ranges_.size() == started * (n_in_ + n_out_) &&
                      (rows > 0 || (keep_chance_ == 1 && seen_ == 0 && seen_at_review_ == 0)),
                  "its sizes disagree");
  const auto within = [](const std::vector<double>& values, double lowest, double highest) {
    return std::all_of(values.begin(), values.end(),
                       [&](double value) { return value >= lowest && value <= highest; });
  };
  archive.require(all_usable(inputs_.data(), inputs_.size()) &&
                      all_usable(targets_.data(), targets_.size()) &&
                      within(weights_, 5e-324, 1e100) && within(scales_.inputs, 0, 1e100) &&
                      within(scales_.outputs, 0, 1e100),
                  "a remembered sample or a scale is out of range");
}

}  // namespace lwsw::lwpr
