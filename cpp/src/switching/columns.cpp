#include "lwsw/switching/columns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lwsw/common/kernels.hpp"

namespace lwsw::switching {

LWSW_VECTORISED double sum(const Column& values) noexcept {
  const double* data = values.data();
  const std::size_t count = values.size();
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) total += data[i];
  return total;
}

LWSW_VECTORISED double dot(const double* a, const double* b, std::size_t count) noexcept {
  return lwsw::dot(a, b, count);
}

double dot(const Column& a, const Column& b) noexcept { return dot(a.data(), b.data(), a.size()); }

LWSW_VECTORISED void add_scaled(double* to, double factor, const double* from,
                                std::size_t count) noexcept {
  axpy(factor, from, to, count);
}

Column product(const Column& a, const Column& b) {
  Column result = a;
  for (std::size_t i = 0; i < a.size(); ++i) result[i] *= b[i];
  return result;
}

Column affine(const std::vector<Column>& x, const double* slope, double offset) {
  Column result(x.front().size(), offset);
  for (std::size_t i = 0; i < x.size(); ++i) {
    add_scaled(result.data(), slope[i], x[i].data(), result.size());
  }
  return result;
}

LWSW_VECTORISED void add_squares(Column& totals, double factor, const Column& values,
                                 double centre) noexcept {
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i] += factor * (values[i] - centre) * (values[i] - centre);
  }
}

LWSW_VECTORISED void exponentiate(Column& values) noexcept {
  exp_in_place(values.data(), values.size());
}

LWSW_VECTORISED Column logistic(Column values) {
  for (double& value : values) value = 1 / (1 + vector_exp(-value));
  return values;
}

double sum_of_logs(const Column& values) noexcept {
  constexpr std::size_t kRun = 16;
  double total = 0;
  for (std::size_t start = 0; start < values.size(); start += kRun) {
    double run = 1;
    for (std::size_t i = start; i < std::min(start + kRun, values.size()); ++i) run *= values[i];
    total += std::log(run);
  }
  return total;
}

Cholesky::Cholesky(Vector matrix, std::size_t size) : factor_(std::move(matrix)), size_(size) {
  for (std::size_t i = 0; i < size_; ++i) {
    double* row = &factor_[i * size_];
    for (std::size_t j = 0; j < i; ++j) {
      row[j] = (row[j] - dot(row, &factor_[j * size_], j)) / factor_[j * size_ + j];
    }
    row[i] = std::sqrt(std::max({row[i] - dot(row, row, i), 1e-12 * row[i], 1e-200}));
  }
}

void Cholesky::whiten(double* v) const noexcept {
  for (std::size_t i = 0; i < size_; ++i) {
    v[i] = (v[i] - dot(&factor_[i * size_], v, i)) / factor_[i * size_ + i];
  }
}

void Cholesky::unwhiten(double* v) const noexcept {
  for (std::size_t i = size_; i-- > 0;) {
    v[i] /= factor_[i * size_ + i];
    add_scaled(v, -v[i], &factor_[i * size_], i);
  }
}

}  // namespace lwsw::switching
