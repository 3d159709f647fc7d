#include "metric_step.hpp"

#include <algorithm>

#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"

namespace lwsw::lwpr {
namespace {

/// A run of entries of M, with their alpha, h and b.
struct Entries {
  double* factor;
  double* step_sizes;
  double* traces;
  double* log_step_sizes;
};

/// What the step needs to know of each entry.
struct Terms {
  alignas(kCacheLine) double offset[kMaxInputs];  ///< d = x - c
  double distance_slope[kMaxInputs];              ///< Q
  double penalty_slope[kMaxInputs];               ///< M D
  double penalty_curvature[kMaxInputs];
};

LWSW_INLINE double clip(double value, double limit) {
  return value > -limit ? (value < limit ? value : limit) : -limit;
}

/// Incremental delta-bar-delta (Sutton 1992).
LWSW_INLINE void adapt_step_sizes(Entries entries, std::size_t begin, std::size_t end,
                                  const Terms& terms, CostDerivatives cost, double rate) {
#pragma omp simd
  for (std::size_t l = begin; l < end; ++l) {
    const double slope = terms.distance_slope[l];
    const double gradient = cost.by_distance * slope + cost.penalty * terms.penalty_slope[l];
    const double curvature = cost.by_distance_twice * slope * slope +
                             2 * cost.by_distance * terms.offset[l] * terms.offset[l] +
                             cost.penalty * terms.penalty_curvature[l];
    const double trace = entries.traces[l];
    const double logarithm =
        clip(entries.log_step_sizes[l] - clip(rate * gradient * trace, 0.1), 10);
    const double step_size = vector_exp(logarithm);
    const double kept = 1 - step_size * curvature;
    entries.log_step_sizes[l] = logarithm;
    entries.step_sizes[l] = step_size;
    entries.traces[l] = clip(trace * (kept > 0 ? kept : 0) - step_size * gradient, 1e100);
  }
}

/// Steps the entries from `begin` to before `end`; `largest` is the largest free entry of M.
LWSW_INLINE void descend(const Settings& settings, Entries entries, std::size_t begin,
                         std::size_t end, const Terms& terms, CostDerivatives cost,
                         double largest) {
  const double most = kLargestShrink * largest;
  const double least = -settings.largest_growth * largest;
  if (settings.given.meta) {
    adapt_step_sizes(entries, begin, end, terms, cost, settings.given.meta_rate);
  }
  // Padding has a step size of 0, so only the first lanes can be out of bounds.
  Mask free = Mask{1, 2, 3, 4} > static_cast<long>(begin % kLanes);
  for (std::size_t l = begin - begin % kLanes; l < end; l += kLanes, free = ~Mask{}) {
    const Lanes step_size = load(entries.step_sizes + l);
    const Lanes step = step_size * (cost.by_distance * load(terms.distance_slope + l) +
                                    cost.penalty * load(terms.penalty_slope + l));
    const Mask allowed = (step <= most) & (step >= least);
    store(entries.factor + l, load(entries.factor + l) - only(free & allowed, step));
    const Mask vetoed = free & ~allowed;
    if (any(vetoed)) store(entries.step_sizes + l, choose(vetoed, 0.5 * step_size, step_size));
  }
}

/// Of an upper-triangular matrix, or of its only row.
LWSW_INLINE double largest_magnitude(const double* values, std::size_t rows, std::size_t width) {
  Lanes all = {};
  for (std::size_t row = 0; row < rows; ++row) {
    Lanes largest = {};
    for (std::size_t i = row - row % kLanes; i < width; i += kLanes) {
      const Lanes next = load(values + row * width + i);
      largest = greater(greater(next, -next), largest);
    }
    all = greater(largest, all);
  }
  return std::max({all[0], all[1], all[2], all[3]});
}

/// Asks for one row of a field's D, M and alpha ahead of their use.
LWSW_INLINE void fetch_row(const double* matrices, std::size_t row, std::size_t width) {
  constexpr std::size_t kLine = kCacheLine / sizeof(double);
  matrices += row * width;
  for (std::size_t l = 0; l < width; l += kLine) {
    __builtin_prefetch(matrices + l);
    if (l + kLine <= row) continue;
    __builtin_prefetch(matrices + width * width + l);
    __builtin_prefetch(matrices + 2 * width * width + l);
  }
}

/// `metric` is the diagonal of D, or null if that is M squared.
LWSW_INLINE void step_diagonal(const Settings& settings, Entries entries, const double* metric,
                               Terms& terms, CostDerivatives cost) {
  for (std::size_t i = 0; i < settings.width; i += kLanes) {
    const Lanes factor = load(entries.factor + i);
    const Lanes offset = load(terms.offset + i);
    const Lanes diagonal = metric != nullptr ? load(metric + i) : factor * factor;
    store(terms.distance_slope + i, 2 * factor * offset * offset);
    store(terms.penalty_slope + i, factor * diagonal);
    store(terms.penalty_curvature + i, diagonal + 2 * factor * factor);
  }
  descend(settings, entries, 0, settings.n_in, terms, cost,
          largest_magnitude(entries.factor, 1, settings.width));
  for (std::size_t i = 0; i < settings.n_in; ++i) {
    entries.factor[i] = std::max(entries.factor[i], settings.least_factor);
  }
}

/// Steps only the diagonal of a dense metric; the rest of D stays as it is.
LWSW_INLINE void step_diagonal_of_dense(const Settings& settings, double* metric, Entries entries,
                                        Terms& terms, CostDerivatives cost) {
  const std::array matrices = {metric, entries.factor, entries.step_sizes, entries.traces,
                               entries.log_step_sizes};
  const std::size_t count = settings.given.meta ? matrices.size() : 3;
  const std::size_t stride = settings.width + 1;
  double diagonals[matrices.size()][kMaxInputs];
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t i = 0; i < settings.width; ++i) diagonals[k][i] = matrices[k][i * stride];
  }
  step_diagonal(settings, {diagonals[1], diagonals[2], diagonals[3], diagonals[4]}, diagonals[0],
                terms, cost);
  for (std::size_t i = 0; i < settings.n_in; ++i) {
    diagonals[0][i] = diagonals[1][i] * diagonals[1][i];
    for (std::size_t k = 0; k < count; ++k) matrices[k][i * stride] = diagonals[k][i];
  }
}

