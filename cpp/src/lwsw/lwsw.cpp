#include "lwsw/lwsw/lwsw.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lwsw {
namespace {

using switching::Candidates;
using Outputs = std::array<double, kMaxOutputs>;

/// Regimes are rebuilt when the samples have grown by half, and at least this often.
constexpr double kLongestWait = 30'000;
/// The samples over which the quick fields and the deviation are judged.
constexpr double kHindsight = 1000;
/// Larger errors, in deviations, are taken for outliers or a misplaced border.
constexpr double kLargestError = 4;

switching::FamilyParameters family_parameters(const LwswParameters& parameters) {
  switching::FamilyParameters family;
  family.seed = parameters.seed;
  family.max_models = 400;
  return family;
}

}  // namespace

Parameters LwswParameters::declare() {
  return {{"seed", &seed, "Seed of the random choices", 0, 9e18}};
}

LWSW::LWSW(std::size_t n_in, std::size_t n_out, LwswParameters parameters)
    : Regressor(n_in, n_out),
      parameters_(parameters),
      pieces_(n_in, n_out, family_parameters(parameters)),
      partition_{switching::Gate(n_in), {}, {}} {}

void LWSW::learn(Rows x, Rows y, const double* weights) {
  for (std::size_t row = 0; row < x.count; ++row) {
    const double weight = weights != nullptr ? weights[row] : 1;
    if (weight == 0) continue;
    follow(x[row], y[row]);
    pieces_.update({x[row], 1, n_in()}, {y[row], 1, n_out()}, &weight);
    ++count_;
    if (++urgency_ >= patience_) rebuild();
  }
}

void LWSW::learn_afresh(Rows x, Rows y, const double* weights) {
  *this = LWSW(n_in(), n_out(), parameters_);
  pieces_.fit(x, y, weights);
  count_ = x.count;
  rebuild();
}

void LWSW::follow(const double* x, const double* y) {
  const Candidates found = partition_.locate(x);
  if (found.count == 0) return;
  const Regime& regime = partition_.regimes[found.cell[0]];
  Blender& quick = quick_[found.cell[0]];
  Outputs errors, corrections;
  regime.predict(x, errors.data());
  quick.blend().predict(x, corrections.data());
  const double share = quick_share(), limit = kLargestError * std::sqrt(inflation_);
  double agreement = 0, energy = 0, squares = 0, raw_squares = 0;
  for (std::size_t o = 0; o < n_out(); ++o) {
    const double noise = std::sqrt(regime.trend.variance[o]);
    const double correction = corrections[o] / noise;
    const double error =
        std::clamp((y[o] - errors[o]) / noise, correction - limit, correction + limit);
    errors[o] = error * noise;
    agreement += correction * error / n_out();
    energy += correction * correction / n_out();
    squares += std::pow(error - share * correction, 2) / n_out();
    raw_squares += error * error / n_out();
  }
  if (!all_usable(errors.data(), n_out())) return;
  quick.learn(x, errors.data(), 1);
  agreement_ += agreement - agreement_ / kHindsight;
  quick_energy_ += energy - quick_energy_ / kHindsight;
  inflation_ = std::clamp(
      inflation_ + (squares - inflation_) / std::min<double>(count_ + 1, kHindsight), 1.0, 1e12);
  if (raw_squares > 9) urgency_ += 1;
}

double LWSW::quick_share() const noexcept {
  // Agreement within three standard errors of none is put down to chance.
  const double proven = agreement_ - 3 * std::sqrt(0.5 * quick_energy_ * inflation_);
  return proven > 0 ? std::min(proven / quick_energy_, 1.0) : 0;
}

Blender LWSW::new_blender() const {
  Vector widths = pieces_.family().background().input_scale;
  for (double& width : widths) width *= 0.2 * std::sqrt(static_cast<double>(n_in()));
  return {n_out(), widths, 1};
}

