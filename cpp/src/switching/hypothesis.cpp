#include "lwsw/switching/hypothesis.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {
namespace {

constexpr int kMostRounds = 12;

/// The E-step (Toussaint and Vijayakumar 2005, equations 2 and 3) for a pair.
struct Responsibilities {
  Column first, second;
  double log_likelihood = 0;

  Responsibilities(Column first_odds, Column second_odds, const Column& prior)
      : first(std::move(first_odds)), second(std::move(second_odds)) {
    Column total(prior.size());
    for (std::size_t k = 0; k < total.size(); ++k) {
      const double top = std::max({first[k], second[k], 0.0});
      first[k] -= top;
      second[k] -= top;
      total[k] = -top;
    }
    log_likelihood = -sum(total);
    for (Column* column : {&first, &second, &total}) exponentiate(*column);
    for (std::size_t k = 0; k < total.size(); ++k) {
      const double chance = kLeak + (1 - 2 * kLeak) * prior[k];
      first[k] *= chance;
      second[k] *= 1 - chance;
      total[k] += first[k] + second[k];
      first[k] /= total[k];
      second[k] /= total[k];
    }
    log_likelihood += sum_of_logs(total);
  }

  Responsibilities(const Background& background, const Pair& pair, const Samples& samples)
      : Responsibilities(background.log_odds(pair.first, samples),
                         background.log_odds(pair.second, samples),
                         logistic(pair.sigmoid.logits(samples))) {}
};

/// One round of EM. Returns false if either map has starved.
bool improve(const Background& background, Pair& pair, const Samples& samples,
             Responsibilities& shares, bool new_border) {
  const LinearStatistics first(samples, product(shares.first, samples.weight));
  const LinearStatistics second(samples, product(shares.second, samples.weight));
  if (std::min(sum(shares.first), sum(shares.second)) < static_cast<double>(samples.x.size() + 2))
    return false;
  pair.first = background.regress(first);
  pair.second = background.regress(second);
  Column first_odds = background.log_odds(pair.first, samples);
  Column second_odds = background.log_odds(pair.second, samples);
  if (new_border) {
    pair.sigmoid = discriminant(first, second, background.input_scale);
  } else {
    train(pair.sigmoid, samples, evidence(first_odds, second_odds),
          joint_spread(first, second, background.input_scale));
  }
  shares = {std::move(first_odds), std::move(second_odds), logistic(pair.sigmoid.logits(samples))};
  return true;
}

/// Whether the maps differ on some output by several times their noise.
bool far_apart(const Pair& pair, const Samples& samples) {
  const std::size_t n_in = samples.x.size();
  Vector slope = pair.first.slope;
  add_scaled(slope.data(), -1, pair.second.slope.data(), slope.size());
  for (std::size_t o = 0; o < samples.y.size(); ++o) {
    const Column gap =
        affine(samples.x, &slope[o * n_in], pair.first.offset[o] - pair.second.offset[o]);
    const double noise = pair.first.variance[o] + pair.second.variance[o];
    if (dot(gap, gap) > 12 * noise * static_cast<double>(gap.size())) return true;
  }
  return false;
}

}  // namespace

double gumbel(Random& random) noexcept {
  static const auto kQuantiles = [] {
    std::array<double, 1024> quantiles{};
    for (std::size_t k = 0; k < quantiles.size(); ++k) {
      quantiles[k] = -std::log(-std::log((static_cast<double>(k) + 0.5) / quantiles.size()));
    }
    return quantiles;
  }();
  return kQuantiles[random.below(kQuantiles.size())];
}

double price_of_piece(const Background& background, std::size_t count) noexcept {
  const std::size_t n_in = background.input_scale.size();
  const std::size_t parameters = background.output_range.size() * (n_in + 2) + n_in + 1;
  return 0.45 * std::sqrt(background.redundancy) * static_cast<double>(parameters) *
         std::log(static_cast<double>(count + 1));
}

double log_likelihood(const Background& background, const LinearMap& map, const Samples& samples) {
  const Column odds = background.log_odds(map, samples);
  return Responsibilities(odds, odds, Column(odds.size())).log_likelihood;
}

