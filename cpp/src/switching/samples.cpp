#include "lwsw/switching/samples.hpp"

#include <algorithm>
#include <numeric>

#include "lwsw/common/rows.hpp"

namespace lwsw::switching {
namespace {

/// Calls `visit` with each column of `to` and its counterpart in `from`.
template <class Visit>
void for_each_column(Samples& to, const Samples& from, Visit visit) {
  for (std::size_t i = 0; i < to.x.size(); ++i) visit(to.x[i], from.x[i]);
  for (std::size_t i = 0; i < to.y.size(); ++i) visit(to.y[i], from.y[i]);
  visit(to.weight, from.weight);
}

}  // namespace

void Samples::append(const double* input, const double* output, double sample_weight) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i].push_back(input[i]);
  for (std::size_t i = 0; i < y.size(); ++i) y[i].push_back(output[i]);
  weight.push_back(sample_weight);
}

void Samples::append(const Samples& other, const Indices& rows) {
  for_each_column(*this, other, [&](Column& to, const Column& from) {
    const std::size_t start = to.size();
    to.resize(start + rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) to[start + k] = from[rows[k]];
  });
}

void Samples::append(const Samples& other) {
  for_each_column(*this, other, [](Column& to, const Column& from) {
    to.insert(to.end(), from.begin(), from.end());
  });
}

Samples Samples::subset(const Indices& rows) const {
  Samples chosen(x.size(), y.size());
  chosen.append(*this, rows);
  return chosen;
}

void Samples::erase(const Indices& rows) {
  for_each_column(*this, *this, [&](Column& column, const Column&) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
      column[*row] = column.back();
      column.pop_back();
    }
    if (column.capacity() > 3 * column.size()) column.shrink_to_fit();
  });
}

void Samples::read_input(std::size_t row, double* input) const noexcept {
  for (std::size_t i = 0; i < x.size(); ++i) input[i] = x[i][row];
}

void Samples::read_output(std::size_t row, double* output) const noexcept {
  for (std::size_t i = 0; i < y.size(); ++i) output[i] = y[i][row];
}

bool Samples::has_shape(std::size_t n_in, std::size_t n_out) const noexcept {
  const auto sound = [&](const Column& column) {
    return column.size() == size() && all_usable(column.data(), size());
  };
  return x.size() == n_in && y.size() == n_out && std::all_of(x.begin(), x.end(), sound) &&
         std::all_of(y.begin(), y.end(), sound) && sound(weight);
}

Indices spaced_rows(std::size_t count, std::size_t limit) {
  Indices rows(std::min(count, limit));
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = k * count / rows.size();
  return rows;
}

Indices smallest_rows(const Column& values, std::size_t count) {
  if (count >= values.size()) return spaced_rows(values.size(), count);
  Column sorted = values;
  std::nth_element(sorted.begin(), sorted.begin() + count, sorted.end());
  const double limit = sorted[count];
  auto ties = std::count(sorted.begin(), sorted.begin() + count, limit);
  return rows_where(values.size(), [&](std::size_t row) {
    return values[row] < limit || (values[row] == limit && ties-- > 0);
  });
}

}  // namespace lwsw::switching
