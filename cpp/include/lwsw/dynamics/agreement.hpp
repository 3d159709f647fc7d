#pragma once

#include <string>

#include "lwsw/common/rows.hpp"
#include "lwsw/dynamics/snapshot.hpp"

namespace lwsw {

/// Whether samples can be of the robot that a model learnt, in the same unit and sign. A payload
/// or unfamiliar motion is no contradiction, and so there may be no telling.
class Agreement {
 public:
  void add(const Snapshot& model, Motion motion, const double* effort);

  /// What is grossly wrong, with the remedy; empty if nothing is.
  std::string contradiction(const ModelRecord& record) const;
  /// Whether the samples are large enough to tell, and close to the predictions.
  bool confirmed() const;

 private:
  /// Sums over the samples.
  struct Sums {
    double measured_squared = 0;
    double predicted_squared = 0;
    double error_squared = 0;
    double variance = 0;
    double telling_squared = 0;

    void add(double measured, double predicted, double deviation, double peak);
    /// Whether the error exceeds this share of the larger signal, and is far past the deviation.
    bool error_exceeds(double share) const;
  };

  /// Whether one factor, far from 1, turns the predictions into the torques of all joints.
  bool scaled_alike(std::size_t joints) const;

  Sums all_;
  std::array<Sums, kMaxJoints> joints_{};
};

}  // namespace lwsw
