#pragma once

#include "lwsw/dynamics/averager.hpp"
#include "lwsw/dynamics/layered/calibration.hpp"
#include "lwsw/dynamics/layered/memory.hpp"
#include "lwsw/dynamics/layered/quarantine.hpp"
#include "lwsw/dynamics/rigid_body/body_finder.hpp"
#include "lwsw/lwsw/blender.hpp"

namespace lwsw {

/// The default engine, which learns a LayeredFunction. Each sample updates it at once; scales,
/// priors and the rigid body are found again from memory, ever more rarely.
class LayeredModel final : public TorqueModel {
 public:
  explicit LayeredModel(const std::vector<JointType>& types);

  void learn(double duration, Motion motion, const double* effort) override;
  std::unique_ptr<TorqueFunction> function() override;
  std::vector<JointType> joint_types() const override;
  std::vector<std::size_t> n_models() const override {
    return std::vector<std::size_t>(filters_.size(), local_.blend().size());
  }
  void serialize(Archive& archive) override;

 private:
  /// Tests the earlier function on a window, and returns what may be learnt.
  Quarantine::Verdict examine(const Averager::Window& window);
  /// Whether the load has changed lately.
  bool unsettled() const noexcept;
  void absorb(const Sample& sample);
  /// Prepares to learn a change that these samples have shown.
  void begin_change(const std::vector<Sample>& samples);
  /// Shifts the efforts remembered from before the last change to what they would be now.
  void settle_change();
  /// The number of remembered samples from before the last change.
  std::size_t former_samples();
  void publish(LayeredFunction& function) const;

  // In refit.cpp.
  void refit();
  /// Returns the residuals of the remembered samples, per joint.
  std::vector<std::vector<double>> refit_filters();
  void refit_local(const std::vector<std::vector<double>>& residuals);
  void learn_local(const Scaled& x, const double* residuals, double weight);

  Averager averager_;
  Quarantine quarantine_;
  Memory memory_;
  BodyFinder finder_;
  std::vector<JointFilter> filters_;
  std::vector<Calibration> calibrations_;
  Blender local_;
  LayeredFunction current_;  ///< Without the weights, which `publish` adds.
  LayeredFunction earlier_;  ///< As published up to half a second ago.
  double earlier_age_ = 0;
  Sample latest_;
  Random random_;
  std::uint64_t first_move_ = 0;  ///< One past the serial of the first sample in motion, or 0.
  std::uint64_t next_refit_ = 0;
  std::uint64_t misfits_ = 0;  ///< Samples since the last refit that outgrew its scales.
  std::uint64_t change_ = 0;   ///< The serial of the first sample after the last change, or 0.
};

}  // namespace lwsw
