#include "lwsw/lwsw/lwsw.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lwsw/common/kernels.hpp"

namespace lwsw {
namespace {

/// The share of a field's knowledge that a sample of weight 1 makes it forget.
constexpr double kForgetting = 1e-4;
/// A sample that activates no field this much gets a field of its own.
constexpr double kNewFieldBelow = 0.3;
constexpr double kLeastActivation = 0.05;
/// Widths found from the data are revised until this many samples.
constexpr std::uint64_t kScalingSamples = 1000;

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

Parameters LwswParameters::declare() {
  return {
      {"width", &width,
       "The width of a field: one value, or one per input. Empty: found from the data.", 1e-30,
       1e30, "input"},
      {"shrinkage", &shrinkage, "How hard local models are pulled towards zero.", 1e-6, 1e6,
       "samples"},
  };
}

LWSW::LWSW(std::size_t n_in, std::size_t n_out, LwswParameters parameters)
    : Regressor(n_in, n_out),
      parameters_(std::move(parameters)),
      blend_(n_in, n_out),
      input_mean_(n_in),
      input_variance_(n_in),
      error_variance_(n_out) {
  assign(parameters_.declare());
  const std::vector<double>& width = parameters_.width;
  if (width.size() > 1 && width.size() != n_in) {
    throw std::invalid_argument("width must have one value, or one for each input");
  }
  for (std::size_t i = 0; i < n_in && !width.empty(); ++i) {
    blend_.metric[i] = 1 / width[width.size() == 1 ? 0 : i];
  }
  blend_.fade = 0.01 * parameters_.shrinkage;
}

void LWSW::learn(Rows x, Rows y, const double* weights) {
  for (std::size_t row = 0; row < x.count; ++row) {
    const double weight = weights != nullptr ? weights[row] : 1;
    if (weight > 0) learn_one(x[row], y[row], weight);
  }
}

void LWSW::learn_afresh(Rows x, Rows y, const double* weights) {
  *this = LWSW(n_in(), n_out(), parameters_);
  for (std::size_t row = 0; row < x.count; ++row, ++count_) track_inputs(x[row]);
  count_ = std::max(count_, kScalingSamples);
  learn(x, y, weights);
}

void LWSW::track_inputs(const double* x) {
  if (!parameters_.width.empty()) return;
  const double share = 1.0 / static_cast<double>(count_ + 1);
  const double widths_per_deviation = 16.0 / static_cast<double>(n_in());
  for (std::size_t i = 0; i < n_in(); ++i) {
    const double step = x[i] - input_mean_[i];
    input_mean_[i] += share * step;
    input_variance_[i] = (1 - share) * (input_variance_[i] + share * step * step);
    const double deviation = std::sqrt(input_variance_[i]);
    blend_.metric[i] = deviation > 1e-30 ? widths_per_deviation / deviation : 0;
  }
}

void LWSW::learn_one(const double* x, const double* y, double weight) {
  if (count_ < kScalingSamples) track_inputs(x);
  ++count_;
  double strongest = 0;
  for (std::size_t field = 0, fields = blend_.size(); field < fields; ++field) {
    const double activation = Blend::activation(blend_.distance(field, x));
    strongest = std::max(strongest, activation);
    if (activation > kLeastActivation) update_field(field, x, y, weight * activation);
  }
  if (strongest < kNewFieldBelow) update_field(add_field(x), x, y, weight);
  std::array<double, kMaxOutputs> fitted;
  blend_.predict(x, fitted.data());
  const double share = 1.0 / static_cast<double>(std::min(count_, kScalingSamples));
  for (std::size_t out = 0; out < n_out(); ++out) {
    const double error = y[out] - fitted[out];
    error_variance_[out] += share * (error * error - error_variance_[out]);
  }
}

std::size_t LWSW::add_field(const double* x) {
  const std::size_t width = n_in() + 1;
  std::size_t field = blend_.size();
  if (field < most_fields(n_in(), n_out())) {
    blend_.centres.resize((field + 1) * n_in());
    blend_.models.resize((field + 1) * n_out() * width);
    covariances_.resize((field + 1) * width * width);
    last_used_.push_back(0);
  } else {
    field = std::min_element(last_used_.begin(), last_used_.end()) - last_used_.begin();
  }
  std::copy_n(x, n_in(), &blend_.centres[field * n_in()]);
  std::fill_n(&blend_.models[field * n_out() * width], n_out() * width, 0.0);
  double* covariance = &covariances_[field * width * width];
  std::fill_n(covariance, width * width, 0.0);
  for (std::size_t i = 0; i < width; ++i) covariance[i * width + i] = prior_variance(i);
  return field;
}

double LWSW::prior_variance(std::size_t regressor) const noexcept {
  const double scale = regressor == 0 ? 1 : blend_.metric[regressor - 1];
  return scale * scale / parameters_.shrinkage;
}

void LWSW::update_field(std::size_t field, const double* x, const double* y, double weight) {
  const std::size_t width = n_in() + 1;
  std::array<double, kMaxInputs + 1> z;
  blend_.regressors(field, x, z.data());
  // Forgetting moves the covariance towards the prior, so that it stays bounded.
  const double lost = std::min(1.0, kForgetting * parameters_.shrinkage * weight);
  double* covariance = &covariances_[field * width * width];
  least_squares_step(covariance, &blend_.models[field * n_out() * width], z.data(), y, width,
                     n_out(), weight, 1 - lost);
  for (std::size_t i = 0; i < width; ++i) covariance[i * width + i] += lost * prior_variance(i);
  last_used_[field] = count_;
}

void LWSW::predict(const double* x, double* y, double* deviation) const noexcept {
  const double activation = blend_.predict(x, y);
  for (std::size_t out = 0; deviation != nullptr && out < n_out(); ++out) {
    deviation[out] =
        activation > 0 ? std::sqrt(error_variance_[out] * (1 + 0.1 / activation)) : INFINITY;
  }
}

double LWSW::coverage(const double* x) const noexcept {
  std::array<double, kMaxOutputs> y;
  return std::min(1.0, 2 * blend_.predict(x, y.data()));
}

void LWSW::jacobian(const double* x, double* derivatives) const {
  blend_.differentiate(x, derivatives, nullptr);
}

void LWSW::hessian(const double* x, double* derivatives) const {
  blend_.differentiate(x, nullptr, derivatives);
}

std::vector<std::size_t> LWSW::n_models() const {
  std::vector<std::size_t> counts(n_out(), blend_.size());
  return counts;
}

ParameterValues LWSW::parameters() const {
  return values_of(LwswParameters(parameters_).declare());
}

void LWSW::serialize(Archive& archive) {
  lwsw::serialize(archive, parameters_.declare());
  archive(blend_, covariances_, last_used_, count_, input_mean_, input_variance_, error_variance_);
  archive.require(covariances_.size() == blend_.size() * (n_in() + 1) * (n_in() + 1) &&
                      last_used_.size() == blend_.size() && input_mean_.size() == n_in() &&
                      input_variance_.size() == n_in() && error_variance_.size() == n_out(),
                  "the sizes of its local models disagree");
}

}  // namespace lwsw
