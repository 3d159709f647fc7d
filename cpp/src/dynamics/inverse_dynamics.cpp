#include "lwsw/dynamics/inverse_dynamics.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/common/model_file.hpp"

namespace lwsw {
namespace {

/// A longer step between samples is a gap in the data, in seconds.
constexpr double kLongestPeriod = 0.25;

std::vector<JointType> parse_types(const std::vector<std::string>& names, std::size_t joints) {
  if (!names.empty() && names.size() != joints) {
    throw std::invalid_argument("joint_types has " + std::to_string(names.size()) +
                                " entries for " + std::to_string(joints) + " joints");
  }
  std::vector<JointType> types(joints, JointType::kUnknown);
  for (std::size_t joint = 0; joint < names.size(); ++joint) {
    if (names[joint] == "revolute") types[joint] = JointType::kRevolute;
    if (names[joint] == "prismatic") types[joint] = JointType::kPrismatic;
  }
  return types;
}

}  // namespace

Parameters DynamicsParameters::declare() {
  return {
      {"model", &model, "The learner.", 0, 0, "", {"lwsw", "lwpr", "switching"}},
      {"joint_types",
       &joint_types,
       "Each joint's type. Empty: inferred from the motion. A loaded model keeps its own.",
       0,
       0,
       "",
       {"revolute", "prismatic", "unknown"}},
      {"contact", &contact,
       "Whether the default model looks for a surface that the robot keeps meeting. A loaded model "
       "keeps its own setting."},
  };
}

InverseDynamics::InverseDynamics(std::vector<std::string> joints, DynamicsParameters parameters,
                                 const CommandConvention& convention) {
  assign(parameters.declare());
  record_.joints = std::move(joints);
  record_.model = parameters.model;
  record_.check();
  set_convention(convention);
  record_.peak_effort.assign(record_.joints.size(), 0.0);
  peaks_ = EffortPeaks(record_.joints.size());
  engine_ =
      make_torque_model(record_.model, parse_types(parameters.joint_types, record_.joints.size()),
                        parameters.contact);
}

void InverseDynamics::update(Rows time, Rows position, Rows velocity, Rows acceleration,
                             Rows effort) {
  const std::size_t joints = record_.joints.size();
  require_rows("q", position, position.count, joints);
  require_rows("t", time, position.count, 1);
  require_rows("qd", velocity, position.count, joints);
  require_rows("qdd", acceleration, position.count, joints);
  require_rows("tau", effort, position.count, joints);
  for (std::size_t row = 0; row < position.count; ++row) {
    const double duration = advance_clock(*time[row]);
    engine_->learn(duration, {position[row], velocity[row], acceleration[row]}, effort[row]);
    peaks_.add(duration, effort[row], record_.peak_effort);
    record_.duration += duration;
    ++record_.n_samples;
    snapshot_.reset();
  }
}

double InverseDynamics::advance_clock(double time) {
  const double step = time - last_time_;
  if (record_.n_samples > 0 && step > 0 && step <= kLongestPeriod) period_ = step;
  last_time_ = time;
  return period_;
}

std::shared_ptr<const Snapshot> InverseDynamics::snapshot() {
  if (!snapshot_) snapshot_ = std::make_shared<Snapshot>(Snapshot{record_, engine_->function()});
  return snapshot_;
}

void InverseDynamics::set_convention(const CommandConvention& convention) {
  CommandConvention checked = convention;
  assign(checked.declare());
  checked.check(record_.joints.size());
  record_.convention = std::move(checked);
  snapshot_.reset();
}

void InverseDynamics::resume_with(const ParameterValues& dynamics,
                                  const ParameterValues& convention) {
  const auto require_same = [](const char* name, const std::string& given,
                               const std::string& saved) {
    if (given == saved) return;
    throw std::invalid_argument(std::string("`") + name + "` is " + given +
                                ", but the saved model's is " + saved +
                                "; leave the setting out, or train a new model with it");
  };
  DynamicsParameters wanted;
  wanted.model = record_.model;
  assign(wanted.declare(), dynamics);
  require_same("model", wanted.model, record_.model);
  const CommandConvention& saved = record_.convention;
  CommandConvention changed = saved;
  assign(changed.declare(), convention);
  require_same("target", changed.target, saved.target);
  if (!saved.target_source.empty()) changed.target_source = saved.target_source;
  set_convention(changed);
}

void InverseDynamics::serialize(Archive& archive) {
  archive(record_, last_time_, period_, peaks_);
  archive.require(peaks_.joints() == record_.joints.size(), "its sizes disagree");
  archive.require(period_ > 0 && period_ <= kLongestPeriod, "its sample period is out of range");
  if (archive.loading()) {
    engine_ = make_torque_model(record_.model, parse_types({}, record_.joints.size()));
    snapshot_.reset();
  }
  archive(*engine_);
}

std::string InverseDynamics::to_bytes() {
  return encode_model(kKind, [this](Archive& archive) { serialize(archive); });
}

std::unique_ptr<InverseDynamics> InverseDynamics::from_bytes(std::string_view bytes) {
  std::unique_ptr<InverseDynamics> model;
  decode_model(bytes, [&](const std::string& kind, Archive& archive) {
    if (kind != kKind) throw ModelFileError("the file holds no InverseDynamics model");
    model = std::make_unique<InverseDynamics>(archive);
  });
  return model;
}

std::shared_ptr<const Snapshot> snapshot_from_bytes(std::string_view bytes) {
  std::shared_ptr<const Snapshot> snapshot;
  decode_model(bytes, [&](const std::string& kind, Archive& archive) {
    if (kind == InverseDynamics::kKind) {
      snapshot = InverseDynamics(archive).snapshot();
      return;
    }
    if (kind != Snapshot::kKind) throw ModelFileError("the file holds no InverseDynamics model");
    auto loaded = std::make_shared<Snapshot>();
    archive(*loaded);
    snapshot = std::move(loaded);
  });
  return snapshot;
}

}  // namespace lwsw
