// The way of one sample through the family, and the schedule of reviews.
#include "lwsw/switching/family.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/switching/hypothesis.hpp"

namespace lwsw::switching {
namespace {

/// Numbers held by all the sample buffers once trimmed.
constexpr std::size_t kMemory = 2'000'000;
constexpr std::size_t kLargestBuffer = 4096;
constexpr int kSettlingRounds = 20;
/// The calm reviews in a row after which a piece without new samples is left alone.
constexpr std::size_t kSettled = 8;
/// The samples that it takes to tell a glitch.
constexpr double kUnguarded = 8;

}  // namespace

Parameters FamilyParameters::declare() {
  return {
      {"noise", &noise, "Least standard deviation of a piece's noise; 0 estimates it freely", 0,
       kLargestValue},
      {"outlier_share", &outlier_share, "Share of targets that are pure noise; 0 estimates it", 0,
       0.9},
      {"outlier_range", &outlier_range,
       "Width of the uniform distribution of outliers; 0 takes the range of the targets", 0,
       kLargestValue},
      {"max_models", &max_models, "Most pieces; memory may set a lower limit", 1, 100000},
      {"seed", &seed, "Seed of the random choices", 0, 9e18},
  };
}

Family::Family(std::size_t n_in, std::size_t n_out, const FamilyParameters& parameters)
    : n_in_(n_in),
      n_out_(n_out),
      parameters_(parameters),
      random_(parameters.seed),
      inputs_(n_in),
      outputs_(n_out),
      overall_(n_in, n_out),
      redundancy_(n_out),
      background_{Vector(n_in), Vector(n_out), Vector(n_out), Vector(n_in * n_out)},
      gate_(n_in) {
  update_background();
}

std::size_t Family::most_pieces() const noexcept {
  const std::size_t affordable = kMemory / (4 * least_support(n_in_) * (n_in_ + n_out_ + 1));
  return std::min<std::size_t>(parameters_.max_models, std::max<std::size_t>(affordable, 4));
}

std::size_t Family::capacity() const noexcept {
  const std::size_t share = kMemory / (pieces_.size() * (n_in_ + n_out_ + 1));
  return std::max(std::min(share, kLargestBuffer), 4 * least_support(n_in_));
}

void Family::update_background() {
  for (std::size_t i = 0; i < n_in_; ++i) background_.input_scale[i] = inputs_.deviation(i);
  for (std::size_t o = 0; o < n_out_; ++o) {
    const double least = std::max(parameters_.noise, 1e-5 * outputs_.deviation(o));
    background_.least_variance[o] = least * least;
    const double range =
        parameters_.outlier_range > 0 ? parameters_.outlier_range : outputs_.width(o);
    background_.output_range[o] = std::max(range, 4 * least);
  }
  background_.outlier_share = parameters_.outlier_share > 0
                                  ? std::max(parameters_.outlier_share, 1e-12)
                                  : std::clamp(unexplained_share_, 0.01, 0.25);
  background_.redundancy = redundancy_.value();
  if (background_.redundancy > 1) {
    LinearStatistics all = overall_;
    all.thin(background_.redundancy, background_.input_scale);
    background_.overall_slope =
        all.regress(background_.input_scale, background_.least_variance).slope;
  }
  gate_.set_scale(background_.input_scale);
}

std::size_t Family::assign(const double* x, const double* y, double weight) {
  // The E-step (equations 2 and 3), with the gate as prior, or failing that the locality prior.
  const Candidates found = gate_.locate(x);
  const std::size_t host = found.cell[0];
  double best_odds = 0, best_draw = -kLargestValue;
  std::size_t best = host;
  const auto consider = [&](std::size_t cell, double prior) {
    const double odds = background_.log_odds(pieces_[cell].map, x, y) + std::log(prior);
    const double draw = odds + gumbel(random_);
    if (odds > 0 && draw > best_draw) best_draw = draw, best_odds = odds, best = cell;
  };
  for (std::size_t k = 0; k < found.count; ++k) consider(found.cell[k], found.probability[k]);
  if (best_odds == 0) {
    for (const Gate::Border& edge : gate_.borders(host)) {
      if (gate_.eligible(edge.neighbour, x)) consider(edge.neighbour, kLeak);
    }
  }
  // What nothing explains brings the next review nearer.
  pieces_[best].arrivals += best_odds > 0 ? 1 : 4;
  if (best_odds > 0) pieces_[best].absorb(x, y, weight / (1 + std::exp(-best_odds)));
  for (std::size_t k = 0; k < found.count; ++k) {
    if (best_odds == 0 || found.cell[k] != best) {
      pieces_[found.cell[k]].refute(background_, x, found.probability[k]);
    }
  }
  return best;
}

bool Family::admit(const double* x, const double* y) noexcept {
  // One value far beyond all others is a glitch; when they keep coming, the signal has grown.
  if (inputs_.count() >= kUnguarded &&
      std::max(inputs_.excess(x), outputs_.excess(y)) > tolerance_) {
    tolerance_ *= 10;
    return false;
  }
  tolerance_ = std::max(0.99 * tolerance_, kTolerance);
  inputs_.add(x);
  outputs_.add(y);
  return true;
}

void Family::drop_early_glitch() {
  const Samples early = pieces_[0].samples;
  std::vector<Vector> x(early.size(), Vector(n_in_)), y(early.size(), Vector(n_out_));
  for (std::size_t k = 0; k < early.size(); ++k) {
    early.read_input(k, x[k].data());
    early.read_output(k, y[k].data());
  }
  for (std::size_t suspect = 0; suspect < early.size(); ++suspect) {
    const Indices others = rows_where(early.size(), [&](std::size_t k) { return k != suspect; });
    Extent inputs(n_in_), outputs(n_out_);
    for (std::size_t k : others) inputs.add(x[k].data()), outputs.add(y[k].data());
    if (std::max(inputs.excess(x[suspect].data()), outputs.excess(y[suspect].data())) >
        kTolerance) {
      const double unit = mean_weight_;
      *this = Family(n_in_, n_out_, parameters_);
      for (std::size_t k : others) learn(x[k].data(), y[k].data(), unit * early.weight[k]);
      return;
    }
  }
}

bool Family::due(const Piece& piece) const noexcept {
  // A piece that has just changed is reviewed once an eighth of it is new; a calm one, a half.
  const std::size_t wait =
      (piece.samples.size() << std::min<std::size_t>(piece.calm_reviews, 2)) / 8;
  const auto fewest = std::min(inputs_.count() / 2, 2.0 * least_support(n_in_));
  return piece.arrivals >= wait && piece.arrivals >= fewest;
}

void Family::learn(const double* x, const double* y, double weight) {
  if (!(weight > 0) || !admit(x, y)) return;
  // Weights are relative: evidence is counted in samples.
  mean_weight_ += (weight - mean_weight_) / inputs_.count();
  weight /= mean_weight_;

  if (pieces_.empty()) {
    update_background();
    Samples first(n_in_, n_out_);
    first.append(x, y, weight);
    LinearMap start = background_.regress({first, first.weight});
    pieces_.emplace_back(background_, std::move(start), std::move(first));
    gate_.add_cell(pieces_[0].statistics.mean_x);
    return;
  }
  const std::size_t cell = assign(x, y, weight);
  overall_.add(x, y, weight);
  redundancy_.observe(pieces_[cell].map, x, y);
  Piece& piece = pieces_[cell];
  piece.samples.append(x, y, weight);
  if (inputs_.count() == kUnguarded) return drop_early_glitch();
  if (due(piece)) return review(cell);
  for (const Gate::Border& edge : gate_.borders(cell)) {
    if (due(pieces_[edge.neighbour])) return review(edge.neighbour);
  }
  if (piece.samples.size() % (n_in_ + 8) == 0) piece.map = background_.regress(piece.statistics);
  // Pieces that the stream has left behind still get their turn to settle.
  if (std::fmod(inputs_.count(), 16.0 * least_support(n_in_)) == 0) {
    const std::size_t other = random_.below(pieces_.size());
    if (pieces_[other].calm_reviews < kSettled) review(other);
  }
}

void Family::learn_shuffled(Rows x, Rows y, const double* weights) {
  for (std::size_t row : random_.permutation(x.count)) {
    learn(x[row], y[row], weights != nullptr ? weights[row] : 1);
  }

  for (Piece& piece : pieces_) piece.calm_reviews = 0;
  for (int round = 0; round < kSettlingRounds; ++round) {
    for (std::size_t cell = 0; cell < pieces_.size(); ++cell) {
      if (pieces_[cell].calm_reviews < kSettled) review(cell, 2);
    }
  }
  for (std::size_t cell = 0; cell < pieces_.size(); ++cell) {
    refit(cell);
    train_borders(cell);
  }
}

void Family::serialize(Archive& archive) {
  lwsw::serialize(archive, parameters_.declare());
  archive(random_, inputs_, outputs_, overall_, redundancy_, mean_weight_, tolerance_,
          unexplained_share_, background_, pieces_, gate_);
  archive.require(
      inputs_.has_size(n_in_) && outputs_.has_size(n_out_) && overall_.has_shape(n_in_, n_out_) &&
          redundancy_.has_size(n_out_) && background_.overall_slope.size() == n_in_ * n_out_ &&
          background_.input_scale.size() == n_in_ && background_.least_variance.size() == n_out_ &&
          background_.output_range.size() == n_out_,
      "a switching model's scales");
  archive.require(background_.redundancy >= 1 && background_.redundancy <= 1000, "its redundancy");
  archive.require(gate_.size() == pieces_.size(), "a switching model's gate");
  if (!archive.loading()) return;
  for (const Piece& piece : pieces_) archive.require(piece.has_shape(n_in_, n_out_), "a piece");
}

}  // namespace lwsw::switching
