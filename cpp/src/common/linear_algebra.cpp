#include "lwsw/common/linear_algebra.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lwsw/common/kernels.hpp"

namespace lwsw {
namespace {

using Tile = std::array<std::array<double, kLanes>, kLanes>;

/// tile[i][j] = dot(row i of a, row j of b). All the cubic work below goes through here.
LWSW_INLINE Tile dots(const double* a, const double* b, std::size_t stride, std::size_t length) {
  Tile tile;
  for (std::size_t j = 0; j < kLanes; j += 2) {
    Lanes sums[kLanes][2] = {};
    for (std::size_t k = 0; k < length; k += kLanes) {
      const Lanes first = load(b + j * stride + k);
      const Lanes second = load(b + (j + 1) * stride + k);
      for (std::size_t i = 0; i < kLanes; ++i) {
        const Lanes row = load(a + i * stride + k);
        sums[i][0] += row * first;
        sums[i][1] += row * second;
      }
    }
    for (std::size_t i = 0; i < kLanes; ++i) {
      const Lanes& x = sums[i][0];
      const Lanes& y = sums[i][1];
      const Lanes pairs = Lanes{x[0], y[0], x[2], y[2]} + Lanes{x[1], y[1], x[3], y[3]};
      tile[i][j] = pairs[0] + pairs[2];
      tile[i][j + 1] = pairs[1] + pairs[3];
    }
  }
  return tile;
}

/// The inverse of the transpose of the triangular tile on the diagonal at `first`.
LWSW_INLINE Tile inverse_corner(const Square& factor, std::size_t first) {
  Tile inverse = {};
  for (std::size_t j = 0; j < kLanes; ++j) {
    const double* row = factor[first + j] + first;
    for (std::size_t i = 0; i <= j; ++i) {
      inverse[i][j] = ((i == j ? 1 : 0) - dot(inverse[i].data(), row, j)) / row[j];
    }
  }
  return inverse;
}

LWSW_INLINE Lanes times(Lanes row, const Tile& tile) {
  Lanes product = {};
  for (std::size_t k = 0; k < kLanes; ++k) product += row[k] * load(tile[k].data());
  return product;
}

}  // namespace

LWSW_VECTORISED void add_gram(Square& gram, const double* rows, std::size_t length, double factor) {
  for (std::size_t top = 0; top < gram.size; top += kLanes) {
    for (std::size_t left = 0; left <= top; left += kLanes) {
      const Tile tile = dots(rows + top * length, rows + left * length, length, length);
      for (std::size_t i = 0; i < kLanes; ++i) {
        axpy(factor, tile[i].data(), gram[top + i] + left, kLanes);
      }
    }
  }
}

LWSW_VECTORISED void factorise(Square& matrix) {
  for (std::size_t left = 0; left < matrix.size; left += kLanes) {
    const Tile known = dots(matrix[left], matrix[left], matrix.size, left);
    for (std::size_t j = 0; j < kLanes; ++j) {
      const double* pivot_row = matrix[left + j] + left;
      for (std::size_t i = j; i < kLanes; ++i) {
        double* row = matrix[left + i] + left;
        const double rest = row[j] - known[i][j] - dot(row, pivot_row, j);
        row[j] = i == j ? std::sqrt(std::max(1e-13 * row[j], rest)) : rest / pivot_row[j];
      }
    }
    const Tile inverse = inverse_corner(matrix, left);
    for (std::size_t top = left + kLanes; top < matrix.size; top += kLanes) {
      const Tile tile = dots(matrix[top], matrix[left], matrix.size, left);
      for (std::size_t i = 0; i < kLanes; ++i) {
        double* row = matrix[top + i] + left;
        store(row, times(load(row) - load(tile[i].data()), inverse));
      }
    }
  }
}

LWSW_VECTORISED void solve_lower(const Square& factor, double* vector) {
  for (std::size_t i = 0; i < factor.size; ++i) {
    vector[i] = (vector[i] - dot(factor[i], vector, i)) / factor[i][i];
  }
}

LWSW_VECTORISED void solve_upper(const Square& factor, double* vector) {
  for (std::size_t i = factor.size; i-- > 0;) {
    vector[i] /= factor[i][i];
    axpy(-vector[i], factor[i], vector, i);
  }
}

LWSW_VECTORISED Square inverse_root(const Square& factor) {
  Square root(factor.size);
  for (std::size_t left = 0; left < root.size; left += kLanes) {
    const Tile inverse = inverse_corner(factor, left);
    for (std::size_t i = 0; i < kLanes; ++i) store(root[left + i] + left, load(inverse[i].data()));
    for (std::size_t top = 0; top < left; top += kLanes) {
      const Tile tile = dots(root[top] + top, factor[left] + top, root.size, left - top);
      for (std::size_t i = 0; i < kLanes; ++i) {
        store(root[top + i] + left, times(-load(tile[i].data()), inverse));
      }
    }
  }
  return root;
}

LWSW_VECTORISED Square from_root(const Square& root) {
  Square product(root.size);
  for (std::size_t top = 0; top < root.size; top += kLanes) {
    for (std::size_t left = 0; left <= top; left += kLanes) {
      const Tile tile = dots(root[top] + top, root[left] + top, root.size, root.size - top);
      for (std::size_t i = 0; i < kLanes; ++i) store(product[top + i] + left, load(tile[i].data()));
    }
  }
  return product;
}

}  // namespace lwsw
