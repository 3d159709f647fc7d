#include "scan.hpp"

#include <algorithm>
#include <limits>

#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"

namespace lwsw::lwpr {
namespace {

using Shapes = std::array<const double*, kLanes>;

LWSW_INLINE Lanes diagonal_distances(const Shapes& shapes, const double* x, std::size_t width) {
  Square squares = {};
  for (std::size_t i = 0; i < width; i += kLanes) {
    const Lanes inputs = load(x + i);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Lanes stretched = (inputs - load(shapes[lane] + i)) * load(shapes[lane] + width + i);
      squares[lane] += stretched * stretched;
    }
  }
  return sums(squares);
}

LWSW_INLINE Lanes dense_distance(const double* shape, const double* x, std::size_t width) {
  alignas(kCacheLine) double offset[kMaxInputs];
  const double* packed = shape + width;
  Lanes total = {};
  for (std::size_t column = 0; column < width; column += kLanes) {
    const Lanes offsets = load(x + column) - load(shape + column);
    store(offset + column, offsets);
    Square products = {};
    for (std::size_t row = 0; row <= column; row += kLanes) {
      for (std::size_t k = 0; k < kLanes; ++k, packed += kLanes) {
        products[k] += offset[row + k] * load(packed);
      }
    }
    total += offsets * ((products[0] + products[1]) + (products[2] + products[3]));
  }
  return total;
}

LWSW_INLINE Lanes dense_distances(const Shapes& shapes, const double* x, std::size_t width) {
  Square parts;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    parts[lane] = dense_distance(shapes[lane], x, width);
  }
  // Learning only the diagonal of a dense metric can leave it indefinite; overflow gives NaN.
  const Lanes distances = sums(parts);
  return choose(distances == distances, greater(distances, Lanes{}), splat(INFINITY));
}

template <bool kDense>
LWSW_INLINE void measure(const FieldTable& table, const double* x, std::size_t width,
                         Scan& result) {
  const std::size_t step = kDense ? table.shape_size : 2 * width;
  const std::size_t size = result.size;
  const double* first = table.shape(result.first);
  const double* last = first + (size - 1) * step;
  Lanes least = splat(INFINITY);
  for (std::size_t at = 0; at < size; at += kLanes, first += kLanes * step) {
    const std::size_t left = size - at;
    const Shapes shapes = left >= kLanes
                              ? Shapes{first, first + step, first + 2 * step, first + 3 * step}
                              : Shapes{first, left > 2 ? first + step : last, last, last};
    const Lanes distances =
        kDense ? dense_distances(shapes, x, width) : diagonal_distances(shapes, x, width);
    store(result.all_distances + at, distances);
    least = lesser(distances, least);
  }
  least = lesser(least, swap_halves(least));
  result.least_distance = std::min(least[0], least[1]);
}

LWSW_VECTORISED void scan_slice(const FieldTable& table, const double* x, Kernel kernel,
                                double reach, Scan& result) noexcept {
  with_width(table.layout.width, [&](std::size_t width) LWSW_INLINE_LAMBDA {
    table.dense ? measure<true>(table, x, width, result) : measure<false>(table, x, width, result);
  });

  // Without branches, which would be guessed wrong half of the time.
  const auto first = static_cast<std::uint32_t>(result.first);
  const auto size = static_cast<std::uint32_t>(result.size);
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::uint32_t at = 0; at < size; ++at) {
    const double distance = result.all_distances[at];
    result.indices[count] = first + at;
    result.distances[count] = distance;
    count += distance < reach ? 1 : 0;
  }
  result.count = count;
  std::fill_n(result.indices + count, kLanes, first);
  store(result.distances + count, splat(1e9));

  const std::size_t end = padded(count);
  if (kernel.bisquare) {  // NOLINT(bugprone-branch-clone): it cannot see into the pragmas.
#pragma omp simd
    for (std::size_t k = 0; k < end; ++k) {
      result.activations[k] = Kernel::bisquare_at(result.distances[k]);
    }
  } else {
#pragma omp simd
    for (std::size_t k = 0; k < end; ++k) {
      result.activations[k] = Kernel::gaussian_at(result.distances[k]);
    }
  }
}

}  // namespace

void scan(const FieldTable& table, std::size_t slice, const double* x, Kernel kernel, double reach,
          Scan& result) noexcept {
  result.first = slice * kSlice;
  result.size = std::min(kSlice, table.size() - result.first);
  scan_slice(table, x, kernel, reach, result);
}

}  // namespace lwsw::lwpr
