#include "lwsw/stream/velocity_check.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lwsw {
namespace {

constexpr double kMemorySeconds = 2;
// Speeds, in rad/s or m/s: none at all; more than an encoder's noise; enough to compare scales;
// enough that no sensor's noise explains it.
constexpr double kZero = 1e-7;
constexpr double kCreeping = 0.005;
constexpr double kMoving = 0.02;
constexpr double kFast = 0.1;
/// Noise and lag also part the two, but only a wrong scale keeps them this much in step.
constexpr double kInStep = 0.9;
constexpr double kUnrelated = 0.4;
constexpr double kLargestRatio = 1.35;

}  // namespace

bool VelocityCheck::observe(double reported, double rate, double period) noexcept {
  filled_with_zeros_ =
      std::abs(reported) < kZero && (filled_with_zeros_ || std::abs(rate) > kCreeping);
  if (filled_with_zeros_ || std::isnan(reported)) {
    reported_squared_ = product_ = rate_squared_ = 0;
    return false;
  }
  const double share = period / kMemorySeconds;
  reported_squared_ += share * (reported * reported - reported_squared_);
  product_ += share * (reported * rate - product_);
  rate_squared_ += share * (rate * rate - rate_squared_);
  return true;
}

bool VelocityCheck::fits() const noexcept {
  const auto [slower, faster] = std::minmax(reported_squared_, rate_squared_);
  if (slower > kFast * kFast && agreement() < kUnrelated) return false;
  if (faster < kMoving * kMoving || !(agreement() > kInStep)) return true;
  const double ratio = product_ / rate_squared_;
  return ratio > 1 / kLargestRatio && ratio < kLargestRatio;
}

std::string VelocityCheck::complaint() const {
  if (agreement() < kUnrelated) {
    return " is unrelated to the rate of its position; check the order of the velocities";
  }
  std::ostringstream text;
  text.precision(3);
  text << " is " << product_ / rate_squared_
       << " times the rate of its position; check its unit and sign, and the stamps";
  return text.str();
}

}  // namespace lwsw
