#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "lwsw/common/parameters.hpp"
#include "lwsw/stream/joint_survey.hpp"
#include "lwsw/stream/message_layout.hpp"
#include "lwsw/stream/sampler.hpp"
#include "lwsw/stream/stream_clock.hpp"

namespace lwsw {

struct StreamParameters {
  std::vector<std::string> joints;
  double smoothing = 0.1;
  double torque_delay = 0;
  std::vector<double> torque_scale = {1.0};
  std::vector<std::string> torque_joints;

  Parameters declare();
};

/// Turns messages into samples: maps joints by name, pairs torque with motion, unwraps, filters
/// and differentiates. Topics, bags and tables all come through here. For one thread at a time.
class Stream {
 public:
  /// With `separate_torque`, torque comes from Channel::kTorque and not with the states.
  /// `model_joints` are those of a model that goes on learning. Throws std::invalid_argument.
  Stream(StreamParameters parameters, bool separate_torque,
         const std::vector<std::string>& model_joints = {});

  void push(const JointMessage& message);
  void push(const MessageLayout& layout, std::string_view bytes, Channel channel, double received);
  /// Ends a recording; another may follow.
  void flush();

  /// The samples so far, as Sampler's rows. The caller clears what it has used.
  std::vector<double>& rows() noexcept { return rows_; }
  /// Empty until they are known.
  const std::vector<std::string>& joints() const noexcept { return joints_; }
  const StreamCounts& counts() const noexcept { return counts_; }
  /// Why the latest messages have given no sample, with the remedy.
  std::string problem() const;

 private:
  /// Where each entry of a channel's messages belongs; kept until their names change.
  struct Mapping {
    std::vector<std::string> names;
    std::vector<std::size_t> joint_of;
  };

  /// How much a joint's messages have held, by which those of a second publisher are told apart.
  struct Contents {
    int arrays = 0;
    int poorer_in_a_row = 0;
  };

  void adopt(std::vector<std::string> joints);
  void survey(const JointMessage& message);
  void end_survey();
  void route(const JointMessage& message);
  Drop route_entry(const JointMessage& message, std::size_t entry, std::size_t joint,
                   StreamClock::Reading reading);
  Drop check_contents(std::size_t joint, int arrays);
  /// The message's names or, if it has none, those that its order is known to have.
  const std::vector<std::string>& names_of(const JointMessage& message);
  bool carries_torque(const JointMessage& message) const noexcept;
  std::string tracks_problem() const;

  StreamParameters parameters_;
  bool separate_torque_;
  std::vector<std::string> joints_;
  std::vector<std::string> numbered_names_;
  std::array<Mapping, 2> mappings_;
  std::vector<Contents> contents_;
  JointSurvey survey_;
  std::string survey_problem_;
  StreamClock clock_;
  Sampler sampler_;
  JointMessage decoded_;
  std::vector<double> rows_;
  StreamCounts counts_;
  StreamCounts counts_at_last_sample_;
};

}  // namespace lwsw
