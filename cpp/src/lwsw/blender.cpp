#include "lwsw/lwsw/blender.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/regressor.hpp"

namespace lwsw {
namespace {

/// The share of a field's knowledge that a sample of weight 1 makes it forget.
constexpr double kForgetting = 1e-4;
/// A sample that activates no field this much gets a field of its own.
constexpr double kNewFieldBelow = 0.3;
constexpr double kLeastActivation = 0.05;

/// Keeps the models that prediction needs to about 400 kB.
std::size_t most_fields(std::size_t n_in, std::size_t n_out) {
  return std::clamp<std::size_t>(45000 / ((n_in + 1) * (n_out + 1)), 16, 1000);
}

/// One step of recursive least squares for `n_out` models of `width` coefficients.
LWSW_VECTORISED void least_squares_step(double* covariance, double* models, const double* z,
                                        const double* y, std::size_t width, std::size_t n_out,
                                        double weight, double kept) {
  std::array<double, kMaxInputs + 1> gain;
  for (std::size_t i = 0; i < width; ++i) gain[i] = dot(covariance + i * width, z, width);
  const double share = weight / (1 + weight * std::max(0.0, dot(gain.data(), z, width)));
  for (std::size_t out = 0; out < n_out; ++out) {
    double* model = models + out * width;
    axpy(share * (y[out] - dot(model, z, width)), gain.data(), model, width);
  }
  for (std::size_t i = 0; i < width; ++i) {
    double* row = covariance + i * width;
#pragma omp simd
    for (std::size_t j = 0; j < width; ++j) row[j] = kept * (row[j] - share * (gain[i] * gain[j]));
  }
}

}  // namespace

Blender::Blender(std::size_t n_out, const std::vector<double>& widths, double shrinkage)
    : shrinkage_(shrinkage), blend_(widths.size(), n_out) {
  for (std::size_t i = 0; i < widths.size(); ++i) blend_.metric[i] = 1 / widths[i];
  blend_.fade = 0.01 * shrinkage;
}

void Blender::learn(const double* x, const double* y, double weight) {
  if (!(weight > 0)) return;
  ++count_;
  double strongest = 0;
  for (std::size_t field = 0, fields = blend_.size(); field < fields; ++field) {
    const double activation = Blend::activation(blend_.distance(field, x));
    strongest = std::max(strongest, activation);
    if (activation > kLeastActivation) update_field(field, x, y, weight * activation);
  }
  if (strongest < kNewFieldBelow) update_field(add_field(x), x, y, weight);
}

std::size_t Blender::add_field(const double* x) {
  const std::size_t width = blend_.n_in + 1;
  std::size_t field = blend_.size();
  if (field < most_fields(blend_.n_in, blend_.n_out)) {
    blend_.centres.resize((field + 1) * blend_.n_in);
    blend_.models.resize((field + 1) * blend_.n_out * width);
    covariances_.resize((field + 1) * width * width);
    last_used_.push_back(0);
  } else {
    field = std::min_element(last_used_.begin(), last_used_.end()) - last_used_.begin();
  }
  std::copy_n(x, blend_.n_in, &blend_.centres[field * blend_.n_in]);
  std::fill_n(&blend_.models[field * blend_.n_out * width], blend_.n_out * width, 0.0);
  double* covariance = &covariances_[field * width * width];
  std::fill_n(covariance, width * width, 0.0);
  for (std::size_t i = 0; i < width; ++i) covariance[i * width + i] = prior_variance(i);
  return field;
}

double Blender::prior_variance(std::size_t regressor) const noexcept {
  const double scale = regressor == 0 ? 1 : blend_.metric[regressor - 1];
  return scale * scale / shrinkage_;
}

void Blender::update_field(std::size_t field, const double* x, const double* y, double weight) {
  const std::size_t width = blend_.n_in + 1;
  std::array<double, kMaxInputs + 1> z;
  blend_.regressors(field, x, z.data());
  // Forgetting moves the covariance towards the prior, so that it stays bounded.
  const double lost = std::min(1.0, kForgetting * shrinkage_ * weight);
  double* covariance = &covariances_[field * width * width];
  least_squares_step(covariance, &blend_.models[field * blend_.n_out * width], z.data(), y, width,
                     blend_.n_out, weight, 1 - lost);
  for (std::size_t i = 0; i < width; ++i) covariance[i * width + i] += lost * prior_variance(i);
  last_used_[field] = count_;
}

void Blender::serialize(Archive& archive) {
  archive(shrinkage_, blend_, covariances_, last_used_, count_);
  archive.require(covariances_.size() == blend_.size() * (blend_.n_in + 1) * (blend_.n_in + 1) &&
                      last_used_.size() == blend_.size(),
                  "the sizes of its local models disagree");
}

}  // namespace lwsw
