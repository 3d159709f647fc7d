#include "lwsw/switching/border.hpp"

#include <algorithm>

#include "lwsw/switching/hypothesis.hpp"

namespace lwsw::switching {
namespace {

/// The samples of one side that can move a sigmoid: those on its slope or beyond, and the next few.
Indices contested_rows(Column margins, std::size_t n_in) {
  constexpr double kSafeMargin = 8;
  const std::size_t fewest = 2 * least_support(n_in);
  const Indices rows =
      rows_where(margins.size(), [&](std::size_t k) { return margins[k] < kSafeMargin; });
  if (rows.size() < fewest) return smallest_rows(margins, fewest);
  Indices kept = spaced_rows(rows.size(), fewest + 500);
  for (std::size_t& row : kept) row = rows[row];
  return kept;
}

}  // namespace

void train_border(const Vector& input_scale, Sigmoid& sigmoid, const Side& first,
                  const Side& second, int rounds) {
  const std::size_t n_in = sigmoid.slope.size();
  const Vector spread = joint_spread(first.statistics, second.statistics, input_scale);
  for (int round = 0; round < rounds; ++round) {
    Samples near = first.samples.subset(contested_rows(sigmoid.logits(first.samples), n_in));
    const std::size_t of_first = near.size();
    near.append(second.samples, contested_rows(sigmoid.reversed().logits(second.samples), n_in));
    Column chance = evidence(first.log_odds(near), second.log_odds(near));
    // Where both maps fit, samples lean towards their owner, or the border would fade away.
    for (std::size_t k = 0; k < chance.size(); ++k) {
      chance[k] += (k < of_first ? 1 : -1) * 0.3 * chance[k] * (1 - chance[k]);
    }
    if (train(sigmoid, near, chance, spread)) break;
  }
}

std::size_t mistakes(const Sigmoid& sigmoid, const Side& first, const Side& second) {
  const auto strays = [&](const Column& margins, const Side& own, const Side& other) {
    const Samples across = own.samples.subset(
        rows_where(margins.size(), [&](std::size_t k) { return margins[k] < 0; }));
    const Column chance = evidence(own.log_odds(across), other.log_odds(across));
    return static_cast<std::size_t>(
        std::count_if(chance.begin(), chance.end(), [](double value) { return value > 0.95; }));
  };
  return strays(sigmoid.logits(first.samples), first, second) +
         strays(sigmoid.reversed().logits(second.samples), second, first);
}

}  // namespace lwsw::switching