void LWSW::rebuild() {
  partition_ = find_regimes(pieces_.family());
  quick_.assign(partition_.regimes.size(), new_blender());
  urgency_ = 0;
  patience_ = std::min(0.5 * static_cast<double>(count_), kLongestWait);
  if (quick_share() == 0) return;
  // What the quick fields knew beyond the regimes must not be lost.
  const auto stride = static_cast<std::size_t>(std::sqrt(pieces_.family().background().redundancy));
  Vector x(n_in()), y(n_out()), fitted(n_out());
  for (const switching::Piece& piece : pieces_.family().pieces()) {
    for (std::size_t row = 0; row < piece.samples.size(); row += stride) {
      piece.samples.read_input(row, x.data());
      piece.samples.read_output(row, y.data());
      const std::size_t active = partition_.locate(x.data()).cell[0];
      const Regime& regime = partition_.regimes[active];
      regime.predict(x.data(), fitted.data());
      for (std::size_t o = 0; o < n_out(); ++o) {
        const double limit = kLargestError * std::sqrt(regime.trend.variance[o]);
        y[o] = std::min(std::max(y[o] - fitted[o], -limit), limit);
      }
      quick_[active].learn(x.data(), y.data(), stride);
    }
  }
}

void LWSW::answer(std::size_t regime, const double* x, double* y) const noexcept {
  partition_.regimes[regime].predict(x, y);
  const double share = quick_share();
  if (share == 0) return;
  Outputs corrections;
  quick_[regime].blend().predict(x, corrections.data());
  switching::add_scaled(y, share, corrections.data(), n_out());
}

void LWSW::predict(const double* x, double* y, double* deviation) const noexcept {
  const Candidates found = partition_.locate(x);
  if (found.count == 0) {
    std::fill_n(y, n_out(), 0.0);
    if (deviation != nullptr) std::fill_n(deviation, n_out(), INFINITY);
    return;
  }
  answer(found.cell[0], x, y);
  if (deviation == nullptr) return;
  // The unknown beyond the data, the noise, and the chance of a jump.
  const double unknown = 1 - coverage(x);
  for (std::size_t o = 0; o < n_out(); ++o) {
    deviation[o] = std::pow(unknown * pieces_.family().background().output_range[o], 2) / 12;
  }
  Outputs other;
  for (std::size_t k = 0; k < found.count; ++k) {
    if (k > 0) answer(found.cell[k], x, other.data());
    const Vector& noise = partition_.regimes[found.cell[k]].trend.variance;
    for (std::size_t o = 0; o < n_out(); ++o) {
      const double jump = k > 0 ? other[o] - y[o] : 0;
      deviation[o] += found.probability[k] * (inflation_ * noise[o] + jump * jump);
    }
  }
  for (std::size_t o = 0; o < n_out(); ++o) deviation[o] = std::sqrt(deviation[o]);
}

void LWSW::differentiate(const double* x, double* first, double* second) const {
  double* result = first != nullptr ? first : second;
  Vector quick(n_out() * n_in() * (first != nullptr ? 1 : n_in()));
  std::fill_n(result, quick.size(), 0.0);
  const Candidates found = partition_.locate(x);
  if (found.count == 0) return;
  partition_.regimes[found.cell[0]].differentiate(x, first, second);
  if (quick_share() == 0) return;
  quick_[found.cell[0]].blend().differentiate(x, first != nullptr ? quick.data() : nullptr,
                                              first != nullptr ? nullptr : quick.data());
  switching::add_scaled(result, quick_share(), quick.data(), quick.size());
}

void LWSW::jacobian(const double* x, double* derivatives) const {
  differentiate(x, derivatives, nullptr);
}

void LWSW::hessian(const double* x, double* derivatives) const {
  differentiate(x, nullptr, derivatives);
}

std::vector<std::size_t> LWSW::n_models() const {
  std::size_t models = 0;
  for (std::size_t regime = 0; regime < quick_.size(); ++regime) {
    models += std::max<std::size_t>(partition_.regimes[regime].blend.size(), 1);
    models += quick_share() > 0 ? quick_[regime].blend().size() : 0;
  }
  return std::vector<std::size_t>(n_out(), models);
}

ParameterValues LWSW::parameters() const {
  return values_of(LwswParameters(parameters_).declare());
}

void LWSW::serialize(Archive& archive) {
  lwsw::serialize(archive, parameters_.declare());
  archive(pieces_, agreement_, quick_energy_, inflation_, count_, urgency_, patience_);
  partition_.serialize(archive, n_in(), n_out());
  if (archive.loading()) quick_.assign(partition_.regimes.size(), new_blender());
  for (Blender& quick : quick_) archive(quick);
}

}  // namespace lwsw
