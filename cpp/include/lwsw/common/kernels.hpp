#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "lwsw/common/simd.hpp"

/// Small vector operations, to be inlined into LWSW_VECTORISED functions. Sums have a fixed
/// order, so results do not depend on where the data lie in memory.
namespace lwsw {

inline constexpr std::size_t kLanes = 4;
/// Four doubles, with arithmetic lane by lane, also against scalars.
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

/// The smallest multiple of kLanes that holds `count`.
constexpr std::size_t padded(std::size_t count) { return (count + kLanes - 1) / kLanes * kLanes; }

LWSW_INLINE Lanes load(const double* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

LWSW_INLINE void store(double* to, Lanes lanes) {
  // Unlike memcpy, this tells the compiler that nothing but doubles can have changed.
  typedef Lanes Unaligned __attribute__((aligned(sizeof(double))));
  *reinterpret_cast<Unaligned*>(to) = lanes;
}

LWSW_INLINE double sum(Lanes lanes) { return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]); }

LWSW_INLINE double dot(const double* a, const double* b, std::size_t count) {
  Lanes even = {};
  Lanes odd = {};
  std::size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    even += load(a + i) * load(b + i);
    odd += load(a + i + kLanes) * load(b + i + kLanes);
  }
  if (i + kLanes <= count) {
    even += load(a + i) * load(b + i);
    i += kLanes;
  }
  double total = sum(even + odd);
  for (; i < count; ++i) total += a[i] * b[i];
  return total;
}

/// y += factor * x
LWSW_INLINE void axpy(double factor, const double* x, double* y, std::size_t count) {
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) store(y + i, load(y + i) + factor * load(x + i));
  for (; i < count; ++i) y[i] += factor * x[i];
}

/// exp(x) to a relative 1e-15, without calls or branches, so that loops over it vectorise.
/// Gives 0 below -708 and exp(709) above 709; NaN stays NaN.
LWSW_INLINE double vector_exp(double x) {
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves a whole number in the low bits.
  const double clipped = x < -708 ? -708 : (x > 709 ? 709 : x);
  const double shifted = clipped * 0x1.71547652b82fep0 + kRounder;
  const double twos = shifted - kRounder;
  // x = twos * ln 2 + r, with ln 2 in two parts; then the Taylor series of exp(r).
  const double r = (clipped - twos * 0x1.62e42feep-1) - twos * 0x1.a39ef35793c76p-33;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const double high = (1.0 / 40320 + r * (1.0 / 362880)) +
                      r2 * (1.0 / 3628800 + r * (1.0 / 39916800)) + r4 * (1.0 / 479001600);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  bits = (bits + 1023) << 52U;
  double power = 0;
  std::memcpy(&power, &bits, sizeof power);
  return x < -708 ? 0 : (low + r4 * (middle + r4 * high)) * power;
}

/// values[i] = exp(values[i]), as `vector_exp`.
LWSW_INLINE void exp_in_place(double* values, std::size_t count) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) values[i] = vector_exp(values[i]);
}

}  // namespace lwsw
