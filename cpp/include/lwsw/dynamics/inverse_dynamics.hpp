#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lwsw/common/parameters.hpp"
#include "lwsw/common/rows.hpp"
#include "lwsw/dynamics/effort_peaks.hpp"
#include "lwsw/dynamics/snapshot.hpp"

namespace lwsw {

struct DynamicsParameters {
  std::string model = "lwsw";
  std::vector<std::string> joint_types;
  bool contact = true;

  Parameters declare();
};

/// Learns the torque that a motion needs. For one thread at a time; others predict from snapshots.
class InverseDynamics {
 public:
  static constexpr const char* kKind = "inverse_dynamics";

  explicit InverseDynamics(std::vector<std::string> joints, DynamicsParameters parameters = {},
                           const CommandConvention& convention = {});
  /// Loads the state that `serialize` saved.
  explicit InverseDynamics(Archive& archive) { serialize(archive); }

  /// Learns rows of one value per joint, in order; `time` has one column, in seconds. Throws
  /// std::invalid_argument, having learnt nothing, if any value is unusable.
  void update(Rows time, Rows position, Rows velocity, Rows acceleration, Rows effort);
  /// Reflects every sample learnt. Built on demand, and kept until the model changes.
  std::shared_ptr<const Snapshot> snapshot();

  const ModelRecord& record() const noexcept { return record_; }
  const TorqueModel& engine() const noexcept { return *engine_; }
  void set_convention(const CommandConvention& convention);
  /// Applies the settings that were given for a run that goes on from this loaded model. What it
  /// is, and what it learnt, stay on record: settings that say otherwise throw
  /// std::invalid_argument. Calling a measured target commanded would apply gravity twice.
  void resume_with(const ParameterValues& dynamics, const ParameterValues& convention);

  void serialize(Archive& archive);
  std::string to_bytes();
  /// Throws ModelFileError.
  static std::unique_ptr<InverseDynamics> from_bytes(std::string_view bytes);

 private:
  /// The seconds that a sample at `time` stands for: gaps and steps of the clock are not data.
  double advance_clock(double time);

  ModelRecord record_;
  std::unique_ptr<TorqueModel> engine_;
  double last_time_ = 0;
  double period_ = 0.01;
  EffortPeaks peaks_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace lwsw
