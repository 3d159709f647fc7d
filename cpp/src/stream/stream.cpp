#include "lwsw/stream/stream.hpp"

#include <algorithm>
#include <utility>

#include "lwsw/common/joints.hpp"

namespace lwsw {
namespace {

/// After this many poorer messages in a row, the richer publisher has gone.
constexpr int kPoorerToAccept = 200;
/// Seconds. Differentiating twice by such times adds about 0.2 rad/s² of noise for each rad/s.
constexpr double kMostJitter = 0.3e-3;

bool all_zero(const JointMessage& message) {
  return message.channel == Channel::kState && !message.position.empty() &&
         !any_nonzero(message.position) && !any_nonzero(message.velocity) &&
         !any_nonzero(message.effort);
}

}  // namespace

Parameters StreamParameters::declare() {
  return {
      {"joints", &joints,
       "The joints to learn, in the model's order. Empty: a loaded model's, or those that have a "
       "position and a torque in the first half second of the stream."},
      {"smoothing", &smoothing,
       "Length of the centred filter on all signals; never under six messages. Longer suits noisy "
       "sensors, shorter keeps fast motion and sharp friction.",
       0, 2, "s"},
      {"torque_delay", &torque_delay,
       "How much later a torque is stamped than the motion it belongs to: positive for a filtered "
       "sensor, negative for a command that takes time to act.",
       -1e10, 1e10, "s"},
      {"torque_scale", &torque_scale,
       "Factor on the torque before it is learnt, with its sign: one value, or one per joint.",
       -1e9, 1e9},
      {"torque_joints", &torque_joints,
       "The order of a torque message that has no names. Empty: that of `joints`."},
  };
}

Stream::Stream(StreamParameters parameters, bool separate_torque,
               const std::vector<std::string>& model_joints)
    : parameters_(std::move(parameters)), separate_torque_(separate_torque) {
  assign(parameters_.declare());
  if (!parameters_.joints.empty()) {
    require_same_joints(parameters_.joints, model_joints);
    adopt(parameters_.joints);
  } else if (!model_joints.empty()) {
    adopt(model_joints);
  } else if (parameters_.torque_scale.size() != 1) {
    throw std::invalid_argument("a torque_scale for each joint needs `joints`, to fix their order");
  }
  require_factors("torque_scale", parameters_.torque_scale, joints_.size());
  if (parameters_.torque_joints.empty()) parameters_.torque_joints = parameters_.joints;
}

void Stream::adopt(std::vector<std::string> joints) {
  require_joints(joints);
  joints_ = std::move(joints);
  contents_.resize(joints_.size());
  sampler_ = Sampler(joints_.size(), parameters_.smoothing);
}

void Stream::push(const MessageLayout& layout, std::string_view bytes, Channel channel,
                  double received) {
  decoded_.channel = channel;
  decoded_.received = received;
  if (layout.decode(bytes, decoded_)) return push(decoded_);
  ++(channel == Channel::kState ? counts_.messages : counts_.torque_messages);
  counts_.drop(Drop::kMalformed);
}

void Stream::push(const JointMessage& message) {
  ++(message.channel == Channel::kState ? counts_.messages : counts_.torque_messages);
  if (!(std::abs(message.stamp) + std::abs(message.received) < 1e12)) {
    counts_.drop(Drop::kClockJump);
  } else if (all_zero(message)) {
    counts_.drop(Drop::kAllZero);
  } else if (message.size() == 0) {
    counts_.drop(message.channel == Channel::kState ? Drop::kNoPosition : Drop::kNoEffort);
  } else if (names_of(message).empty()) {
    counts_.drop(Drop::kUnnamed);
  } else if (joints_.empty()) {
    survey(message);
  } else {
    route(message);
  }
}

void Stream::flush() {
  if (joints_.empty() && !survey_.messages().empty()) end_survey();
  for (Track& track : sampler_.motion) track.clear();
  for (Track& track : sampler_.torque) track.clear();
  clock_ = {};
}

void Stream::survey(const JointMessage& message) {
  survey_.observe(message, names_of(message), clock_.read(message).time, carries_torque(message));
  if (survey_.complete()) end_survey();
}

void Stream::end_survey() {
  JointSurvey survey = std::exchange(survey_, {});
  std::vector<std::string> joints = survey.usable_joints();
  survey_problem_.clear();
  if (joints.size() > kMaxJoints) {
    survey_problem_ = "the stream has " + std::to_string(joints.size()) + " joints; choose up to " +
                      std::to_string(kMaxJoints) + " with `joints`";
  }
  if (joints.empty() || joints.size() > kMaxJoints) {
    const Drop reason = !joints.empty()     ? Drop::kOtherJoints
                        : survey.saw_pair() ? Drop::kZeroEffort
                                            : Drop::kNoEffort;
    counts_.drop(reason, survey.messages().size());
    return;
  }
  adopt(std::move(joints));
  clock_ = {};
  for (const JointMessage& message : survey.messages()) route(message);
}

const std::vector<std::string>& Stream::names_of(const JointMessage& message) {
  if (!message.names.empty()) return message.names;
  const bool is_state = message.channel == Channel::kState;
  const auto& given = is_state ? parameters_.joints : parameters_.torque_joints;
  if (given.size() == message.size()) return given;
  // A controller's order often differs from the states', so a torque's is never guessed.
  const std::size_t count = is_state && given.empty() ? message.size() : 0;
  numbered_names_.resize(std::min(count, numbered_names_.size()));
  while (numbered_names_.size() < count) {
    numbered_names_.push_back("joint_" + std::to_string(numbered_names_.size() + 1));
  }
  return numbered_names_;
}

bool Stream::carries_torque(const JointMessage& message) const noexcept {
  return (message.channel == Channel::kTorque) == separate_torque_;
}

void Stream::route(const JointMessage& message) {
  Mapping& mapping = mappings_.at(static_cast<std::size_t>(message.channel));
  if (const auto& names = names_of(message); names != mapping.names) {
    mapping.names = names;
    mapping.joint_of.clear();
    for (const std::string& name : names) mapping.joint_of.push_back(index_of(joints_, name));
  }
  const auto ours = [this](std::size_t joint) { return joint < joints_.size(); };
  if (std::none_of(mapping.joint_of.begin(), mapping.joint_of.end(), ours)) {
    return counts_.drop(Drop::kOtherJoints);
  }
  const StreamClock::Reading reading = clock_.read(message);
  Drop drop = Drop::kNone;
  for (std::size_t entry = 0; entry < mapping.joint_of.size(); ++entry) {
    if (!ours(mapping.joint_of[entry])) continue;
    const Drop reason = route_entry(message, entry, mapping.joint_of[entry], reading);
    if (drop == Drop::kNone) drop = reason;
  }
  if (drop != Drop::kNone) counts_.drop(drop);
  sampler_.collect(rows_, counts_);
  if (counts_.samples != counts_at_last_sample_.samples) counts_at_last_sample_ = counts_;
}

Drop Stream::route_entry(const JointMessage& message, std::size_t entry, std::size_t joint,
                         StreamClock::Reading reading) {
  const double effort = message.entry(message.effort, entry);
  if (carries_torque(message) && std::isnan(effort)) return Drop::kNoEffort;
  Drop drop = Drop::kNone;
  if (message.channel == Channel::kState) {
    const double position = message.entry(message.position, entry);
    const double velocity = message.entry(message.velocity, entry);
    if (std::isnan(position)) return Drop::kNoPosition;
    drop = check_contents(joint, (std::isnan(velocity) ? 1 : 2) + (std::isnan(effort) ? 0 : 1));
    if (drop != Drop::kNone) return drop;
    drop = sampler_.motion[joint].add({reading.time, velocity, position});
    if (!reading.stamped && std::isnan(velocity) && sampler_.motion[joint].jitter() > kMostJitter) {
      sampler_.torque[joint].clear();
      return Drop::kJitter;
    }
  }
  if (!carries_torque(message) || drop == Drop::kPositionJump) return drop;
  Track::Point torque{reading.time - parameters_.torque_delay,
                      effort * per_joint(parameters_.torque_scale, joint)};
  torque.held = separate_torque_ && !reading.stamped;
  const Drop torque_drop = sampler_.torque[joint].add(torque);
  return drop != Drop::kNone ? drop : torque_drop;
}

Drop Stream::check_contents(std::size_t joint, int arrays) {
  Contents& contents = contents_[joint];
  if (arrays < contents.arrays && ++contents.poorer_in_a_row < kPoorerToAccept) {
    return Drop::kIncomplete;
  }
  if (arrays > contents.arrays) sampler_.motion[joint].clear();
  contents.arrays = arrays;
  contents.poorer_in_a_row = 0;
  return Drop::kNone;
}

}  // namespace lwsw
