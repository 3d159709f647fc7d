#include "lwsw/lwsw/regime.hpp"

#include <algorithm>
#include <array>

#include "lwsw/common/regressor.hpp"

namespace lwsw {
namespace {

using Inputs = std::array<double, kMaxInputs>;
using Outputs = std::array<double, kMaxOutputs>;

double squared_error(const Regime& regime, const double* x, const double* y) noexcept {
  Outputs answer;
  regime.predict(x, answer.data());
  double total = 0;
  for (std::size_t o = 0; o < regime.n_out(); ++o) {
    total += (answer[o] - y[o]) * (answer[o] - y[o]) / regime.trend.variance[o];
  }
  return total;
}

}  // namespace

Regime::Regime(const switching::Piece& piece)
    : trend(piece.map),
      inputs(piece.inputs),
      outputs(piece.outputs),
      projection(n_in()),
      blend(1, n_out()) {}

void Regime::project(const double* x, double* z) const noexcept {
  for (std::size_t r = 0; r < blend.n_in; ++r)
    z[r] = switching::dot(&projection[r * n_in()], x, n_in());
}

void Regime::predict(const double* x, double* y) const noexcept {
  Inputs confined, z;
  for (std::size_t i = 0; i < n_in(); ++i) confined[i] = inputs.confine(i, x[i]);
  std::fill_n(y, n_out(), 0.0);
  if (!blend.centres.empty()) {
    project(confined.data(), z.data());
    blend.predict(z.data(), y);
  }
  for (std::size_t o = 0; o < n_out(); ++o) {
    const double linear = switching::dot(&trend.slope[o * n_in()], confined.data(), n_in());
    y[o] = outputs.confine(o, y[o] + trend.offset[o] + linear);
  }
}

void Regime::differentiate(const double* x, double* first, double* second) const {
  const std::size_t rank = blend.n_in, d = n_in();
  Vector confined(d), z(rank), y(n_out()), chain = projection, slopes = trend.slope;
  for (std::size_t i = 0; i < d; ++i) {
    confined[i] = inputs.confine(i, x[i]);
    if (confined[i] == x[i]) continue;
    for (std::size_t r = 0; r < rank; ++r) chain[r * d + i] = 0;
    for (std::size_t o = 0; o < n_out(); ++o) slopes[o * d + i] = 0;
  }
  project(confined.data(), z.data());
  predict(x, y.data());
  Vector inner(n_out() * rank), bends(second != nullptr ? inner.size() * rank : 0), half(d);
  blend.differentiate(z.data(), inner.data(), second != nullptr ? bends.data() : nullptr);
  if (second != nullptr) std::fill_n(second, n_out() * d * d, 0.0);
  for (std::size_t o = 0; o < n_out(); ++o) {
    if (!outputs.leaves_free(o, y[o])) {
      std::fill_n(&slopes[o * d], d, 0.0);
      continue;
    }
    for (std::size_t r = 0; r < rank; ++r) {
      switching::add_scaled(&slopes[o * d], inner[o * rank + r], &chain[r * d], d);
      if (second == nullptr) continue;
      std::fill(half.begin(), half.end(), 0.0);
      for (std::size_t s = 0; s < rank; ++s) {
        switching::add_scaled(half.data(), bends[(o * rank + r) * rank + s], &chain[s * d], d);
      }
      for (std::size_t i = 0; i < d; ++i) {
        switching::add_scaled(second + (o * d + i) * d, chain[r * d + i], half.data(), d);
      }
    }
  }
  if (first != nullptr) std::copy(slopes.begin(), slopes.end(), first);
}

double Regime::log_odds(const Background& background, const double* x,
                        const double* y) const noexcept {
  return background.peak_log_odds(trend.variance) - 0.5 * squared_error(*this, x, y);
}

Column Regime::log_odds(const Background& background, const Samples& samples) const {
  Column odds(samples.size(), background.peak_log_odds(trend.variance));
  Vector x(n_in()), y(n_out());
  for (std::size_t k = 0; k < odds.size(); ++k) {
    samples.read_input(k, x.data());
    samples.read_output(k, y.data());
    odds[k] -= 0.5 * squared_error(*this, x.data(), y.data());
  }
  return odds;
}

bool Regime::has_shape(std::size_t n_in, std::size_t n_out) const noexcept {
  return trend.has_shape(n_in, n_out) && inputs.has_size(n_in) && outputs.has_size(n_out) &&
         projection.size() == blend.n_in * n_in;
}

void Regime::serialize(Archive& archive) {
  std::size_t rank = blend.n_in;
  archive(trend, inputs, outputs, projection, rank);
  archive.require(rank >= 1 && rank <= kMaxInputs, "a regime's projection");
  if (archive.loading()) blend = Blend(rank, n_out());
  archive(blend);
}

}  // namespace lwsw
