#include <algorithm>
#include <array>
#include <stdexcept>

#include "lwsw/lwpr/field_table.hpp"
#include "metric_step.hpp"

namespace lwsw::lwpr {
namespace {

using Values = FieldRecord::Values;

/// In the order of ProjectionScalar.
constexpr std::array kPerProjection = {
    &FieldRecord::score_energies, &FieldRecord::score_targets, &FieldRecord::coefficients,
    &FieldRecord::weights,        &FieldRecord::counts,        &FieldRecord::forgetting,
    &FieldRecord::errors,         &FieldRecord::error_traces,  &FieldRecord::square_traces};

void extend(Values& values, Scaled vector, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) values.push_back(vector.scale * vector.values[i]);
}

/// Calls `visit(place in an N x N matrix, place in a field's)` for the entries that fields hold.
template <class Visit>
void for_each_entry(const FieldTable& table, const Visit& visit) {
  for (std::size_t row = 0; row < table.n_in; ++row) {
    if (!table.dense) visit(row * (table.n_in + 1), row);
    for (std::size_t column = 0; table.dense && column < table.n_in; ++column) {
      visit(row * table.n_in + column, row * table.layout.width + column);
    }
  }
}

bool agree(const double* a, const double* b, std::size_t count) {
  double size = 0;
  double gap = 0;
  for (std::size_t i = 0; i < count; ++i) {
    size += std::abs(a[i]);
    gap += std::abs(a[i] - b[i]);
  }
  return gap <= 1e-14 * size;
}

void record_metric(const FieldTable& table, std::size_t index, FieldRecord& record) {
  const Field& field = table.fields[index];
  const std::size_t n_in = table.n_in;
  const std::size_t area = table.layout.width * table.layout.width;
  for (Values* matrix :
       {&record.metric, &record.factor, &record.step_traces, &record.log_step_sizes}) {
    matrix->resize(n_in * n_in);
  }
  const double* factor =
      table.dense ? &field.matrices[area] : table.shape(index) + table.layout.width;
  const double* step_sizes =
      table.dense ? &field.matrices[2 * area] : &field.state[table.layout.step_sizes()];
  for_each_entry(table, [&](std::size_t to, std::size_t from) {
    record.metric[to] = table.dense ? field.matrices[from] : factor[from] * factor[from];
    record.factor[to] = factor[from];
    record.step_sizes[to] = step_sizes[from];
  });
  for (std::size_t row = 0; row < n_in; ++row) {
    for (std::size_t at = row * (n_in + 1); at < (row + 1) * n_in; ++at) {
      record.log_step_sizes[at] = log_step_size(record.step_sizes[at]);
    }
  }
  if (field.adaptation.empty()) return;
  for_each_entry(table, [&](std::size_t to, std::size_t from) {
    record.step_traces[to] = field.adaptation[from];
    if (to / n_in > to % n_in) return;
    record.log_step_sizes[to] = field.adaptation[field.adaptation.size() / 2 + from];
  });
}

/// The field without its metric.
Field regression_of(const FieldRecord& record, std::size_t n_in) {
  const Layout layout{padded(n_in)};
  Field field;
  field.projections = record.counts.size();
  field.state = {record.mean_target, record.fit_error, record.freedom, record.trusted ? 1.0 : 0.0};
  field.state.resize(layout.projection(field.projections));
  std::copy_n(record.mean.data(), n_in, &field.state[Layout::mean()]);
  std::copy_n(record.variance.data(), n_in, &field.state[layout.variance()]);
  Block given(2 * field.projections * layout.width);
  bool derivable = true;
  for (std::size_t j = 0; j < field.projections; ++j) {
    double* scalars = &field.state[layout.projection(j)];
    for (std::size_t k = 0; k < kPerProjection.size(); ++k) {
      scalars[k] = (record.*kPerProjection[k])[j];
    }
    if (scalars[kScoreEnergy] < 0 || scalars[kWeight] < 0 || scalars[kForgetting] < 0 ||
        scalars[kForgetting] > 1) {
      throw std::invalid_argument("its SSs2, sum_w or lambda is out of range");
    }
    // Six decimals turn a new projection's tiny sums into 0.
    for (const std::size_t divisor : {kScoreEnergy, kWeight}) {
      if (scalars[divisor] < 1e-200) scalars[divisor] = 1e-10;
    }
    const double* direction_sum = &record.direction_sums[j * n_in];
    const double square = dot(direction_sum, direction_sum, n_in);
    derivable &= square > kPinBelow;
    scalars[kDirectionScale] = square > kLeastDirection ? 1 / std::sqrt(square) : 0;
    scalars[kLoadingScale] = 1 / scalars[kScoreEnergy];
    std::copy_n(direction_sum, n_in, &field.state[layout.direction_sum(j)]);
    std::copy_n(&record.loading_sums[j * n_in], n_in, &field.state[layout.loading_sum(j)]);
    std::copy_n(&record.directions[j * n_in], n_in, &given[2 * j * layout.width]);
    std::copy_n(&record.loadings[j * n_in], n_in, &given[(2 * j + 1) * layout.width]);
  }
  field.pin(layout);
  derivable = derivable && agree(given.data(), field.pinned.data(), given.size());
  field.pinned = derivable ? Block() : std::move(given);
  return field;
}

}  // namespace

