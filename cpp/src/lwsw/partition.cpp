#include "lwsw/lwsw/partition.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/switching/hypothesis.hpp"

namespace lwsw {
namespace {

using switching::Candidates;
using switching::Gate;

/// Bounds the work of finding regimes: samples times the numbers in each.
constexpr std::size_t kMostNumbers = 400'000;

/// The share of the stored samples that is worth reading: no more than the bound, and about two of
/// each run that errs alike.
double share_to_read(const switching::Family& family) {
  std::size_t stored = 1;
  for (const switching::Piece& piece : family.pieces()) stored += piece.samples.size();
  const Background& background = family.background();
  const double allowed =
      kMostNumbers / (background.input_scale.size() + background.output_range.size() + 4.0);
  const double distinct = std::max(2 / background.redundancy, 500.0 / stored);
  return std::min({1.0, allowed / stored, distinct});
}

Samples share_of(const switching::Piece& piece, double share) {
  const auto count = static_cast<std::size_t>(std::ceil(share * piece.samples.size()));
  const std::size_t fewest = 2 * switching::least_support(piece.samples.x.size());
  return piece.samples.subset(
      switching::spaced_rows(piece.samples.size(), std::max(count, fewest)));
}

/// One regime. What the pieces took for outliers may be a peak, so it starts from all samples.
Draft smooth_draft(const Background& background, const Samples& all) {
  Draft smooth(background, all);
  smooth.assign(background, all);
  if (smooth.cells[0].size() < all.size()) smooth.refine(background, all, false);
  if (smooth.cells[0].size() < 0.98 * all.size()) smooth.refine(background, all, true);
  return smooth;
}

}  // namespace

Candidates Partition::locate(const double* x) const noexcept {
  Candidates found;
  if (regimes.empty()) return found;
  if (regimes.size() == 1) {
    found.cell[0] = 0;
    found.probability[0] = 1;
    found.count = 1;
    return found;
  }
  const Candidates cells = gate.locate(x);
  for (std::size_t k = 0; k < cells.count; ++k) {
    const std::size_t regime = regime_of[cells.cell[k]];
    const std::size_t place =
        std::find(&found.cell[0], &found.cell[0] + found.count, regime) - &found.cell[0];
    if (place == found.count) found.cell[place] = regime, found.probability[found.count++] = 0;
    found.probability[place] += cells.probability[k];
  }
  return found;
}

void Partition::serialize(Archive& archive, std::size_t n_in, std::size_t n_out) {
  if (archive.loading()) gate = Gate(n_in);
  archive(gate, regime_of, regimes);
  archive.require(regime_of.size() == gate.size() && regimes.size() <= gate.size(),
                  "the cells of its regimes");
  for (std::size_t regime : regime_of) archive.require(regime < regimes.size(), "a cell's regime");
  for (const Regime& regime : regimes) archive.require(regime.has_shape(n_in, n_out), "a regime");
}

Draft::Draft(const switching::Family& family, double share) : partition{family.gate(), {}, {}} {
  for (const switching::Piece& piece : family.pieces()) {
    const Samples own = share_of(piece, share);
    const Column odds = family.background().log_odds(piece.map, own);
    cells.push_back(
        own.subset(switching::rows_where(own.size(), [&](std::size_t k) { return odds[k] > 0; })));
    partition.regime_of.push_back(partition.regimes.size());
    partition.regimes.emplace_back(piece).complexity =
        0.5 * own.y.size() * (own.x.size() + 2) *
        std::log(piece.samples.size() / family.background().redundancy + 2);
  }
}

Draft::Draft(const Background& background, const Samples& all)
    : partition{Gate(all.x.size()), {0}, {fit_regime(background, all)}}, cells{all} {
  partition.gate.add_cell(switching::LinearStatistics(all, all.weight).mean_x);
}

Samples Draft::samples_of(std::size_t regime) const {
  Samples samples = cells[0].subset({});
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (partition.regime_of[cell] == regime) samples.append(cells[cell]);
  }
  return samples;
}

Draft Draft::coarsened(const Background& background) const {
  Draft coarse = *this;
  Gate& gate = coarse.partition.gate = Gate(background.input_scale.size());
  gate.set_scale(background.input_scale);
  coarse.cells.clear();
  coarse.partition.regime_of.clear();
  std::vector<switching::LinearStatistics> statistics;
  for (std::size_t regime = 0; regime < partition.regimes.size(); ++regime) {
    const Samples& samples = coarse.cells.emplace_back(samples_of(regime));
    gate.add_cell(statistics.emplace_back(samples, samples.weight).mean_x);
    coarse.partition.regime_of.push_back(regime);
  }
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (const Gate::Border& edge : partition.gate.borders(cell)) {
      const std::size_t a = partition.regime_of[cell], b = partition.regime_of[edge.neighbour];
      if (a == b || gate.border(a, b) != nullptr) continue;
      gate.connect(a, b, discriminant(statistics[a], statistics[b], background.input_scale));
    }
  }
  coarse.train_borders(background);
  return coarse;
}

void Draft::train_borders(const Background& background) {
  std::vector<switching::LinearStatistics> statistics;
  statistics.reserve(cells.size());
  for (const Samples& samples : cells) statistics.emplace_back(samples, samples.weight);
  const auto side = [&](std::size_t cell) {
    const Regime& regime = partition.regimes[partition.regime_of[cell]];
    return switching::Side{cells[cell], statistics[cell],
                           [&](const Samples& some) { return regime.log_odds(background, some); }};
  };
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (const Gate::Border& edge : partition.gate.borders(cell)) {
      if (partition.regime_of[cell] >= partition.regime_of[edge.neighbour]) continue;
      switching::Sigmoid sigmoid = edge.sigmoid;
      train_border(background.input_scale, sigmoid, side(cell), side(edge.neighbour), 6);
      partition.gate.connect(cell, edge.neighbour, sigmoid);
    }
  }
}

