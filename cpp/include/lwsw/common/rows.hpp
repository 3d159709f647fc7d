#pragma once

#include <cstddef>

namespace lwsw {

/// A view of a row-major table that someone else owns.
struct Rows {
  const double* data = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;

  const double* operator[](std::size_t row) const noexcept { return data + row * width; }
};

/// No signal of a robot comes near this magnitude, and its fourth power is still a finite double.
inline constexpr double kLargestValue = 1e60;

/// Whether every value is finite and within kLargestValue.
bool all_usable(const double* values, std::size_t count) noexcept;

/// Throws std::invalid_argument, naming the first bad cell, unless the table has this shape and
/// only usable values.
void require_rows(const char* name, Rows rows, std::size_t count, std::size_t width);

}  // namespace lwsw
