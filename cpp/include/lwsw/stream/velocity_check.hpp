#pragma once

#include <string>

namespace lwsw {

/// Compares a joint's reported velocity with the rate of its position, over the last seconds.
class VelocityCheck {
 public:
  /// Takes both, `period` seconds after the last. False if the report is of no use: absent, or
  /// the zeros that some drivers fill in.
  bool observe(double reported, double rate, double period) noexcept;
  /// False if they clearly differ: a wrong unit, sign, joint order or clock.
  bool fits() const noexcept;
  /// The end of a sentence about the velocity, for when it does not fit.
  std::string complaint() const;

 private:
  /// The square of their correlation.
  double agreement() const noexcept {
    return product_ * product_ / (reported_squared_ * rate_squared_);
  }

  double reported_squared_ = 0;
  double product_ = 0;
  double rate_squared_ = 0;
  bool filled_with_zeros_ = false;
};

}  // namespace lwsw
