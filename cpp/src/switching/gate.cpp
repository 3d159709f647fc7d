#include "lwsw/switching/gate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lwsw/common/simd.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw::switching {
namespace {

/// A neighbour that loses by this logit has no chance worth computing.
constexpr double kDecisive = 14;
constexpr std::size_t kLongestWalk = 16;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

LWSW_VECTORISED std::size_t nearest_centre(const std::vector<Column>& centres, const Vector& metric,
                                           const double* x) noexcept {
  constexpr std::size_t kBlock = 64;
  const std::size_t count = centres.front().size();
  std::size_t best = 0;
  double least = kInfinity;
  for (std::size_t start = 0; start < count; start += kBlock) {
    const std::size_t length = std::min(kBlock, count - start);
    std::array<double, kBlock> distances{};
    for (std::size_t i = 0; i < centres.size(); ++i) {
      const double* centre = centres[i].data() + start;
#pragma omp simd
      for (std::size_t k = 0; k < length; ++k) {
        distances[k] += metric[i] * (centre[k] - x[i]) * (centre[k] - x[i]);
      }
    }
    double block_least = least;
#pragma omp simd reduction(min : block_least)
    for (std::size_t k = 0; k < length; ++k) block_least = std::min(block_least, distances[k]);
    for (std::size_t k = 0; k < length && block_least < least; ++k) {
      if (distances[k] == block_least) least = block_least, best = start + k;
    }
  }
  return best;
}

}  // namespace

const Gate::Border* Gate::border(std::size_t cell, std::size_t neighbour) const noexcept {
  for (const Border& candidate : borders_[cell]) {
    if (candidate.neighbour == neighbour) return &candidate;
  }
  return nullptr;
}

double Gate::distance(std::size_t cell, const double* x) const noexcept {
  double total = 0;
  for (std::size_t i = 0; i < metric_.size(); ++i) {
    total += metric_[i] * (centres_[i][cell] - x[i]) * (centres_[i][cell] - x[i]);
  }
  return total;
}

double Gate::separation(std::size_t a, std::size_t b) const noexcept {
  double total = 0;
  for (std::size_t i = 0; i < metric_.size(); ++i) {
    total += metric_[i] * (centres_[i][a] - centres_[i][b]) * (centres_[i][a] - centres_[i][b]);
  }
  return total;
}

double Gate::log_product(std::size_t cell, const double* x) const noexcept {
  double total = 0, divisor = 1;
  for (const Border& edge : borders_[cell]) {
    const double logit = edge.sigmoid.logit(x);
    total += std::min(logit, 0.0);
    if (std::abs(logit) < kDecisive) divisor *= 1 + std::exp(-std::abs(logit));
  }
  return total - std::log(divisor);
}

Candidates Gate::locate(const double* x) const noexcept {
  // Cross the border that objects most, until none does or the walk comes round.
  std::array<std::size_t, kLongestWalk> visited;
  std::size_t steps = 0;
  std::size_t cell = nearest_centre(centres_, metric_, x);
  Candidates found;
  for (;;) {
    visited[steps++] = cell;
    found.cell[0] = cell;
    found.count = 1;
    std::size_t next = cell;
    double worst = 0;
    for (const Border& edge : borders_[cell]) {
      const double logit = edge.sigmoid.logit(x);
      if (logit < kDecisive) found.cell[found.count++] = edge.neighbour;
      if (logit < worst) worst = logit, next = edge.neighbour;
    }
    if (steps == kLongestWalk || std::count(&visited[0], &visited[steps], next) > 0) break;
    cell = next;
  }

  found.probability[0] = 1;
  if (found.count == 1) return found;
  for (std::size_t k = 0; k < found.count; ++k) {
    found.probability[k] = log_product(found.cell[k], x);
    if (found.probability[k] > found.probability[0]) {
      std::swap(found.probability[0], found.probability[k]);
      std::swap(found.cell[0], found.cell[k]);
    }
  }
  const double top = found.probability[0];
  double total = 0;
  for (std::size_t k = 0; k < found.count; ++k) {
    total += found.probability[k] = std::exp(found.probability[k] - top);
  }
  for (std::size_t k = 0; k < found.count; ++k) found.probability[k] /= total;
  return found;
}

bool Gate::eligible(std::size_t cell, const double* x) const noexcept {
  // <x - c_j, c_i - c_j> < 0, written with the three sides of the triangle.
  const double reach = distance(cell, x);
  return std::none_of(borders_[cell].begin(), borders_[cell].end(), [&](const Border& edge) {
    return distance(edge.neighbour, x) + separation(edge.neighbour, cell) < reach;
  });
}