double Draft::assign(const Background& background, const Samples& all) {
  std::vector<Indices> rows(cells.size());
  Vector x(all.x.size()), y(all.y.size());
  double likelihood = 0;
  for (std::size_t k = 0; k < all.size(); ++k) {
    all.read_input(k, x.data());
    all.read_output(k, y.data());
    double best_odds = 0, total = 0;
    std::size_t best = 0;
    const auto consider = [&](std::size_t cell, double prior) {
      const Regime& regime = partition.regimes[partition.regime_of[cell]];
      const double odds = regime.log_odds(background, x.data(), y.data()) + std::log(prior);
      total = std::max(total, odds) + std::log1p(std::exp(-std::abs(total - odds)));
      if (odds > best_odds) best_odds = odds, best = cell;
    };
    const Candidates found = partition.gate.locate(x.data());
    for (std::size_t c = 0; c < found.count; ++c) {
      if (found.probability[c] > 1e-4) consider(found.cell[c], found.probability[c]);
    }
    likelihood += total;
    if (best_odds == 0) {
      for (const Gate::Border& edge : partition.gate.borders(found.cell[0])) {
        if (partition.gate.eligible(edge.neighbour, x.data()))
          consider(edge.neighbour, switching::kLeak);
      }
    }
    if (best_odds > 0) rows[best].push_back(k);
  }
  for (std::size_t cell = 0; cell < cells.size(); ++cell) cells[cell] = all.subset(rows[cell]);
  double complexity = 0;
  for (const Regime& regime : partition.regimes) complexity += regime.complexity;
  const double per_cell = 0.5 * (x.size() + 1) * std::log(all.size() / background.redundancy + 2);
  return likelihood / background.redundancy - complexity - 2 * per_cell * cells.size();
}

void Draft::drop_starved() {
  Indices counts(partition.regimes.size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    counts[partition.regime_of[cell]] += 1 + cells[cell].size();
  const std::size_t fewest = std::min(switching::least_support(cells[0].x.size()),
                                      *std::max_element(counts.begin(), counts.end()));
  for (std::size_t cell = cells.size(); cell-- > 0;) {
    if (counts[partition.regime_of[cell]] >= fewest) continue;
    partition.gate.remove_cell(cell);
    std::swap(cells[cell], cells.back());
    cells.pop_back();
    partition.regime_of[cell] = partition.regime_of.back();
    partition.regime_of.pop_back();
  }
  std::vector<Regime> kept;
  for (std::size_t regime = 0; regime < counts.size(); ++regime) {
    if (counts[regime] < fewest) continue;
    std::replace(partition.regime_of.begin(), partition.regime_of.end(), regime, kept.size());
    kept.push_back(std::move(partition.regimes[regime]));
  }
  partition.regimes = std::move(kept);
}

void Draft::refine(const Background& background, const Samples& all, bool searching) {
  assign(background, all);
  drop_starved();
  for (std::size_t regime = 0; regime < partition.regimes.size(); ++regime) {
    const Samples samples = samples_of(regime);
    Regime& model = partition.regimes[regime];
    if (samples.size() == 0) continue;
    model = searching ? fit_regime(background, samples, &model)
                      : refit_regime(background, samples, model);
  }
  train_borders(background);
}

Partition find_regimes(const switching::Family& family) {
  const double share = share_to_read(family);
  Background background = family.background();
  background.redundancy = std::max(share * background.redundancy, 1.0);
  Draft draft(family, share);
  if (draft.cells.empty()) return draft.partition;
  Samples all = draft.cells[0].subset({});
  for (const switching::Piece& piece : family.pieces()) all.append(share_of(piece, share));
  const bool jumps = draft.jumps_clearly(background);
  // Along a trajectory, pieces differ for many reasons; only a sure jump is evidence of one.
  if (!jumps && family.background().redundancy > 3) return smooth_draft(background, all).partition;

  for (int pass = 0; pass < 3 && draft.partition.regimes.size() > 1; ++pass) {
    const std::size_t before = draft.partition.regimes.size();
    draft.join_regimes(background);
    const std::size_t regimes = draft.partition.regimes.size();
    if (regimes == before) break;
    Draft coarse = draft.coarsened(background);
    for (int round = 0; round < 2 && regimes > 1; ++round) coarse.refine(background, all, false);
    if (regimes == 1 || coarse.assign(background, all) > draft.assign(background, all)) {
      draft = std::move(coarse);
    } else {
      draft.refine(background, all, false);
    }
  }
  if (family.pieces().size() == 1 || draft.partition.regimes.size() > 1)
    draft.refine(background, all, true);

  // Pieces on a sharp but smooth feature may refuse to join pair by pair, and still be no jump.
  const bool whole = draft.cells.size() == 1 && draft.cells[0].size() > 0.995 * all.size();
  if (!jumps && !whole) {
    const double evidence = draft.assign(background, all);
    Draft smooth = smooth_draft(background, all);
    if (smooth.assign(background, all) > evidence) draft = std::move(smooth);
  }
  return std::move(draft.partition);
}

}  // namespace lwsw
