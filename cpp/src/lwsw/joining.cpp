// Which neighbouring regimes are one smooth function.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "lwsw/lwsw/partition.hpp"
#include "lwsw/switching/hypothesis.hpp"

namespace lwsw {
namespace {

using switching::Gate;

/// Mean squared gaps along a border, in noise variances: below the first there is no jump to speak
/// of, above the second there surely is one, and between them the samples are asked.
constexpr double kSeamless = 1;
constexpr double kSureJump = 40;
/// The log odds that a jump must have in its favour.
constexpr double kClearEvidence = 5;
constexpr int kMostTrials = 200;

/// What is known of the border between two regimes.
struct Seam {
  double squared_gaps = 0;
  double points = 0;
  std::set<std::size_t> cells;  ///< Those that lie along it, on either side.
  bool refused = false;

  double gap() const noexcept { return squared_gaps / points; }
  void add(const Seam& other) {
    squared_gaps += other.squared_gaps;
    points += other.points;
    cells.insert(other.cells.begin(), other.cells.end());
    refused = false;
  }
};

using Seams = std::map<std::pair<std::size_t, std::size_t>, Seam>;

/// Moves the samples of a cell that lie nearest to a border onto it, and measures the gap there.
Seam measure(const Background& background, const Draft& draft, std::size_t cell,
             const Gate::Border& edge) {
  const Partition& partition = draft.partition;
  const Regime& own = partition.regimes[partition.regime_of[cell]];
  const Regime& other = partition.regimes[partition.regime_of[edge.neighbour]];
  Vector normal = edge.sigmoid.slope, x(own.n_in()), here(own.n_out()), there(own.n_out());
  for (std::size_t i = 0; i < normal.size(); ++i)
    normal[i] *= std::pow(background.input_scale[i], 2);
  const double steepness = switching::dot(normal, edge.sigmoid.slope) + 1e-30;
  const Column logits = edge.sigmoid.logits(draft.cells[cell]);
  Seam seam{0, 0, {cell, edge.neighbour}};
  const Indices near =
      switching::smallest_rows(logits, std::max<std::size_t>(logits.size() / 8, 8));
  for (std::size_t k : switching::spaced_rows(near.size(), 32)) {
    draft.cells[cell].read_input(near[k], x.data());
    switching::add_scaled(x.data(), -logits[near[k]] / steepness, normal.data(), x.size());
    if (seam.cells.count(partition.gate.locate(x.data()).cell[0]) == 0) continue;
    own.predict(x.data(), here.data());
    other.predict(x.data(), there.data());
    double widest = 0;
    for (std::size_t o = 0; o < here.size(); ++o) {
      const double noise = std::max(own.trend.variance[o], other.trend.variance[o]);
      widest = std::max(widest, std::pow(here[o] - there[o], 2) / noise);
    }
    seam.squared_gaps += std::min(widest, 4 * kSureJump);
    seam.points += 1;
  }
  return seam;
}

Seams find_seams(const Background& background, const Draft& draft) {
  Seams seams;
  for (std::size_t cell = 0; cell < draft.cells.size(); ++cell) {
    for (const Gate::Border& edge : draft.partition.gate.borders(cell)) {
      const Seam seam = measure(background, draft, cell, edge);
      const Indices& regime_of = draft.partition.regime_of;
      if (seam.points > 0) seams[std::minmax(regime_of[cell], regime_of[edge.neighbour])].add(seam);
    }
  }
  return seams;
}

/// Whether one smooth function through the cells along a seam has more evidence than two.
bool smooth_across(const Background& background, const Draft& draft, std::size_t first,
                   const Seam& seam) {
  std::array<Samples, 2> sides{draft.cells[0].subset({}), draft.cells[0].subset({})};
  for (std::size_t cell : seam.cells) {
    sides[draft.partition.regime_of[cell] == first ? 0 : 1].append(draft.cells[cell]);
  }
  const std::size_t most =
      500 * std::sqrt(background.redundancy) + 20 * background.input_scale.size();
  // The noise is pooled: a change in its level is no jump.
  const std::size_t n_in = background.input_scale.size();
  Vector squares(background.output_range.size());
  double apart = 0.5 * (n_in + 1) * std::log(sides[0].size() + sides[1].size() + 1.0);
  for (Samples& side : sides) {
    side = side.subset(switching::spaced_rows(side.size(), most));
    const Regime regime = sketch_regime(background, side);
    switching::add_scaled(squares.data(), side.size(), regime.trend.variance.data(),
                          squares.size());
    apart += regime.complexity;
  }
  sides[0].append(sides[1]);
  const Regime joined = sketch_regime(background, sides[0]);
  const auto count = static_cast<double>(sides[0].size());
  double together = joined.complexity;
  for (std::size_t o = 0; o < squares.size(); ++o) {
    together += 0.5 * count / background.redundancy *
                std::log(joined.trend.variance[o] * count / squares[o]);
  }
  return !(together > apart + kClearEvidence);
}

/// Hands the seams of `second` to `first`.
void rename(Seams& seams, std::size_t first, std::size_t second) {
  Seams moved;
  for (auto entry = seams.begin(); entry != seams.end();) {
    const auto [a, b] = entry->first;
    if (a != second && b != second) {
      ++entry;
      continue;
    }
    const std::size_t third = a == second ? b : a;
    if (third != first) moved[std::minmax(first, third)] = entry->second;
    entry = seams.erase(entry);
  }
  for (const auto& [pair, seam] : moved) seams[pair].add(seam);
}

}  // namespace

bool Draft::jumps_clearly(const Background& background) const {
  double sure = 0, all = 0;
  for (const auto& [pair, seam] : find_seams(background, *this)) {
    all += seam.points;
    sure += seam.gap() > kSureJump ? seam.points : 0;
  }
  return sure > 0.2 * all;
}

void Draft::join_regimes(const Background& background) {
  // The narrowest seam goes first, judged along its whole length: most jumps vanish somewhere.
  Seams seams = find_seams(background, *this);
  std::vector<bool> grown(partition.regimes.size());
  for (int trials = 0;;) {
    auto narrowest = seams.end();
    for (auto entry = seams.begin(); entry != seams.end(); ++entry) {
      if (entry->second.refused || entry->first.first == entry->first.second) continue;
      if (narrowest == seams.end() || entry->second.gap() < narrowest->second.gap())
        narrowest = entry;
    }
    if (narrowest == seams.end() || !(narrowest->second.gap() < kSureJump)) break;
    const auto [first, second] = narrowest->first;
    Seam& seam = narrowest->second;
    seam.refused = seam.gap() > kSeamless &&
                   (++trials > kMostTrials || !smooth_across(background, *this, first, seam));
    if (seam.refused) continue;
    std::replace(partition.regime_of.begin(), partition.regime_of.end(), second, first);
    grown[first] = true;
    rename(seams, first, second);
  }

  for (std::size_t regime = 0; regime < grown.size(); ++regime) {
    if (!grown[regime]) continue;
    const Samples samples = samples_of(regime);
    if (samples.size() > 0) partition.regimes[regime] = fit_regime(background, samples);
  }
  drop_starved();
}

}  // namespace lwsw
