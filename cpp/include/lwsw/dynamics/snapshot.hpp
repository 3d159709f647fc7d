#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lwsw/dynamics/command_convention.hpp"
#include "lwsw/dynamics/torque_model.hpp"

namespace lwsw {

/// What is known about a model apart from its function.
struct ModelRecord {
  std::vector<std::string> joints;
  std::string model;
  CommandConvention convention;
  std::uint64_t n_samples = 0;
  double duration = 0;              ///< Seconds of data learnt.
  std::vector<double> peak_effort;  ///< Largest magnitude that each joint has sustained.

  /// Throws std::invalid_argument for no joints, too many, or repeated names.
  void check() const;
  void serialize(Archive& archive);
};

/// All that prediction needs, frozen at one moment.
struct Snapshot {
  static constexpr const char* kKind = "snapshot";

  ModelRecord record;
  std::unique_ptr<TorqueFunction> function;

  void serialize(Archive& archive);
  std::string to_bytes() const;
};

/// From the bytes of a snapshot or of a whole InverseDynamics. Throws ModelFileError.
std::shared_ptr<const Snapshot> snapshot_from_bytes(std::string_view bytes);

}  // namespace lwsw