FieldRecord FieldTable::record(const Settings& settings, std::size_t index) const {
  const Field& field = fields[index];
  FieldRecord record;
  extend(record.centre, {shape(index), 1}, n_in);
  extend(record.slope, {slope(index), 1}, n_in);
  extend(record.mean, {&field.state[Layout::mean()], 1}, n_in);
  extend(record.variance, {&field.state[layout.variance()], 1}, n_in);
  record.step_sizes = settings.step_sizes;
  record_metric(*this, index, record);
  // Squaring its root need not give init_D back, and pruning breaks ties by D.
  if (!dense && record.factor == settings.factor) record.metric = settings.metric;
  for (std::size_t j = 0; j < field.projections; ++j) {
    extend(record.directions, field.direction(layout, j), n_in);
    extend(record.loadings, field.loading(layout, j), n_in);
    extend(record.direction_sums, {&field.state[layout.direction_sum(j)], 1}, n_in);
    extend(record.loading_sums, {&field.state[layout.loading_sum(j)], 1}, n_in);
    for (std::size_t k = 0; k < kPerProjection.size(); ++k) {
      (record.*kPerProjection[k]).push_back(field.state[layout.projection(j) + k]);
    }
  }
  record.mean_target = field.state[kMeanTarget];
  record.fit_error = field.state[kFitError];
  record.freedom = field.state[kFreedom];
  record.trusted = trusted[index] != 0;
  return record;
}

void FieldTable::add(const Settings& settings, const FieldRecord& record) {
  for (std::size_t i = 0; i < n_in; ++i) {
    if (record.metric[i * (n_in + 1)] < 0) throw std::invalid_argument("its D is negative");
  }
  if (!dense && !is_diagonal(record.metric, n_in)) make_dense(settings);
  const std::size_t index = append(regression_of(record, n_in), record.centre.data());
  set_metric(index, record.metric, record.factor, record.step_sizes);

  Field& field = fields[index];
  const auto is_set = [](double trace) { return trace != 0; };
  if (settings.given.meta ||
      std::any_of(record.step_traces.begin(), record.step_traces.end(), is_set)) {
    const std::size_t entries = dense ? layout.width * layout.width : layout.width;
    field.adaptation.resize(2 * entries);
    for_each_entry(*this, [&](std::size_t from, std::size_t to) {
      field.adaptation[to] = record.step_traces[from];
      field.adaptation[entries + to] = record.log_step_sizes[from];
    });
  }
  field.score_gradient(layout, record.coefficients.data(), field.projections_in_use(settings),
                       slope(index));
  offsets[index] = record.mean_target - dot(slope(index), record.mean.data(), n_in);
  if (!std::isfinite(offsets[index])) throw std::invalid_argument("its slope is not finite");
}

}  // namespace lwsw::lwpr
