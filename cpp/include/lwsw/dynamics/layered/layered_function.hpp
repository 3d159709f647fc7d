#pragma once

#include "lwsw/dynamics/layered/joint_filter.hpp"
#include "lwsw/lwsw/blend.hpp"

namespace lwsw {

/// The default model's answer: a rigid body, plus a linear model on features, plus local models,
/// plus what is left of the latest error, near the latest motion.
class LayeredFunction final : public TorqueFunction {
 public:
  /// All but the first two are in units of `scale`.
  struct Joint {
    double offset = 0;
    double scale = 1;
    double usual = 0;  ///< The mean effort.
    double limit = 0;
    double drift = 0;  ///< The variance of the mean error over a second.
    double scatter = 1;
    double spread = 1;       ///< Real errors over the deviation that the linear model expects,
    double wide_spread = 1;  ///< and the same without the help of the latest error.
    double stiction = 0;     ///< The variance that rest adds.
    double latest_direction = 0;
    double latest_error = 0;
    double persistence = 0;  ///< The share of the latest error that is still there soon after.
    double held_error = 0;   ///< What a lasting surprise adds, at the latest motion alone.
    double local_share = 1;

    void serialize(Archive& archive);
  };

  /// A joint's effort in parts, in units of its scale.
  struct Parts {
    double body, linear, local, recent;
    double deviation;  ///< What the linear model expects of the error.
    double variance;   ///< The part of its square that comes from the weights.
    double doubt;      ///< The same, as large as experience has shown it to be.
    double direction;
    double nearness;  ///< To the latest motion.

    /// The deviation of a prediction, before `spread`. Near the latest motion, stiction is known.
    double expected_error(const Joint& joint) const noexcept {
      return std::sqrt(squared(deviation) +
                       joint.stiction * (1 - squared(direction)) * squared(1 - nearness));
    }

    /// The deviation of the error of `lasting`.
    double usual_error(const Joint& joint) const noexcept {
      return std::sqrt(squared(joint.wide_spread * deviation) +
                       joint.stiction * (1 - squared(direction)));
    }

    double lasting(const Joint& joint) const noexcept {
      return body + linear + joint.local_share * local;
    }
  };

  struct Answer {
    std::array<Parts, kMaxJoints> parts;
    double familiarity;
    double presence;  ///< 1 at the latest motion, and 0 a little way from it.
    double trust;
  };

  explicit LayeredFunction(std::size_t count);

  void answer(Motion motion, Answer& answer) const noexcept;
  double predict(Motion motion, double* effort, double* deviation) const noexcept override;
  void explain(Motion motion, double* efforts) const noexcept override;
  void serialize(Archive& archive) override;

  /// An effort in units of the joint's scale, kept within what arithmetic can square.
  double scaled_effort(std::size_t joint, double effort) const noexcept;

  Basis basis;
  std::vector<Joint> joints;
  std::vector<float> draws;  ///< Per joint and feature, as JointFilter's. Empty before learning.
  Blend local;
  std::vector<double> latest;  ///< The latest motion, scaled.
};

}  // namespace lwsw
