#include "lwsw/switching/switching_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace lwsw {
namespace {

using switching::Candidates;
using switching::Piece;
using Outputs = std::array<double, kMaxOutputs>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// 1 among a piece's samples, falling beyond them; less for a piece with too few to fix its slopes.
double coverage_of(const Piece& piece, double remoteness) noexcept {
  const auto n_in = static_cast<double>(piece.samples.x.size());
  const double usual = 2 * n_in + 4;
  const double support = std::min(piece.statistics.weight / usual, 1.0);
  return support * std::exp(-0.5 * std::max(remoteness / usual - 1, 0.0));
}

}  // namespace

SwitchingModel::SwitchingModel(std::size_t n_in, std::size_t n_out,
                               const switching::FamilyParameters& parameters)
    : Regressor(n_in, n_out), family_(n_in, n_out, parameters) {}

Candidates SwitchingModel::regimes(const double* x) const noexcept {
  if (family_.pieces().empty()) return {};
  return family_.gate().locate(x);
}

void SwitchingModel::predict(const double* x, double* y, double* deviation) const noexcept {
  const Candidates found = regimes(x);
  if (found.count == 0) {
    std::fill_n(y, n_out(), 0.0);
    if (deviation != nullptr) std::fill_n(deviation, n_out(), kInfinity);
    return;
  }
  const Piece& active = family_.pieces()[found.cell[0]];
  active.predict(x, y);
  if (deviation == nullptr) return;

  // The noise, the doubt about the fit, the unknown beyond the data, and the chance of a jump.
  const double remoteness = active.remoteness(x);
  const double leverage = (1 + remoteness) / (1 + active.statistics.weight);
  const double unknown = 1 - coverage_of(active, remoteness);
  for (std::size_t o = 0; o < n_out(); ++o) {
    const double range = unknown * family_.background().output_range[o];
    deviation[o] = active.map.variance[o] * std::min(leverage, 1e6) + range * range / 12;
  }
  Outputs other;
  for (std::size_t k = 0; k < found.count; ++k) {
    const Piece& piece = family_.pieces()[found.cell[k]];
    piece.predict(x, other.data());
    for (std::size_t o = 0; o < n_out(); ++o) {
      const double jump = other[o] - y[o];
      deviation[o] += found.probability[k] * (piece.map.variance[o] + jump * jump);
    }
  }
  for (std::size_t o = 0; o < n_out(); ++o) deviation[o] = std::sqrt(deviation[o]);
}

void SwitchingModel::predict_averaged(const double* x, double* y) const noexcept {
  const Candidates found = regimes(x);
  std::fill_n(y, n_out(), 0.0);
  Outputs answer;
  for (std::size_t k = 0; k < found.count; ++k) {
    family_.pieces()[found.cell[k]].predict(x, answer.data());
    switching::add_scaled(y, found.probability[k], answer.data(), n_out());
  }
}

double SwitchingModel::coverage(const double* x) const noexcept {
  const Candidates found = regimes(x);
  if (found.count == 0) return 0;
  const Piece& active = family_.pieces()[found.cell[0]];
  return coverage_of(active, active.remoteness(x));
}

void SwitchingModel::jacobian(const double* x, double* derivatives) const {
  const Candidates found = regimes(x);
  std::fill_n(derivatives, n_out() * n_in(), 0.0);
  if (found.count > 0) family_.pieces()[found.cell[0]].jacobian(x, derivatives);
}

void SwitchingModel::hessian(const double* /*x*/, double* derivatives) const {
  std::fill_n(derivatives, n_out() * n_in() * n_in(), 0.0);
}

std::pair<std::size_t, double> SwitchingModel::best_fit(const double* x, const double* y) const {
  if (family_.pieces().empty()) throw std::invalid_argument("the model has learnt nothing yet");
  std::pair<std::size_t, double> best{0, kInfinity};
  Outputs error;
  for (std::size_t cell = 0; cell < family_.pieces().size(); ++cell) {
    if (!family_.gate().eligible(cell, x)) continue;
    family_.pieces()[cell].predict(x, error.data());
    switching::add_scaled(error.data(), -1, y, n_out());
    const double mean = switching::dot(error.data(), error.data(), n_out()) / n_out();
    if (mean < best.second) best = {cell, mean};
  }
  return best;
}

std::vector<std::size_t> SwitchingModel::n_models() const {
  return std::vector<std::size_t>(n_out(), family_.pieces().size());
}

ParameterValues SwitchingModel::parameters() const {
  switching::FamilyParameters parameters = family_.parameters();
  return values_of(parameters.declare());
}

std::unique_ptr<Regressor> SwitchingModel::clone() const {
  return std::make_unique<SwitchingModel>(*this);
}

void SwitchingModel::learn(Rows x, Rows y, const double* weights) {
  for (std::size_t row = 0; row < x.count; ++row) {
    family_.learn(x[row], y[row], weights != nullptr ? weights[row] : 1);
  }
}

void SwitchingModel::learn_afresh(Rows x, Rows y, const double* weights) {
  family_ = switching::Family(n_in(), n_out(), family_.parameters());
  family_.learn_shuffled(x, y, weights);
}

}  // namespace lwsw
