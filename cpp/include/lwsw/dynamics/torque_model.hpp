#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "lwsw/common/archive.hpp"
#include "lwsw/common/joints.hpp"

namespace lwsw {

enum class JointType : std::uint8_t { kUnknown, kRevolute, kPrismatic };

/// One value per joint in each array, in SI units.
struct Motion {
  const double* position;
  const double* velocity;
  const double* acceleration;
};

/// The layers of the default model: rigid body, features, local models and the recent error.
inline constexpr std::size_t kLayers = 4;

/// The part of a model that answers queries. Immutable, so any number of threads may share it.
class TorqueFunction {
 public:
  virtual ~TorqueFunction() = default;
  /// Writes each joint's effort and its deviation, and returns the trust, from 0 to 1.
  /// The motion must be usable. Never allocates or waits.
  virtual double predict(Motion motion, double* effort, double* deviation) const noexcept = 0;
  /// Writes kLayers rows: each joint's effort by the first layer, by the first two, and so on.
  virtual void explain(Motion motion, double* efforts) const noexcept = 0;
  /// 0 in free motion, 1 in contact with a surface; for a switching model, the active piece.
  virtual std::size_t regime(Motion /*motion*/) const noexcept { return 0; }
  /// Loading starts from the `function()` of a new TorqueModel of the same kind and size.
  virtual void serialize(Archive& archive) = 0;
};

/// A learner of torque from motion: the engine of InverseDynamics, which checks its input.
class TorqueModel {
 public:
  virtual ~TorqueModel() = default;
  /// Learns a sample that stands for `duration` seconds of data.
  virtual void learn(double duration, Motion motion, const double* effort) = 0;
  /// A copy of what prediction needs, reflecting every sample learnt. Never alters later learning.
  virtual std::unique_ptr<TorqueFunction> function() = 0;
  /// As given, or as inferred so far.
  virtual std::vector<JointType> joint_types() const = 0;
  /// Local models per joint.
  virtual std::vector<std::size_t> n_models() const = 0;
  /// Carries the whole learning state. Loading starts from a new model of the same kind and size.
  virtual void serialize(Archive& archive) = 0;
};

/// A new engine of kind "lwsw", "lwpr" or "switching", with one type per joint.
std::unique_ptr<TorqueModel> make_torque_model(const std::string& kind,
                                               const std::vector<JointType>& types,
                                               bool contact = true);

}  // namespace lwsw
