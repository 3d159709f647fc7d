#pragma once

#include "lwsw/stream/joint_message.hpp"

namespace lwsw {

/// Gives each message its time: its stamp where it has a live one, and otherwise its arrival,
/// measured from the last joint state, so that the two clocks need not agree.
class StreamClock {
 public:
  struct Reading {
    double time;
    bool stamped;
  };

  Reading read(const JointMessage& message);

 private:
  /// Tells a stamp that was set once from that of a paused simulation, where nothing changes.
  struct StampWatch {
    bool live(const JointMessage& message);

    double stamp = 0;
    double since = 0;
    std::vector<double> values;
  };

  StampWatch states_;
  StampWatch torques_;
  double offset_ = 0;  ///< Time minus arrival.
};

}  // namespace lwsw
