#pragma once

#include "lwsw/dynamics/layered/layered_function.hpp"

namespace lwsw {

/// Tunes a joint's deviation, and the shares of its last two layers, by the errors of predictions
/// made before the samples were learnt.
class Calibration {
 public:
  /// `effort` is in units of the joint's scale. The errors of a `disturbed` robot widen the
  /// deviation, but do not count as usual.
  void observe(const LayeredFunction::Parts& parts, double effort, bool disturbed,
               LayeredFunction::Joint& joint);
  void serialize(Archive& archive) { archive(local_, recent_, count_); }

 private:
  /// The factor, from 0 to 1, by which a layer's output best predicts the error without it.
  struct Share {
    double update(double output, double error);
    void serialize(Archive& archive) { archive(product, energy); }

    double product = 0;
    double energy = 0;
  };

  Share local_;
  Share recent_;
  std::uint64_t count_ = 0;
};

}  // namespace lwsw
