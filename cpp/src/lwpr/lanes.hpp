#pragma once

#include <array>

#include "lwsw/common/kernels.hpp"

/// Arithmetic on four fields at once, one to a lane.
namespace lwsw::lwpr {

using Mask = decltype(Lanes{} < Lanes{});

LWSW_INLINE Lanes splat(double value) { return Lanes{value, value, value, value}; }
LWSW_INLINE Lanes only(Mask mask, Lanes values) { return Lanes(mask & Mask(values)); }
LWSW_INLINE Lanes choose(Mask mask, Lanes chosen, Lanes otherwise) {
  return Lanes((mask & Mask(chosen)) | (~mask & Mask(otherwise)));
}
LWSW_INLINE Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
LWSW_INLINE Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }

LWSW_INLINE Lanes swap_halves(Lanes a) { return Lanes{a[2], a[3], a[0], a[1]}; }
LWSW_INLINE bool any(Mask mask) {
  const Mask folded = mask | Mask(swap_halves(Lanes(mask)));
  return (static_cast<std::uint64_t>(folded[0]) | static_cast<std::uint64_t>(folded[1])) != 0;
}

LWSW_INLINE Lanes square_root(Lanes values) {
  Lanes roots;
  for (std::size_t lane = 0; lane < kLanes; ++lane) roots[lane] = __builtin_sqrt(values[lane]);
  return roots;
}

#ifdef __clang__
#define LWSW_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LWSW_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, Mask{__VA_ARGS__})
#endif
LWSW_INLINE Lanes evens(Lanes a, Lanes b) { return LWSW_SHUFFLE(a, b, 0, 4, 2, 6); }
LWSW_INLINE Lanes odds(Lanes a, Lanes b) { return LWSW_SHUFFLE(a, b, 1, 5, 3, 7); }
LWSW_INLINE Lanes lows(Lanes a, Lanes b) { return LWSW_SHUFFLE(a, b, 0, 1, 4, 5); }
LWSW_INLINE Lanes highs(Lanes a, Lanes b) { return LWSW_SHUFFLE(a, b, 2, 3, 6, 7); }
#undef LWSW_SHUFFLE

using Square = std::array<Lanes, kLanes>;

LWSW_INLINE Square transposed(const Square& rows) {
  const Lanes a = evens(rows[0], rows[1]);
  const Lanes b = odds(rows[0], rows[1]);
  const Lanes c = evens(rows[2], rows[3]);
  const Lanes d = odds(rows[2], rows[3]);
  return {lows(a, c), lows(b, d), highs(a, c), highs(b, d)};
}

/// Calls `work(width)`, with a constant for the commonest widths: up to four inputs, and the
/// motion of six or seven joints. Their loops then unroll.
template <class Work>
LWSW_INLINE auto with_width(std::size_t width, const Work& work) {
  if (width == 4) return work(4);
  if (width == 20) return work(20);
  if (width == 24) return work(24);
  return work(width);
}
#define LWSW_INLINE_LAMBDA __attribute__((always_inline))

/// The sum of each row.
LWSW_INLINE Lanes sums(const Square& rows) {
  const Lanes first = evens(rows[0], rows[1]) + odds(rows[0], rows[1]);
  const Lanes second = evens(rows[2], rows[3]) + odds(rows[2], rows[3]);
  return lows(first, second) + highs(first, second);
}

}  // namespace lwsw::lwpr
