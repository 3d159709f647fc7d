#pragma once

#include <cstddef>
#include <vector>

#include "lwsw/common/archive.hpp"

namespace lwsw::switching {

/// One number for each sample of a set.
using Column = std::vector<double>;
using Vector = std::vector<double>;
using Indices = std::vector<std::size_t>;

/// A set of weighted samples, stored by column so that loops over the samples vectorise.
struct Samples {
  std::vector<Column> x;
  std::vector<Column> y;
  Column weight;

  Samples() = default;
  Samples(std::size_t n_in, std::size_t n_out) : x(n_in), y(n_out) {}

  std::size_t size() const noexcept { return weight.size(); }
  void append(const double* input, const double* output, double sample_weight);
  void append(const Samples& other, const Indices& rows);
  void append(const Samples& other);
  Samples subset(const Indices& rows) const;
  /// Removes the rows, given in rising order. The last samples take their places.
  void erase(const Indices& rows);
  void read_input(std::size_t row, double* input) const noexcept;
  void read_output(std::size_t row, double* output) const noexcept;

  bool has_shape(std::size_t n_in, std::size_t n_out) const noexcept;
  void serialize(Archive& archive) { archive(x, y, weight); }
};

/// At most `limit` of the numbers below `count`, evenly spaced.
Indices spaced_rows(std::size_t count, std::size_t limit);

/// The rows of the `count` smallest values, in rising order of row.
Indices smallest_rows(const Column& values, std::size_t count);

/// The rows below `count` for which `keep` holds.
template <class Predicate>
Indices rows_where(std::size_t count, Predicate keep) {
  Indices rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (keep(row)) rows.push_back(row);
  }
  return rows;
}

}  // namespace lwsw::switching
