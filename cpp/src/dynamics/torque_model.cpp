#include "lwsw/dynamics/torque_model.hpp"

#include <algorithm>

#include "lwsw/dynamics/averager.hpp"
#include "lwsw/dynamics/contact/contact_model.hpp"
#include "lwsw/lwsw/lwsw.hpp"
#include "lwsw/lwsw/regressors.hpp"

namespace lwsw {
namespace {

using Input = std::array<double, 3 * kMaxJoints>;

/// Rows closer together than this, in seconds, add nothing but cost.
constexpr double kShortestStep = 0.0039;

/// Stacks a motion into a regressor's input, with each angle within half a turn of its first value.
struct InputMap {
  explicit InputMap(const std::vector<JointType>& joint_types)
      : types(joint_types), centres(types.size()) {}

  Input operator()(Motion motion) const noexcept {
    const std::size_t joints = types.size();
    Input x;
    for (std::size_t joint = 0; joint < joints; ++joint) {
      const double offset = motion.position[joint] - centres[joint];
      x[joint] = types[joint] == JointType::kPrismatic ? motion.position[joint] : wrapped(offset);
    }
    std::copy_n(motion.velocity, joints, x.data() + joints);
    std::copy_n(motion.acceleration, joints, x.data() + 2 * joints);
    return x;
  }

  void serialize(Archive& archive) {
    carry_types(archive, types);
    carry_sized(archive, centres);
    archive.require(all_usable(centres.data(), centres.size()), "an angle is out of range");
  }

  std::vector<JointType> types;
  std::vector<double> centres;
};

class RegressorFunction final : public TorqueFunction {
 public:
  RegressorFunction(InputMap map, std::unique_ptr<Regressor> model)
      : map_(std::move(map)), model_(std::move(model)) {}

  double predict(Motion motion, double* effort, double* deviation) const noexcept override {
    const Input x = map_(motion);
    model_->predict(x.data(), effort, deviation);
    return model_->coverage(x.data());
  }
  std::size_t regime(Motion motion) const noexcept override {
    const auto* pieces = dynamic_cast<const SwitchingModel*>(model_.get());
    if (pieces == nullptr) return 0;
    const switching::Candidates found = pieces->regimes(map_(motion).data());
    return found.count > 0 ? found.cell[0] : 0;
  }
  void explain(Motion motion, double* efforts) const noexcept override {
    const std::size_t joints = model_->n_out();
    model_->predict(map_(motion).data(), efforts, nullptr);
    for (std::size_t layer = 1; layer < kLayers; ++layer) {
      std::copy_n(efforts, joints, efforts + layer * joints);
    }
  }
  void serialize(Archive& archive) override { archive(map_, *model_); }

 private:
  InputMap map_;
  std::unique_ptr<Regressor> model_;
};

/// A general regressor, which finds its own scales. It is spared long rests.
class RegressorTorque final : public TorqueModel {
 public:
  RegressorTorque(const std::string& kind, const std::vector<JointType>& types)
      : map_(types),
        averager_(types),
        model_(make_regressor(kind, 3 * types.size(), types.size())) {}

  void learn(double duration, Motion motion, const double* effort) override {
    if (!started_) std::copy_n(motion.position, map_.centres.size(), map_.centres.begin());
    started_ = true;
    if (const auto window = averager_.add(duration, motion, effort)) {
      resting_ = window->mean.weight == 0;
    }
    waited_ += duration;
    if (resting_ || waited_ < kShortestStep) return;
    waited_ = 0;
    model_->update({map_(motion).data(), 1, model_->n_in()}, {effort, 1, model_->n_out()});
  }
  std::unique_ptr<TorqueFunction> function() override {
    return std::make_unique<RegressorFunction>(map_, model_->clone());
  }
  std::vector<JointType> joint_types() const override { return averager_.types(); }
  std::vector<std::size_t> n_models() const override { return model_->n_models(); }
  void serialize(Archive& archive) override {
    archive(map_, averager_, started_, resting_, waited_, *model_);
  }

 private:
  InputMap map_;
  Averager averager_;
  bool started_ = false;
  bool resting_ = false;
  double waited_ = kShortestStep;
  std::unique_ptr<Regressor> model_;
};

}  // namespace

std::unique_ptr<TorqueModel> make_torque_model(const std::string& kind,
                                               const std::vector<JointType>& types, bool contact) {
  if (kind == LWSW::kKind) return std::make_unique<ContactModel>(types, contact);
  return std::make_unique<RegressorTorque>(kind, types);
}

}  // namespace lwsw