/// A 4 x 4 block of a matrix product over `depth` terms, or one of padding more. An entry of `left`
/// is `down` before the next row's and `along` before the next term's; the rows of `right` are
/// `width` apart.
LWSW_INLINE Square block_product(const double* left, std::size_t down, std::size_t along,
                                 const double* right, std::size_t width, std::size_t depth) {
  Square block = {};
  Square odd = {};  // Twice as many independent sums keep both multipliers busy.
  for (std::size_t k = 0; k < depth; k += 2, left += 2 * along, right += 2 * width) {
    for (std::size_t i = 0; i < kLanes; ++i) {
      block[i] += left[i * down] * load(right);
      odd[i] += left[i * down + along] * load(right + width);
    }
  }
  return {block[0] + odd[0], block[1] + odd[1], block[2] + odd[2], block[3] + odd[3]};
}

/// D = M'M
LWSW_INLINE void refresh_metric(const double* factor, double* metric, std::size_t n_in) {
  const std::size_t width = padded(n_in);
  for (std::size_t top = 0; top < width; top += kLanes) {
    for (std::size_t left = top; left < width; left += kLanes) {
      const Square block =
          block_product(factor + top, 1, width, factor + left, width, std::min(top + kLanes, n_in));
      const Square mirrored = transposed(block);
      for (std::size_t i = 0; i < kLanes; ++i) {
        store(metric + (top + i) * width + left, block[i]);
        store(metric + (left + i) * width + top, mirrored[i]);
      }
    }
  }
}

