#include "lwsw/lwsw/blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/regressor.hpp"

namespace lwsw {
namespace {

constexpr double kReach = 8;  // Squared widths.
const double kRim = std::exp(-kReach / 2);

LWSW_INLINE double squared_distance(const Blend& blend, std::size_t field, const double* x) {
  const double* centre = &blend.centres[field * blend.n_in];
  const double* metric = blend.metric.data();
  Lanes sums = {};
  std::size_t i = 0;
  for (; i + kLanes <= blend.n_in; i += kLanes) {
    const Lanes step = (load(x + i) - load(centre + i)) * load(metric + i);
    sums += step * step;
  }
  double total = sum(sums);
  for (; i < blend.n_in; ++i) {
    const double step = (x[i] - centre[i]) * metric[i];
    total += step * step;
  }
  return total;
}

LWSW_VECTORISED double blend_at(const Blend& blend, const double* x, double* y) noexcept {
  const std::size_t width = blend.n_in + 1;
  std::array<double, kMaxInputs + 1> z;
  std::fill_n(y, blend.n_out, 0.0);
  double total = 0;
  for (std::size_t field = 0, count = blend.size(); field < count; ++field) {
    const double activation = Blend::activation(squared_distance(blend, field, x));
    if (activation == 0) continue;
    total += activation;
    blend.regressors(field, x, z.data());
    for (std::size_t out = 0; out < blend.n_out; ++out) {
      y[out] +=
          activation * dot(&blend.models[(field * blend.n_out + out) * width], z.data(), width);
    }
  }
  for (std::size_t out = 0; out < blend.n_out; ++out) y[out] /= total + blend.fade;
  return total;
}

}  // namespace

void Blend::regressors(std::size_t field, const double* x, double* z) const noexcept {
  z[0] = 1;
  for (std::size_t i = 0; i < n_in; ++i) z[i + 1] = x[i] - centres[field * n_in + i];
}

double Blend::distance(std::size_t field, const double* x) const noexcept {
  return squared_distance(*this, field, x);
}

double Blend::activation(double distance) noexcept {
  return distance < kReach ? std::exp(-distance / 2) - kRim : 0;
}

double Blend::predict(const double* x, double* y) const noexcept { return blend_at(*this, x, y); }

void Blend::differentiate(const double* x, double* first, double* second) const {
  // From y * total = sum of activation * model, differentiated once and twice.
  std::vector<double> y(n_out), z(n_in + 1), pull(n_in), total_slope(n_in), slopes(n_out * n_in);
  const double total = predict(x, y.data()) + fade;
  if (second != nullptr) std::fill_n(second, n_out * n_in * n_in, 0.0);
  for (std::size_t field = 0; field < size(); ++field) {
    const double weight = activation(distance(field, x)) / total;
    if (weight == 0) continue;
    const double bell = weight + kRim / total;
    regressors(field, x, z.data());
    for (std::size_t i = 0; i < n_in; ++i) pull[i] = -z[i + 1] * metric[i] * metric[i];
    axpy(bell, pull.data(), total_slope.data(), n_in);
    for (std::size_t out = 0; out < n_out; ++out) {
      const double* model = &models[(field * n_out + out) * (n_in + 1)];
      const double gap = dot(model, z.data(), n_in + 1) - y[out];
      axpy(weight, model + 1, &slopes[out * n_in], n_in);
      axpy(bell * gap, pull.data(), &slopes[out * n_in], n_in);
      for (std::size_t i = 0; second != nullptr && i < n_in; ++i) {
        double* row = second + (out * n_in + i) * n_in;
        axpy(bell * (gap * pull[i] + model[i + 1]), pull.data(), row, n_in);
        axpy(bell * pull[i], model + 1, row, n_in);
        row[i] -= bell * gap * metric[i] * metric[i];
      }
    }
  }
  if (first != nullptr) std::copy(slopes.begin(), slopes.end(), first);
  for (std::size_t row = 0; second != nullptr && row < n_out * n_in; ++row) {
    axpy(-slopes[row], total_slope.data(), second + row * n_in, n_in);
    axpy(-total_slope[row % n_in], &slopes[row - row % n_in], second + row * n_in, n_in);
  }
}

void Blend::serialize(Archive& archive) {
  archive(fade, metric, centres, models);
  archive.require(metric.size() == n_in && centres.size() == size() * n_in &&
                      models.size() == size() * n_out * (n_in + 1),
                  "the sizes of its local models disagree");
}

}  // namespace lwsw
