#pragma once

#include "lwsw/dynamics/averager.hpp"
#include "lwsw/dynamics/contact/surface.hpp"
#include "lwsw/dynamics/layered/memory.hpp"

namespace lwsw {

/// The default engine with a second regime: contact with a surface. A sigmoid of the depth switches
/// the contact's effort on, and the layers learn the rest, which is then smooth. Until a surface is
/// found, the answers are exactly those of the layers.
class ContactModel final : public TorqueModel {
 public:
  /// Without `searching`, or with too many joints, no surface is ever found.
  ContactModel(const std::vector<JointType>& types, bool searching);

  void learn(double duration, Motion motion, const double* effort) override;
  std::unique_ptr<TorqueFunction> function() override;
  std::vector<JointType> joint_types() const override { return layers_->joint_types(); }
  std::vector<std::size_t> n_models() const override { return layers_->n_models(); }
  void serialize(Archive& archive) override;

 private:
  void learn_layers(double duration, Motion motion, const double* effort);
  void search();
  void forget_contact();

  bool searching_;
  std::unique_ptr<TorqueModel> layers_;
  std::optional<Surface> surface_;
  // The layers alter and withhold what they take for a push or a load, so this keeps its own.
  Averager averager_;
  Coordinates coordinates_;
  Memory memory_;
  std::uint64_t last_search_ = 0;
};

}  // namespace lwsw
