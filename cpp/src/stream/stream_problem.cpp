// Stream::problem: why nothing is being learnt, in words for the user.

#include <algorithm>
#include <sstream>

#include "lwsw/common/joints.hpp"
#include "lwsw/stream/stream.hpp"

namespace lwsw {
namespace {

/// Seconds by which a track may trail the newest before its joint counts as missing.
constexpr double kSilence = 1.5;

const char* explain(Drop reason) {
  switch (reason) {
    case Drop::kMalformed:
      return "the messages cannot be decoded as their type";
    case Drop::kUnnamed:
      return "the messages have no joint names; give their order, one name for each value, in "
             "`joints` or, for a torque topic, `torque_joints`";
    case Drop::kNoPosition:
      return "position is absent, not finite or not one value per joint";
    case Drop::kNoEffort:
      return "effort is absent, not finite or not one value per joint; enable the driver's effort "
             "interface, or set `torque_topic` to a topic that has their torque";
    case Drop::kAllZero:
      return "position, velocity and effort are zero in every message; is the driver running?";
    case Drop::kZeroEffort:
      return "effort is zero in every message; enable the driver's effort interface, or set "
             "`torque_topic` to the commanded torque";
    case Drop::kRepeatedStamp:
      return "the stamps do not advance; is the simulation paused?";
    case Drop::kClockJump:
      return "the stamps jump, or are more than 0.25 s apart; use a topic of at least 5 Hz";
    case Drop::kJitter:
      return "the joint states have neither stamps nor velocities, and arrive too unevenly to "
             "differentiate; have the driver fill in one of the two";
    case Drop::kPositionJump:
      return "positions jump between messages; they must be in radians or metres, and from one "
             "publisher";
    default:
      return nullptr;
  }
}

double newest(const std::vector<Track>& tracks) {
  double time = kAbsent;
  for (const Track& track : tracks) {
    if (track.size() > 0) time = std::fmax(time, track.last_time());
  }
  return time;
}

std::vector<std::string> silent(const std::vector<Track>& tracks,
                                const std::vector<std::string>& joints) {
  const double now = newest(tracks);
  std::vector<std::string> names;
  for (std::size_t joint = 0; joint < tracks.size(); ++joint) {
    if (tracks[joint].size() == 0 || tracks[joint].last_time() < now - kSilence) {
      names.push_back(joints[joint]);
    }
  }
  if (names.size() == tracks.size()) names.clear();  // That is no fault of particular joints.
  return names;
}

}  // namespace

std::string Stream::problem() const {
  const StreamCounts& before = counts_at_last_sample_;
  if (counts_.messages == 0) return "no joint states have arrived; check the topic's name";
  if (separate_torque_ && counts_.torque_messages == 0) {
    return "no torque has arrived; check `torque_topic` and `torque_type`";
  }
  if (!survey_problem_.empty()) return survey_problem_;
  std::array<std::uint64_t, kDropNames.size()> drops{};
  std::transform(counts_.drops.begin(), counts_.drops.end(), before.drops.begin(), drops.begin(),
                 std::minus());
  const auto count = [&](Drop reason) { return drops.at(static_cast<std::size_t>(reason)); };
  if (count(Drop::kUnnamed) > 0) return explain(Drop::kUnnamed);
  if (std::string text = tracks_problem(); !text.empty()) return text;
  const auto commonest =
      static_cast<Drop>(std::max_element(drops.begin(), drops.end()) - drops.begin());
  if (commonest == Drop::kOtherJoints) {
    const Mapping& mapping = mappings_[newest(sampler_.motion) > -kLargestValue ? 1 : 0];
    return "the messages have the joints " + join_names(mapping.names) + ", but not " +
           join_names(joints_) + "; check `joints` and the model";
  }
  if (const char* text = explain(commonest)) return text;
  if (counts_.samples == 0) return "the stream is too short: it needs about half a second";
  return "the joint states have stopped";
}

std::string Stream::tracks_problem() const {
  std::ostringstream text;
  text.precision(3);
  for (const auto* tracks : {&sampler_.motion, &sampler_.torque}) {
    const std::vector<std::string> names = silent(*tracks, joints_);
    if (names.empty()) continue;
    text << "no finite position and torque arrive for " << join_names(names)
         << "; check their names, or leave them out of `joints`";
    return text.str();
  }
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    const VelocityCheck& check = sampler_.velocity_checks[joint];
    if (!check.fits()) return "the velocity of " + joints_[joint] + check.complaint();
  }
  const double lag = newest(sampler_.motion) - newest(sampler_.torque);
  if (std::abs(lag) > kSilence) {
    text << "the torque is " << std::abs(lag) << " s " << (lag > 0 ? "behind" : "ahead of")
         << " the joint states; check that both topics still publish and share a clock, or set "
            "`torque_delay`";
  }
  return text.str();
}

}  // namespace lwsw
