#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "lwsw/dynamics/agreement.hpp"
#include "lwsw/dynamics/inverse_dynamics.hpp"
#include "lwsw/runtime/hand_over.hpp"
#include "lwsw/runtime/intake.hpp"
#include "lwsw/runtime/residual.hpp"
#include "lwsw/runtime/served_model.hpp"

namespace lwsw {

struct LearnerSettings {
  StreamParameters stream;
  bool separate_torque = false;
  /// Those that were given, in place of the defaults or of a loaded model's.
  ParameterValues dynamics;
  ParameterValues convention;
  bool check_loaded_model = true;
};

struct LearnerReport {
  Intake::Report intake;
  ModelRecord record;  ///< Without joints while there is no model.
  std::vector<std::size_t> n_models;
  std::vector<double> recent_error;
  std::string obstacle;  ///< What keeps it from learning the samples that it gets.
};

/// Learns from an Intake on a thread of its own, and hands over snapshots. Any thread but a
/// real-time one may call its members.
class Learner {
 public:
  /// `replace` must follow, to choose the first model.
  Learner(LearnerSettings settings, std::shared_ptr<HandOver<ServedModel>> served);
  ~Learner() { stop(); }
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  Intake& intake() noexcept { return intake_; }
  void set_learning(bool learning) noexcept { learning_ = learning; }
  /// The listener runs on the learner's thread.
  void set_listener(ResidualListener listener);

  /// Goes on from a model file's bytes, or afresh if there are none. First passes `keep` the bytes
  /// of the model that it replaces, if that has learnt anything. If either throws, nothing changes.
  void replace(std::string_view bytes, const std::function<void(const std::string&)>& keep);
  /// The model file; empty while nothing has been learnt.
  std::string to_bytes();
  LearnerReport report() const;
  /// Learns the samples that wait, and ends the thread.
  void stop();

 private:
  /// Until the stream confirms a loaded model, its samples are held back a stretch at a time, and
  /// learnt only if they do not contradict it.
  struct Probation {
    Agreement agreement;
    std::vector<double> rows;
    double seconds = 0;
  };

  void run();
  void work(const std::vector<double>& rows);
  void examine(const double* row);
  void learn(const double* row);
  void hand_over();
  /// The joints that clients may rely on: the model's, unless the stream has none of them.
  std::vector<std::string> pinned_joints() const;
  std::unique_ptr<InverseDynamics> new_model(const std::vector<std::string>& joints) const;

  const LearnerSettings settings_;
  const std::shared_ptr<HandOver<ServedModel>> served_;
  Intake intake_;
  std::atomic<bool> learning_{true};
  std::atomic<bool> stopping_{false};

  mutable std::mutex mutex_;  ///< Guards all that follows.
  std::unique_ptr<InverseDynamics> model_;
  ServedModel latest_;
  std::chrono::steady_clock::time_point next_hand_over_;
  std::optional<Probation> probation_;
  std::string contradiction_;
  std::string error_;
  ResidualMonitor residuals_;

  std::thread thread_;
};

}  // namespace lwsw
