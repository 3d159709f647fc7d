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
      tile[i][j] = sum(sums[i][0]);
      tile[i][j + 1] = sum(sums[i][1]);
    }
  }
  return tile;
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
  std::vector<double> inverse_pivot(matrix.size);
  for (std::size_t top = 0; top < matrix.size; top += kLanes) {
    for (std::size_t left = 0; left <= top; left += kLanes) {
      const Tile tile = dots(matrix[top], matrix[left], matrix.size, left);
      for (std::size_t j = left; j < left + kLanes; ++j) {
        for (std::size_t i = std::max(top, j); i < top + kLanes; ++i) {
          double rest = matrix[i][j] - tile[i - top][j - left];
          for (std::size_t k = left; k < j; ++k) rest -= matrix[i][k] * matrix[j][k];
          if (i == j) {
            matrix[i][i] = std::sqrt(std::max(1e-13 * matrix[i][i], rest));
            inverse_pivot[i] = 1 / matrix[i][i];
          } else {
            matrix[i][j] = rest * inverse_pivot[j];
          }
        }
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
  for (std::size_t top = 0; top < root.size; top += kLanes) {
    for (std::size_t left = top; left < root.size; left += kLanes) {
      const Tile tile = dots(root[top] + top, factor[left] + top, root.size, left - top);
      for (std::size_t j = left; j < left + kLanes; ++j) {
        const double inverse_pivot = 1 / factor[j][j];
        for (std::size_t i = top; i < top + kLanes; ++i) {
          double rest = (i == j ? 1 : 0) - tile[i - top][j - left];
          for (std::size_t k = left; k < j; ++k) rest -= root[i][k] * factor[j][k];
          root[i][j] = rest * inverse_pivot;
        }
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
