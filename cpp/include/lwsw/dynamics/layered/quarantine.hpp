#pragma once

#include "lwsw/dynamics/sample.hpp"

namespace lwsw {

/// Holds back samples that contradict the model, until it is clear whether they were a push,
/// which is dropped, or a change of the robot, which is learnt.
class Quarantine {
 public:
  struct Verdict {
    std::vector<Sample> samples;  ///< To be learnt, in order.
    bool changed = false;
  };

  /// `surprise` is the largest error in usual deviations. `contradiction` is the same among
  /// the joints of which the model is sure.
  /// `moving` is the part of `duration` in which the robot moved.
  Verdict judge(const Sample& sample, double duration, double moving, double surprise,
                double contradiction);

  bool holding() const noexcept { return lasted_ > 0; }
  /// Whether the surprise has lasted longer than a push does.
  bool persistent() const noexcept;
  void serialize(Archive& archive, std::size_t joints);

 private:
  std::vector<Sample> held_;
  std::size_t disturbed_ = 0;  ///< The held samples up to the last surprising one.
  double lasted_ = 0;
  double moved_ = 0;
  double calm_ = 0;
  double dropped_ = 0;  ///< Seconds of motion lately taken for pushes.
};

}  // namespace lwsw
