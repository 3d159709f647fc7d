#include "lwsw/common/rows.hpp"

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace lwsw {

bool all_usable(const double* values, std::size_t count) noexcept {
  bool usable = true;
  for (std::size_t i = 0; i < count; ++i) usable &= std::abs(values[i]) <= kLargestValue;
  return usable;
}

void require_rows(const char* name, Rows rows, std::size_t count, std::size_t width) {
  if (rows.width == width && rows.count == count && all_usable(rows.data, count * width)) return;
  std::ostringstream message;
  message << name;
  if (rows.width != width) {
    message << " has " << rows.width << " columns, but the model takes " << width;
  } else if (rows.count != count) {
    message << " has " << rows.count << " rows, but " << count << " are needed";
  } else {
    std::size_t cell = 0;
    while (all_usable(rows.data + cell, 1)) ++cell;
    message << " holds " << rows.data[cell] << " in row " << cell / width << ", column "
            << cell % width << "; values must be finite and within " << kLargestValue;
  }
  throw std::invalid_argument(message.str());
}

}  // namespace lwsw