LWSW_INLINE void step_full(const Settings& settings, double* metric, Entries entries, Terms& terms,
                           CostDerivatives cost, const double* next) {
  const std::size_t width = settings.width;
  const std::size_t n_in = settings.n_in;
  const bool meta = settings.given.meta;
  const double largest = largest_magnitude(entries.factor, n_in, width);
  alignas(kCacheLine) double products[kLanes][kMaxInputs];
  for (std::size_t top = 0; top < width; top += kLanes) {
    // These rows of M d and M D need only the same rows of M, which have not changed yet.
    const double* rows = entries.factor + top * width;
    Square stretched = {};
    for (std::size_t left = top; left < width; left += kLanes) {
      const Square block =
          block_product(rows + top, width, 1, metric + top * width + left, width, n_in - top);
      for (std::size_t i = 0; i < kLanes; ++i) {
        store(products[i] + left, block[i]);
        stretched[i] += load(rows + i * width + left) * load(terms.offset + left);
      }
    }
    const Lanes stretch = 2 * sums(stretched);
    for (std::size_t i = top; i < std::min(top + kLanes, n_in); ++i) {
      fetch_row(next, i, width);
      const std::size_t at = i * width;
      const Entries row{entries.factor + at, entries.step_sizes + at,
                        meta ? entries.traces + at : nullptr,
                        meta ? entries.log_step_sizes + at : nullptr};
      for (std::size_t l = top; l < width; l += kLanes) {
        store(terms.distance_slope + l, stretch[i - top] * load(terms.offset + l));
        store(terms.penalty_slope + l, load(products[i - top] + l));
      }
      const double row_square = meta ? dot(row.factor, row.factor, width) : 0;
      for (std::size_t l = i; meta && l < n_in; ++l) {
        terms.penalty_curvature[l] =
            metric[l * (width + 1)] + row_square + row.factor[l] * row.factor[l];
      }
      descend(settings, row, i, n_in, terms, cost, largest);
      row.factor[i] = std::max(row.factor[i], settings.least_factor);
    }
  }
  refresh_metric(entries.factor, metric, n_in);
}

LWSW_VECTORISED void step(const Settings& settings, const double* centre, double* metric,
                          Entries entries, const double* x, CostDerivatives cost,
                          const double* next) noexcept {
  Terms terms;
  for (std::size_t i = 0; i < settings.width; i += kLanes) {
    store(terms.offset + i, load(x + i) - load(centre + i));
  }
  if (metric == nullptr) {
    step_diagonal(settings, entries, nullptr, terms, cost);
  } else if (settings.given.diag_only) {
    step_diagonal_of_dense(settings, metric, entries, terms, cost);
  } else {
    step_full(settings, metric, entries, terms, cost, next);
  }
}

}  // namespace

void step_metric(const Settings& settings, FieldTable& table, std::size_t index, const double* x,
                 const CostDerivatives& cost, const Field& next) {
  Field& field = table.fields[index];
  const std::size_t width = settings.width;
  const std::size_t size = table.dense ? width * width : width;
  double* metric = table.dense ? field.matrices.data() : nullptr;
  Entries entries{table.dense ? metric + size : table.shape(index) + width,
                  table.dense ? metric + 2 * size : &field.state[table.layout.step_sizes()],
                  nullptr, nullptr};
  if (settings.given.meta) {
    if (field.adaptation.empty()) {
      field.adaptation.resize(2 * size);
      std::transform(entries.step_sizes, entries.step_sizes + size, &field.adaptation[size],
                     log_step_size);
    }
    entries.traces = field.adaptation.data();
    entries.log_step_sizes = entries.traces + size;
  }
  step(settings, table.shape(index), metric, entries, x, cost, next.matrices.data());
  if (table.dense) table.pack_metric(index);
}

}  // namespace lwsw::lwpr
