// The review of one piece: its neighbours, its samples, its map and its borders.
#include <algorithm>
#include <cmath>
#include <limits>

#include "lwsw/switching/columns.hpp"
#include "lwsw/switching/family.hpp"
#include "lwsw/switching/hypothesis.hpp"

namespace lwsw::switching {
namespace {

bool unsettling(std::size_t moved, const Piece& piece) noexcept {
  return moved > 5 + piece.samples.size() / 20;
}

}  // namespace

void Family::review(std::size_t cell, int split_attempts) {
  update_background();
  Piece& piece = pieces_[cell];
  piece.arrivals = 0;
  refit(cell);
  find_neighbours(cell);
  train_borders(cell);
  const std::size_t moved = reassign(cell, false);
  piece.trim(background_, capacity(), random_);
  refit(cell);
  piece.calm_reviews = unsettling(moved, piece) ? 0 : piece.calm_reviews + 1;
  if (!prune(cell) && !merge(cell) && pieces_.size() < most_pieces() &&
      !split(cell, split_attempts))
    cut(cell);
}

void Family::refit(std::size_t cell) {
  pieces_[cell].refit(background_);
  gate_.move_centre(cell, pieces_[cell].statistics.mean_x);
}

void Family::find_neighbours(std::size_t cell) {
  const Piece& piece = pieces_[cell];
  const Samples voters = piece.samples.subset(spaced_rows(piece.samples.size(), 128));
  Indices needed = gate_.rivals(cell, voters);
  // A border that is the nearest one for some sample is needed too, whatever the centres say.
  Column least(voters.size(), std::numeric_limits<double>::infinity());
  Indices nearest(voters.size(), cell);
  for (const Gate::Border& edge : gate_.borders(cell)) {
    const Column logits = edge.sigmoid.logits(voters);
    for (std::size_t k = 0; k < logits.size(); ++k) {
      if (logits[k] < least[k]) least[k] = logits[k], nearest[k] = edge.neighbour;
    }
  }
  nearest.insert(nearest.end(), needed.begin(), needed.end());
  gate_.keep_only(cell, nearest);
  for (std::size_t other : needed) {
    if (gate_.border(cell, other) != nullptr) continue;
    gate_.connect(
        cell, other,
        discriminant(piece.statistics, pieces_[other].statistics, background_.input_scale));
  }
}

void Family::train_borders(std::size_t cell) {
  const Piece& piece = pieces_[cell];
  for (const Gate::Border& edge : gate_.borders(cell)) {
    const Piece& other = pieces_[edge.neighbour];
    Sigmoid sigmoid = edge.sigmoid;
    train_border(background_.input_scale, sigmoid, side(piece), side(other), 2);
    // The loss has false minima, in which samples far across the border no longer pull at it.
    const std::size_t wrong = mistakes(sigmoid, side(piece), side(other));
    if (wrong > 2 + std::min(piece.samples.size(), other.samples.size()) / 30) {
      Sigmoid fresh = discriminant(piece.statistics, other.statistics, background_.input_scale);
      train_border(background_.input_scale, fresh, side(piece), side(other), 3);
      if (mistakes(fresh, side(piece), side(other)) < wrong) sigmoid = fresh;
    }
    gate_.connect(cell, edge.neighbour, sigmoid);
  }
}

std::size_t Family::reassign(std::size_t cell, bool dissolving) {
  Samples& samples = pieces_[cell].samples;
  const std::size_t count = samples.size();
  Indices cells;
  std::vector<Column> log_priors;
  if (!dissolving) cells.push_back(cell), log_priors.emplace_back(count);
  for (const Gate::Border& edge : gate_.borders(cell)) {
    cells.push_back(edge.neighbour);
    log_priors.push_back(edge.sigmoid.reversed().logits(samples));
  }

  // A sample that nothing explains stays with the cell that the gate prefers.
  Indices owner(count);
  Column top = log_priors[0];
  for (std::size_t c = 1; c < cells.size(); ++c) {
    for (std::size_t k = 0; k < count; ++k) {
      if (log_priors[c][k] > top[k]) top[k] = log_priors[c][k], owner[k] = c;
    }
  }
  Column best_draw(count, -kLargestValue), best_odds(count), own_odds(count);
  Vector x(n_in_);
  const double log_leak = std::log(kLeak);
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const Column odds = background_.log_odds(pieces_[cells[c]].map, samples);
    for (std::size_t k = 0; k < count; ++k) {
      double log_prior = log_priors[c][k] - top[k];
      if (odds[k] + std::max(log_prior, log_leak) <= std::max(best_odds[k] - 6, 0.0)) continue;
      if (log_prior < log_leak) {
        samples.read_input(k, x.data());
        if (gate_.eligible(cells[c], x.data())) log_prior = log_leak;
      }
      const double posterior = odds[k] + log_prior;
      if (posterior <= 0) continue;
      if (cells[c] == cell) own_odds[k] = posterior;
      best_odds[k] = std::max(best_odds[k], posterior);
      const double draw = posterior + gumbel(random_);
      if (draw > best_draw[k]) best_draw[k] = draw, owner[k] = c;
    }
  }
  if (!dissolving) {
    // Odds of 0 stand for all lower ones: the logistic counts those samples as half explained.
    const double explained =
        sum(logistic(best_odds)) - 0.5 * std::count(best_odds.begin(), best_odds.end(), 0.0);
    const double memory = std::min(inputs_.count(), 5000.0);
    unexplained_share_ += (count - explained - unexplained_share_ * count) / (count + memory);
  }

  // Moves by the luck of the draw are no sign of change.
  const auto decisive = [&](std::size_t k) { return best_odds[k] > own_odds[k] + 2; };
  std::size_t changes = 0;
  std::vector<Indices> leaving(cells.size());
  const Indices moved = rows_where(count, [&](std::size_t k) { return cells[owner[k]] != cell; });
  for (std::size_t k : moved) leaving[owner[k]].push_back(k);
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (leaving[c].empty()) continue;
    Piece& taker = pieces_[cells[c]];
    taker.samples.append(samples, leaving[c]);
    const std::size_t news = std::count_if(leaving[c].begin(), leaving[c].end(), decisive);
    changes += news;
    taker.arrivals += news;
    if (unsettling(news, taker)) taker.calm_reviews = 0;
    taker.trim(background_, 2 * capacity(), random_);
  }
  samples.erase(moved);
  return changes;
}

}  // namespace lwsw::switching
