#pragma once

#include "lwsw/dynamics/layered/layered_function.hpp"

namespace lwsw {

/// Tunes a joint's deviation, and the shares of its last two layers, by the errors of predictions
/// made before the samples were learnt.
class Calibration {
 public:
  /// Takes any single row, noise included. `effort` is in units of the joint's scale.
  void observe_row(const LayeredFunction::Parts& parts, double effort,
                   LayeredFunction::Joint& joint);
  /// Takes the mean of a window in which the robot was undisturbed.
  void observe_mean(const LayeredFunction::Parts& parts, double effort,
                    LayeredFunction::Joint& joint);
  /// After a change of load, errors persist more than they used to.
  void begin_change() noexcept { recent_ = {}; }
  void serialize(Archive& archive) { archive(local_, recent_, count_); }

 private:
  /// The factor, from 0 to 1, by which a layer's output best predicts the error without it.
  struct Share {
    double update(double output, double error);
    void serialize(Archive& archive) { archive(product, energy); }

    double product = 0;
    double energy = 0;
  };

  /// The rate at which to adapt while little has been seen.
  double eagerness() const noexcept { return 4 / (static_cast<double>(count_) + 8); }

  Share local_;
  Share recent_;
  std::uint64_t count_ = 0;
};

}  // namespace lwsw
