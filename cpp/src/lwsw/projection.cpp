#include "lwsw/lwsw/projection.hpp"

#include <algorithm>
#include <cmath>

namespace lwsw {
namespace {

using switching::add_scaled;

/// Rows whose products with each other add up to nearly all of a symmetric matrix: Cholesky's
/// method with pivoting, stopped early.
Vector leading_factors(Vector matrix, std::size_t size) {
  // A few weak directions are kept, so that the local slopes can make up for a skewed strong one.
  constexpr std::size_t kFewest = 5;
  Vector rows;
  double first = 0;
  for (std::size_t rank = 0; rank < size; ++rank) {
    std::size_t pivot = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (matrix[i * size + i] > matrix[pivot * size + pivot]) pivot = i;
    }
    const double strength = matrix[pivot * size + pivot];
    first = std::max(first, strength);
    if (!(strength > (rank < kFewest ? 1e-9 : 0.02) * first)) break;
    Vector row(&matrix[pivot * size], &matrix[pivot * size] + size);
    for (double& value : row) value /= std::sqrt(strength);
    for (std::size_t i = 0; i < size; ++i) add_scaled(&matrix[i * size], -row[i], row.data(), size);
    rows.insert(rows.end(), row.begin(), row.end());
  }
  rows.resize(std::max(rows.size(), size));
  return rows;
}

/// The projection whose squared distances are this quadratic form of the scaled inputs.
Vector stretched(const Background& background, Vector matrix) {
  const std::size_t n_in = background.input_scale.size();
  double trace = 0;
  for (std::size_t i = 0; i < n_in; ++i) trace += matrix[i * n_in + i];
  for (double& value : matrix) value /= trace + 1e-300;
  for (std::size_t i = 0; i < n_in; ++i) matrix[i * n_in + i] += 1e-3 / n_in;
  Vector projection = leading_factors(std::move(matrix), n_in);
  for (std::size_t k = 0; k < projection.size(); ++k)
    projection[k] /= background.input_scale[k % n_in];
  return projection;
}

}  // namespace

Vector even_projection(const Background& background) {
  const std::size_t n_in = background.input_scale.size();
  Vector projection(n_in * n_in);
  for (std::size_t i = 0; i < n_in; ++i) projection[i * n_in + i] = 1 / background.input_scale[i];
  return projection;
}

Vector bent_projection(const Background& background, const Samples& samples, const Regime& regime) {
  const std::size_t n_in = background.input_scale.size();
  const Vector& scale = background.input_scale;
  std::vector<switching::LinearStatistics> slopes(samples.y.size(), {n_in, 0});
  Vector x(n_in), gradient(samples.y.size() * n_in), matrix(n_in * n_in);
  for (std::size_t row : switching::spaced_rows(samples.size(), 200)) {
    samples.read_input(row, x.data());
    regime.differentiate(x.data(), gradient.data(), nullptr);
    for (std::size_t k = 0; k < gradient.size(); ++k) gradient[k] *= scale[k % n_in];
    for (std::size_t o = 0; o < samples.y.size(); ++o)
      slopes[o].add(&gradient[o * n_in], nullptr, 1);
  }
  for (std::size_t o = 0; o < samples.y.size(); ++o) {
    add_scaled(matrix.data(), 1 / regime.trend.variance[o], slopes[o].xx.data(), matrix.size());
  }
  return stretched(background, std::move(matrix));
}

Vector hessian_projection(const Background& background, const Samples& samples,
                          const switching::LinearMap& trend) {
  const std::size_t n_in = background.input_scale.size();
  std::vector<Column> centred = samples.x;
  for (std::size_t i = 0; i < n_in; ++i) {
    const double mean = switching::sum(centred[i]) / samples.size();
    for (double& value : centred[i]) value = (value - mean) / background.input_scale[i];
  }
  Vector hessian(n_in * n_in), matrix(hessian.size());
  for (std::size_t o = 0; o < samples.y.size(); ++o) {
    Column errors = switching::affine(samples.x, &trend.slope[o * n_in], trend.offset[o]);
    add_scaled(errors.data(), -1, samples.y[o].data(), errors.size());
    for (std::size_t i = 0; i < n_in; ++i) {
      const Column weighted = switching::product(centred[i], errors);
      for (std::size_t j = 0; j <= i; ++j) {
        hessian[i * n_in + j] = hessian[j * n_in + i] = switching::dot(weighted, centred[j]);
      }
    }
    for (std::size_t k = 0; k < matrix.size(); ++k) {
      matrix[k] += switching::dot(&hessian[k / n_in * n_in], &hessian[k % n_in * n_in], n_in) /
                   trend.variance[o];
    }
  }
  return stretched(background, std::move(matrix));
}

}  // namespace lwsw