double worth(const Background& background, const Pair& pair, const LinearMap& alone,
             const Samples& samples) {
  const Column first = background.log_odds(pair.first, samples);
  const Column second = background.log_odds(pair.second, samples);
  const Responsibilities gated(first, second, logistic(pair.sigmoid.logits(samples)));
  const double gain = gated.log_likelihood - log_likelihood(background, alone, samples);
  if (far_apart(pair, samples)) return gain;
  const double share = (sum(gated.first) + 1) / (sum(gated.first) + sum(gated.second) + 2);
  const Responsibilities ungated(first, second, Column(first.size(), share));
  return std::min(gain, 1.5 * (gated.log_likelihood - ungated.log_likelihood));
}

Indices rows_of_first(const Background& background, const Pair& pair, const Samples& samples,
                      Random& random) {
  const Responsibilities shares(background, pair, samples);
  const Column logits = pair.sigmoid.logits(samples);
  return rows_where(samples.size(), [&](std::size_t k) {
    const double explained = shares.first[k] + shares.second[k];
    return explained > 0.5 ? random.uniform() * explained < shares.first[k] : logits[k] > 0;
  });
}

std::optional<Pair> propose_split(const Background& background, const LinearMap& incumbent,
                                  const Samples& samples, Random& random) {
  const std::size_t n_in = samples.x.size();
  const std::size_t support = least_support(n_in);
  if (samples.size() < 2 * support) return std::nullopt;

  const Column odds = background.log_odds(incumbent, samples);
  const Indices unexplained = rows_where(odds.size(), [&](std::size_t k) { return odds[k] < 0; });
  const bool from_unexplained = unexplained.size() >= support && random.below(4) > 0;
  const std::size_t seed =
      from_unexplained ? unexplained[random.below(unexplained.size())] : random.below(odds.size());
  Vector x(n_in), y(samples.y.size());
  samples.read_input(seed, x.data());
  samples.read_output(seed, y.data());

  // The contest is held on a part of the samples: those around the seed, or some from everywhere.
  const std::size_t arena_size =
      std::max<std::size_t>(200, std::min<std::size_t>(40 * (n_in + 1), 4 * support + 400));
  const Samples arena =
      samples.subset(from_unexplained || random.below(2) > 0
                         ? smallest_rows(background.distances(samples, x.data()), arena_size)
                         : spaced_rows(samples.size(), arena_size));
  const Column arena_odds = background.log_odds(incumbent, arena);
  Column distances = background.distances(arena, x.data());
  if (from_unexplained) {
    for (std::size_t k = 0; k < arena.size(); ++k) distances[k] += arena_odds[k] < 0 ? 0 : 1e6;
  }
  for (std::size_t o = 0; o < y.size(); ++o) {
    const double spread = std::max(incumbent.variance[o],
                                   background.output_range[o] * background.output_range[o] / 36);
    add_squares(distances, n_in / (spread * y.size()), arena.y[o], y[o]);
  }
  const std::size_t seeds = from_unexplained || random.below(3) > 0 ? support : arena.size() / 2;

  Responsibilities shares(arena_odds, arena_odds, Column(arena.size()));
  std::fill(shares.first.begin(), shares.first.end(), 0.0);
  for (std::size_t k : smallest_rows(distances, seeds)) shares.first[k] = 1, shares.second[k] = 0;

  const LinearMap alone = background.regress(background.inliers(incumbent, arena));
  const double to_beat = log_likelihood(background, alone, arena);
  const double price = price_of_piece(background, arena.size());
  Pair pair;
  double gain = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    if (!improve(background, pair, arena, shares, round < 2)) return std::nullopt;
    const double rise = shares.log_likelihood - to_beat - gain;
    gain += rise;
    if (round >= 3 && rise < 0.03 * price) break;
  }
  if (gain < (arena.size() < samples.size() ? 0.5 : 1.0) * price) return std::nullopt;

  if (arena.size() < samples.size()) {
    shares = {background, pair, samples};
    for (int round = 0; round < 3; ++round) {
      if (!improve(background, pair, samples, shares, false)) return std::nullopt;
    }
  }
  if (worth(background, pair, arena.size() < samples.size() ? incumbent : alone, samples) <
          price_of_piece(background, samples.size()) ||
      std::min(sum(shares.first), sum(shares.second)) < static_cast<double>(support)) {
    return std::nullopt;
  }
  return pair;
}

}  // namespace lwsw::switching