Indices Gate::rivals(std::size_t cell, const Samples& samples) const {
  Column apart(size());
  for (std::size_t i = 0; i < metric_.size(); ++i) {
    add_squares(apart, metric_[i], centres_[i], centres_[i][cell]);
  }
  const Indices near = smallest_rows(apart, kMaxNeighbours + 1);
  std::vector<Column> reach(near.size(), Column(samples.size()));
  for (std::size_t a = 0; a < near.size(); ++a) {
    for (std::size_t i = 0; i < metric_.size(); ++i) {
      add_squares(reach[a], metric_[i], samples.x[i], centres_[i][near[a]]);
    }
  }
  std::vector<std::pair<std::ptrdiff_t, std::size_t>> votes;
  for (std::size_t a = 0; a < near.size(); ++a) {
    if (near[a] == cell) continue;
    Column detour = reach[a];
    for (std::size_t b = 0; b < near.size(); ++b) {
      const double between = separation(near[a], near[b]);
      for (std::size_t k = 0; k < detour.size(); ++k) {
        detour[k] = std::min(detour[k], reach[b][k] + between);
      }
    }
    std::ptrdiff_t count = 0;
    for (std::size_t k = 0; k < detour.size(); ++k) count += detour[k] >= reach[a][k] ? 1 : 0;
    // The nearest centre always counts, so that no cell is left without a border.
    const bool closest = std::none_of(near.begin(), near.end(), [&](std::size_t other) {
      return other != cell && apart[other] < apart[near[a]];
    });
    if (count > 0 || closest) votes.emplace_back(-count, near[a]);
  }
  std::sort(votes.begin(), votes.end());
  Indices cells;
  for (const auto& vote : votes) cells.push_back(vote.second);
  return cells;
}

void Gate::add_cell(const Vector& centre) {
  for (std::size_t i = 0; i < centres_.size(); ++i) centres_[i].push_back(centre[i]);
  borders_.emplace_back();
}

void Gate::remove_cell(std::size_t cell) {
  while (!borders_[cell].empty()) disconnect(cell, borders_[cell].back().neighbour);
  const std::size_t last = size() - 1;
  for (const Border& edge : borders_[last]) {
    for (Border& back : borders_[edge.neighbour]) {
      if (back.neighbour == last) back.neighbour = cell;
    }
  }
  std::swap(borders_[cell], borders_[last]);
  borders_.pop_back();
  for (Column& column : centres_) {
    column[cell] = column.back();
    column.pop_back();
  }
}

void Gate::move_centre(std::size_t cell, const Vector& centre) noexcept {
  for (std::size_t i = 0; i < centres_.size(); ++i) centres_[i][cell] = centre[i];
}

void Gate::set_scale(const Vector& input_scale) noexcept {
  for (std::size_t i = 0; i < metric_.size(); ++i) {
    metric_[i] = 1 / (input_scale[i] * input_scale[i]);
  }
}

void Gate::connect(std::size_t cell, std::size_t neighbour, const Sigmoid& sigmoid) {
  if (border(cell, neighbour) == nullptr) {
    if (std::max(borders_[cell].size(), borders_[neighbour].size()) >= kMaxNeighbours) return;
    borders_[cell].push_back({neighbour, {}, true});
    borders_[neighbour].push_back({cell, {}, false});
  }
  for (Border& edge : borders_[neighbour]) {
    if (edge.neighbour == cell) edge.sigmoid = sigmoid.reversed();
  }
  for (Border& edge : borders_[cell]) {
    if (edge.neighbour == neighbour) edge.sigmoid = sigmoid;
  }
}

void Gate::disconnect(std::size_t cell, std::size_t neighbour) {
  for (const auto& [from, to] : {std::pair(cell, neighbour), std::pair(neighbour, cell)}) {
    std::vector<Border>& edges = borders_[from];
    const auto leads_there = [to = to](const Border& edge) { return edge.neighbour == to; };
    edges.erase(std::remove_if(edges.begin(), edges.end(), leads_there), edges.end());
  }
}

void Gate::keep_only(std::size_t cell, const Indices& neighbours) {
  Indices unneeded;
  for (Border& edge : borders_[cell]) {
    edge.needed = std::count(neighbours.begin(), neighbours.end(), edge.neighbour) > 0;
    if (!edge.needed && !border(edge.neighbour, cell)->needed) unneeded.push_back(edge.neighbour);
  }
  for (std::size_t neighbour : unneeded) disconnect(cell, neighbour);
}

void Gate::serialize(Archive& archive) {
  const std::size_t n_in = metric_.size();
  archive(centres_, metric_, borders_);
  if (!archive.loading()) return;
  archive.require(centres_.size() == n_in && metric_.size() == n_in, "a gate's inputs");
  for (const Column& column : centres_)
    archive.require(column.size() == size(), "a gate's centres");
  for (std::size_t cell = 0; cell < size(); ++cell) {
    archive.require(borders_[cell].size() <= kMaxNeighbours, "a cell's number of borders");
    for (const Border& edge : borders_[cell]) {
      archive.require(edge.neighbour < size() && edge.neighbour != cell &&
                          border(cell, edge.neighbour) == &edge &&
                          border(edge.neighbour, cell) != nullptr &&
                          edge.sigmoid.slope.size() == n_in,
                      "a border between cells");
    }
  }
}

}  // namespace lwsw::switching
