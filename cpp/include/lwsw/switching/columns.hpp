#pragma once

#include "lwsw/switching/samples.hpp"

/// Vectorised arithmetic on columns, and the small matrices that it yields.
namespace lwsw::switching {

double sum(const Column& values) noexcept;
double dot(const double* a, const double* b, std::size_t count) noexcept;
double dot(const Column& a, const Column& b) noexcept;
/// to += factor * from
void add_scaled(double* to, double factor, const double* from, std::size_t count) noexcept;
Column product(const Column& a, const Column& b);

/// offset + slope . x for each sample.
Column affine(const std::vector<Column>& x, const double* slope, double offset);
/// Adds factor * (value - centre)^2 to each total.
void add_squares(Column& totals, double factor, const Column& values, double centre) noexcept;

void exponentiate(Column& values) noexcept;
/// 1 / (1 + exp(-value)) of each.
Column logistic(Column values);
/// The sum of the logarithms of values between 1e-18 and 1e18.
double sum_of_logs(const Column& values) noexcept;

/// The lower factor L of a symmetric positive definite matrix L L'.
class Cholesky {
 public:
  Cholesky() = default;
  /// Reads the lower triangle. A direction without variance gets a tiny one.
  Cholesky(Vector matrix, std::size_t size);
  /// v <- inverse(L) v
  void whiten(double* v) const noexcept;
  /// v <- inverse(L') v
  void unwhiten(double* v) const noexcept;

  bool has_size(std::size_t size) const noexcept {
    return size_ == size && factor_.size() == size * size;
  }
  void serialize(Archive& archive) { archive(factor_, size_); }

 private:
  Vector factor_;
  std::size_t size_ = 0;
};

}  // namespace lwsw::switching
