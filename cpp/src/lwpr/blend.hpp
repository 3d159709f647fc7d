#pragma once

#include <optional>

#include "lwsw/lwpr/output.hpp"
#include "scan.hpp"

/// One output's prediction, in divided units; `x` is padded. Nothing here allocates.
namespace lwsw::lwpr {

struct Answer {
  double value = 0;
  double deviation = INFINITY;
  double weight = 0;                 ///< The sum of the activations that answer; 0 if none does.
  double least_distance = INFINITY;  ///< To any field, trusted or not.
};

/// The blend of the trusted fields that are more active than the cutoff (Klanke et al. 2008,
/// equation 1), or else the fallback.
Answer answer(const Settings& settings, const Output& output, const double* x,
              bool with_deviation) noexcept;

struct Nearest {
  std::size_t index;
  double distance;
};
/// The nearest trusted field, or else the nearest of all.
std::optional<Nearest> nearest_field(const FieldTable& table, const double* x) noexcept;

/// Where no field answers: the nearest field's prediction, which fades with distance into its mean
/// target and stays within the targets seen.
struct Fallback {
  Fallback(const Settings& settings, const Output& output, const double* x) noexcept;

  double value = 0;
  Nearest field{};
  /// value = mean target + share * departure. The share is 0 wherever the value is constant.
  double departure = 0;
  double share = 0;
};

/// The two factors of a field's variance = noise (1 + activation leverage).
struct Uncertainty {
  double noise;
  double leverage;
};
/// Also writes the field's scores.
Uncertainty uncertainty(const Settings& settings, const Field& field, const double* x,
                        double* scores) noexcept;

}  // namespace lwsw::lwpr
