// Changes to the number of pieces.
#include <algorithm>
#include <cmath>
#include <utility>

#include "lwsw/switching/columns.hpp"
#include "lwsw/switching/family.hpp"
#include "lwsw/switching/hypothesis.hpp"

namespace lwsw::switching {
namespace {

/// The log likelihood, up to a constant, of the samples behind `statistics` under their own fit.
double fitted_likelihood(const LinearStatistics& statistics, const LinearMap& map) {
  double total = 0;
  for (double variance : map.variance) total -= 0.5 * statistics.weight * std::log(variance);
  return total;
}

}  // namespace

void Family::remove(std::size_t cell) {
  for (const Gate::Border& edge : gate_.borders(cell)) pieces_[edge.neighbour].calm_reviews = 0;
  gate_.remove_cell(cell);
  std::swap(pieces_[cell], pieces_.back());
  pieces_.pop_back();
}

bool Family::prune(std::size_t cell) {
  if (gate_.borders(cell).empty()) return false;
  const Piece& piece = pieces_[cell];
  const std::size_t count = piece.samples.size();
  if (count > 8 * least_support(n_in_)) return false;
  const Column own = background_.log_odds(piece.map, piece.samples);
  Column others(count);
  for (const Gate::Border& edge : gate_.borders(cell)) {
    const Piece& other = pieces_[edge.neighbour];
    // A twin that could not be merged is no substitute: its cell cannot take this one's shape.
    const Column odds = background_.log_odds(other.map, piece.samples);
    const bool twin = sum(logistic(odds)) > 0.9 * static_cast<double>(count);
    if (twin && count > 2 * least_support(n_in_)) continue;
    for (std::size_t k = 0; k < count; ++k) others[k] = std::max(others[k], odds[k] - 1);
  }
  double gain = 0;
  for (std::size_t k = 0; k < count; ++k) gain += std::max(own[k], 0.0) - others[k];
  if (sum(logistic(own)) >= 0.75 * static_cast<double>(least_support(n_in_)) &&
      gain > price_of_piece(background_, count)) {
    return false;
  }
  reassign(cell, true);
  remove(cell);
  return true;
}

bool Family::merge(std::size_t cell) {
  const Piece& piece = pieces_[cell];
  std::size_t likest = cell;
  double least_loss = 0.7;  // Per sample: more than any gate can cost.
  for (const Gate::Border& edge : gate_.borders(cell)) {
    const Piece& other = pieces_[edge.neighbour];
    LinearStatistics both = piece.statistics;
    both.add(other.statistics);
    const double loss = fitted_likelihood(piece.statistics, piece.map) +
                        fitted_likelihood(other.statistics, other.map) -
                        fitted_likelihood(both, background_.regress(both)) -
                        price_of_piece(background_, piece.samples.size() + other.samples.size());
    const double each = loss / (1 + std::min(piece.statistics.weight, other.statistics.weight)) +
                        0.2 * random_.uniform();
    if (each < least_loss) least_loss = each, likest = edge.neighbour;
  }
  return likest != cell && merge(cell, likest);
}

bool Family::merge(std::size_t cell, std::size_t other) {
  const Piece& first = pieces_[cell];
  const Piece& second = pieces_[other];
  LinearStatistics both = first.statistics;
  both.add(second.statistics);
  Samples samples = first.samples;
  samples.append(second.samples);
  Piece merged(background_, background_.regress(both), std::move(samples));
  const Pair pair{first.map, second.map, gate_.border(cell, other)->sigmoid};
  const double loss = worth(background_, pair, merged.map, merged.samples);
  if (loss > 0.8 * price_of_piece(background_, merged.samples.size())) return false;

  // One sigmoid for each neighbour must still fence the cell, which a ring or an L would defeat.
  std::vector<std::pair<std::size_t, Sigmoid>> borders;
  double new_mistakes = 0;
  for (const auto& [own, twin] : {std::pair(cell, other), std::pair(other, cell)}) {
    for (const Gate::Border& edge : gate_.borders(own)) {
      const Gate::Border* parallel = gate_.border(twin, edge.neighbour);
      if (edge.neighbour == twin || (own == other && parallel != nullptr)) continue;
      const Piece& third = pieces_[edge.neighbour];
      std::size_t before = mistakes(edge.sigmoid, side(pieces_[own]), side(third));
      Sigmoid sigmoid = edge.sigmoid;
      std::size_t after = mistakes(sigmoid, side(merged), side(third));
      std::vector<Sigmoid> rivals{
          discriminant(merged.statistics, third.statistics, background_.input_scale), edge.sigmoid};
      if (parallel != nullptr) {
        before += mistakes(parallel->sigmoid, side(pieces_[twin]), side(third));
        rivals.push_back(parallel->sigmoid);
      }
      for (Sigmoid& rival : rivals) {
        if (after <= before) break;
        train_border(background_.input_scale, rival, side(merged), side(third), 3);
        const std::size_t wrong = mistakes(rival, side(merged), side(third));
        if (wrong < after) after = wrong, sigmoid = rival;
      }
      new_mistakes += static_cast<double>(after) - static_cast<double>(before);
      borders.emplace_back(edge.neighbour, std::move(sigmoid));
    }
  }
  if (new_mistakes > 0.5 * static_cast<double>(least_support(n_in_))) return false;

  merged.retired = first.retired;
  merged.retired.add(second.retired);
  merged.trim(background_, capacity(), random_);
  pieces_[cell] = std::move(merged);
  refit(cell);
  while (!gate_.borders(other).empty()) gate_.disconnect(other, gate_.borders(other)[0].neighbour);
  for (const auto& [neighbour, sigmoid] : borders) gate_.connect(cell, neighbour, sigmoid);
  remove(other);
  return true;
}

bool Family::split(std::size_t cell, int attempts) {
  const Piece& piece = pieces_[cell];
  // In a large cell one seed may well miss all that there is to find.
  attempts += static_cast<int>(piece.samples.size() / (50 * least_support(n_in_)));
  std::optional<Pair> pair;
  for (int attempt = 0; attempt < attempts && !pair; ++attempt) {
    pair = propose_split(background_, piece.map, piece.samples, random_);
  }
  if (!pair) return false;
  const Indices rows = rows_of_first(background_, *pair, piece.samples, random_);
  if (rows.empty() || rows.size() == piece.samples.size()) return false;
  Samples rest = piece.samples;
  rest.erase(rows);
  divide(cell, {background_, pair->first, piece.samples.subset(rows)},
         {background_, pair->second, std::move(rest)}, pair->sigmoid);
  return true;
}

bool Family::cut(std::size_t cell) {
  // A cell that wraps round a neighbour is cut through that neighbour's centre.
  const Piece& piece = pieces_[cell];
  const std::size_t support = least_support(n_in_);
  if (piece.samples.size() < 4 * support || piece.calm_reviews < 2) return false;
  const Gate::Border* worst = nullptr;
  std::size_t most = support;
  for (const Gate::Border& edge : gate_.borders(cell)) {
    const std::size_t wrong = mistakes(edge.sigmoid, side(piece), side(pieces_[edge.neighbour]));
    if (wrong > most) most = wrong, worst = &edge;
  }
  if (worst == nullptr) return false;
  const Piece& third = pieces_[worst->neighbour];

  // The knife passes through both centres, across the line to a random sample.
  Vector along(n_in_), across(n_in_);
  piece.samples.read_input(random_.below(piece.samples.size()), across.data());
  for (std::size_t i = 0; i < n_in_; ++i) {
    along[i] =
        (piece.statistics.mean_x[i] - third.statistics.mean_x[i]) / background_.input_scale[i];
    across[i] = (across[i] - third.statistics.mean_x[i]) / background_.input_scale[i];
  }
  if (n_in_ > 1 && random_.below(2) > 0) {
    add_scaled(across.data(), -dot(across, along) / (dot(along, along) + 1e-30), along.data(),
               n_in_);
  }
  const double steepness = 100 / std::sqrt(dot(across, across) + 1e-30);
  for (std::size_t i = 0; i < n_in_; ++i) across[i] *= steepness / background_.input_scale[i];
  const Sigmoid knife{across, -dot(across, third.statistics.mean_x)};
  const Column sides = knife.logits(piece.samples);
  const Indices rows = rows_where(sides.size(), [&](std::size_t k) { return sides[k] > 0; });
  if (std::min(rows.size(), sides.size() - rows.size()) < support) return false;
  Samples rest = piece.samples;
  rest.erase(rows);
  std::array<Piece, 2> halves{Piece(background_, piece.map, piece.samples.subset(rows)),
                              Piece(background_, piece.map, std::move(rest))};
  std::array<Sigmoid, 2> fences;
  std::size_t remaining = 0;
  for (std::size_t h = 0; h < 2; ++h) {
    fences[h] = discriminant(halves[h].statistics, third.statistics, background_.input_scale);
    train_border(background_.input_scale, fences[h], side(halves[h]), side(third), 4);
    remaining += mistakes(fences[h], side(halves[h]), side(third));
  }
  if (remaining + support > most) return false;
  const std::size_t neighbour = worst->neighbour;
  divide(cell, std::move(halves[0]), std::move(halves[1]), knife);
  gate_.connect(pieces_.size() - 1, neighbour, fences[0]);
  gate_.connect(cell, neighbour, fences[1]);
  train_borders(cell);
  train_borders(pieces_.size() - 1);
  return true;
}

void Family::divide(std::size_t cell, Piece first, Piece second, const Sigmoid& sigmoid) {
  const std::size_t born = pieces_.size();
  gate_.add_cell(first.statistics.mean_x);
  gate_.move_centre(cell, second.statistics.mean_x);
  first.arrivals = first.samples.size();
  second.arrivals = second.samples.size();
  pieces_[cell] = std::move(second);
  pieces_.push_back(std::move(first));
  const std::vector<Gate::Border> inherited = gate_.borders(cell);
  if (inherited.size() == kMaxNeighbours) gate_.disconnect(cell, inherited.back().neighbour);
  gate_.connect(born, cell, sigmoid);
  for (const Gate::Border& edge : inherited) gate_.connect(born, edge.neighbour, edge.sigmoid);
}

}  // namespace lwsw::switching
