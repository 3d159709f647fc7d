#pragma once

#include <array>
#include <vector>

namespace lwsw {

/// A centred low-pass filter on evenly spaced signals, and the derivatives of what it passes.
/// Every signal gets the same filter and delay, so linear relations between them survive.
class Smoother {
 public:
  /// Starts again, with a window about `width` seconds long on samples `period` seconds apart.
  void reset(std::size_t signals, double period, double width);
  /// Sets a signal's newest value; `advance` follows once all are set.
  void set(std::size_t signal, double value) noexcept;
  /// Whether the window is now full.
  bool advance() noexcept;

  /// Samples by which the results trail the newest.
  std::size_t delay() const noexcept { return length_ / 2; }
  /// The filtered signal, or its first or second derivative, at the window's centre.
  double derivative(std::size_t signal, std::size_t order) const noexcept;
  /// The signal at the window's centre, as it was set.
  double centre(std::size_t signal) const noexcept { return window(signal)[delay()]; }

 private:
  const double* window(std::size_t signal) const noexcept {
    return history_.data() + 2 * length_ * signal + next_;
  }

  std::array<std::vector<double>, 3> taps_;
  std::vector<double> history_;  ///< A ring per signal, written twice so that it reads as one run.
  std::size_t length_ = 0;
  std::size_t next_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace lwsw
