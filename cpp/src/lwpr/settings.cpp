#include "lwsw/lwpr/settings.hpp"

#include <algorithm>
#include <stdexcept>

namespace lwsw::lwpr {
namespace {

constexpr double kDefaultMetric = 25;
/// Keeps sums of squares of divided values finite.
constexpr double kSmallestScale = 1e-80;

struct Temperament {
  std::size_t projections;
  double least_energy;
  double largest_growth;
  double least_factor;
};
constexpr Temperament kAsReference{2, 0, 20, -INFINITY};
/// Known scales allow a ridge penalty, worth a few samples, which in turn makes it safe to start
/// with more projections.
constexpr Temperament kAutomatic{4, 0.03, 0.5, 2.5};

void require(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

std::vector<double> scales_of(const std::string& name, const std::vector<double>& given,
                              const std::vector<double>& chosen, std::size_t size) {
  const std::vector<double>& values = given.empty() ? chosen : given;
  if (values.size() == size) return values;
  require(values.size() <= 1, name + " has " + std::to_string(values.size()) +
                                  " values; give one, or " + std::to_string(size));
  std::vector<double> repeated(size, values.empty() ? 1 : values[0]);
  return repeated;
}

std::vector<double> matrix_of(const std::string& name, const std::vector<double>& values,
                              std::size_t size) {
  if (values.size() == size * size) return values;
  require(values.size() == 1 || values.size() == size,
          name + " has " + std::to_string(values.size()) + " values; give one, a diagonal of " +
              std::to_string(size) + ", or a square matrix of that size");
  std::vector<double> matrix(size * size);
  for (std::size_t i = 0; i < size; ++i) matrix[i * (size + 1)] = values[i % values.size()];
  return matrix;
}

}  // namespace

Settings::Settings(std::size_t inputs, std::size_t outputs, LwprParameters parameters,
                   const Scales& chosen)
    : given(std::move(parameters)), n_in(inputs), width(padded(inputs)) {
  assign(given.declare());
  kernel.bisquare = given.kernel == "bisquare";
  learning_reach = kernel.reach(kLeastActivation);
  answering_reach = kernel.reach(given.cutoff);
  covering_reach = kernel.reach(given.w_gen);
  penalty_per_input = 4 * given.penalty / static_cast<double>(n_in);
  const Temperament& temperament = given.automatic() ? kAutomatic : kAsReference;
  first_projections = std::min(n_in, temperament.projections);
  samples_to_trust = 2 * static_cast<double>(n_in);
  first_energy = std::max(given.init_S2, temperament.least_energy);
  largest_growth = temperament.largest_growth;
  least_factor = temperament.least_factor;

  scales.inputs = scales_of("norm_in", given.norm_in, chosen.inputs, n_in);
  scales.outputs = scales_of("norm_out", given.norm_out, chosen.outputs, outputs);
  for (const double scale : scales.inputs) {
    input_factors.push_back(scale >= kSmallestScale ? 1 / scale : 0);
  }
  for (double& scale : scales.outputs) scale = scale >= kSmallestScale ? scale : 1;

  require(given.init_D.empty() || given.init_M.empty(), "give init_D or init_M, not both");
  if (given.init_M.empty()) {
    metric = matrix_of("init_D", given.init_D.empty() ? std::vector{kDefaultMetric} : given.init_D,
                       n_in);
    factor = factorise(metric, n_in);
    require(!factor.empty(), "init_D must be symmetric and positive definite");
  } else {
    factor = matrix_of("init_M", given.init_M, n_in);
    metric = metric_of(factor, n_in);
  }
  for (std::size_t row = 0; row < n_in; ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      const double upper = metric[column * n_in + row];
      const double size = std::sqrt(metric[row * (n_in + 1)] * metric[column * (n_in + 1)]);
      require(std::abs(metric[row * n_in + column] - upper) <= 1e-6 * size,
              "init_D must be symmetric");
      require(factor[row * n_in + column] == 0, "init_M must be upper triangular");
      metric[row * n_in + column] = upper;
    }
    require(factor[row * (n_in + 1)] != 0, "init_M must have no 0 on its diagonal");
  }
  step_sizes = given.init_alpha.size() == 1 ? std::vector(n_in * n_in, given.init_alpha[0])
                                            : matrix_of("init_alpha", given.init_alpha, n_in);
  dense = !given.diag_only || !is_diagonal(metric, n_in);
}

void Settings::normalise(const double* x, double* normalised) const noexcept {
  store(normalised + width - kLanes, Lanes{});
  for (std::size_t i = 0; i < n_in; ++i) normalised[i] = x[i] * input_factors[i];
}

std::vector<double> factorise(const std::vector<double>& metric, std::size_t size) {
  std::vector<double> factor(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    double* row = &factor[i * (size + 1)];
    std::copy_n(&metric[i * (size + 1)], size - i, row);
    for (std::size_t k = 0; k < i; ++k) {
      const double* earlier = &factor[k * size + i];
      if (*earlier != 0) axpy(-*earlier, earlier, row, size - i);
    }
    if (!(row[0] > 0)) return {};
    row[0] = std::sqrt(row[0]);
    for (std::size_t l = 1; l < size - i; ++l) row[l] /= row[0];
  }
  return factor;
}

std::vector<double> metric_of(const std::vector<double>& factor, std::size_t size) {
  std::vector<double> metric(size * size);
  for (std::size_t k = 0; k < size; ++k) {
    const double* row = &factor[k * size];
    for (std::size_t i = 0; i < size; ++i) {
      if (row[i] != 0) axpy(row[i], row, &metric[i * size], size);
    }
  }
  return metric;
}

bool is_diagonal(const std::vector<double>& matrix, std::size_t size) {
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column) {
      if (row != column && matrix[row * size + column] != 0) return false;
    }
  }
  return true;
}

}  // namespace lwsw::lwpr
