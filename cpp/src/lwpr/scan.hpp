#pragma once

#include <cstdint>

#include "lwsw/lwpr/field_table.hpp"

namespace lwsw::lwpr {

/// Fields are visited in slices of this many: scratch space then fits on the stack, and sums
/// have one order however many threads share the slices.
inline constexpr std::size_t kSlice = 192;

inline std::size_t slice_count(const FieldTable& table) {
  return (table.size() + kSlice - 1) / kSlice;
}

/// How one input activates the fields of a slice.
struct Scan {
  std::size_t first;  ///< The slice's first field.
  std::size_t size;
  alignas(kCacheLine) double all_distances[kSlice];
  double least_distance;
  /// The fields within reach, in order. The arrays go on to a multiple of kLanes, with valid
  /// indices and activations of 0.
  std::size_t count;
  alignas(kCacheLine) double distances[kSlice + kLanes];
  double activations[kSlice + kLanes];
  std::uint32_t indices[kSlice + kLanes];
};

/// `x` is divided and padded.
void scan(const FieldTable& table, std::size_t slice, const double* x, Kernel kernel, double reach,
          Scan& result) noexcept;

}  // namespace lwsw::lwpr
