#pragma once

#include <functional>

#include "lwsw/switching/sigmoid.hpp"

namespace lwsw::switching {

/// A view of a cell, whatever kind of model it holds.
struct Side {
  const Samples& samples;
  const LinearStatistics& statistics;
  /// Of the cell's model against the outlier model, for any samples.
  std::function<Column(const Samples&)> log_odds;
};

/// Trains the sigmoid between two cells on their samples near it, for at most `rounds` rounds.
void train_border(const Vector& input_scale, Sigmoid& sigmoid, const Side& first,
                  const Side& second, int rounds);

/// How many samples lie across the sigmoid from the only one of the two sides that explains them.
std::size_t mistakes(const Sigmoid& sigmoid, const Side& first, const Side& second);

}  // namespace lwsw::switching
