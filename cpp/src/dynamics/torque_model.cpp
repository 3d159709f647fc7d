#include "lwsw/dynamics/torque_model.hpp"

#include <algorithm>

#include "lwsw/dynamics/layered/layered_model.hpp"
#include "lwsw/lwsw/lwsw.hpp"
#include "lwsw/lwsw/regressors.hpp"

namespace lwsw {
namespace {

using Input = std::array<double, 3 * kMaxJoints>;

Input stack(Motion motion, std::size_t joints) noexcept {
  Input x;
  std::copy_n(motion.position, joints, x.data());
  std::copy_n(motion.velocity, joints, x.data() + joints);
  std::copy_n(motion.acceleration, joints, x.data() + 2 * joints);
  return x;
}

class RegressorFunction final : public TorqueFunction {
 public:
  explicit RegressorFunction(std::unique_ptr<Regressor> model) : model_(std::move(model)) {}

  double predict(Motion motion, double* effort, double* deviation) const noexcept override {
    const Input x = stack(motion, model_->n_out());
    model_->predict(x.data(), effort, deviation);
    return model_->coverage(x.data());
  }
  void explain(Motion motion, double* efforts) const noexcept override {
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      model_->predict(stack(motion, model_->n_out()).data(), efforts + layer * model_->n_out(),
                      nullptr);
    }
  }
  void serialize(Archive& archive) override { model_->serialize(archive); }

 private:
  std::unique_ptr<Regressor> model_;
};

/// A general regressor, fed the motion as it is.
class RegressorTorque final : public TorqueModel {
 public:
  RegressorTorque(const std::string& kind, const std::vector<JointType>& types)
      : types_(types), model_(make_regressor(kind, 3 * types.size(), types.size())) {}

  void learn(double /*duration*/, Motion motion, const double* effort) override {
    const Input x = stack(motion, types_.size());
    model_->update({x.data(), 1, model_->n_in()}, {effort, 1, model_->n_out()});
  }
  std::unique_ptr<TorqueFunction> function() override {
    return std::make_unique<RegressorFunction>(model_->clone());
  }
  std::vector<JointType> joint_types() const override { return types_; }
  std::vector<std::size_t> n_models() const override { return model_->n_models(); }
  void serialize(Archive& archive) override { model_->serialize(archive); }

 private:
  std::vector<JointType> types_;
  std::unique_ptr<Regressor> model_;
};

}  // namespace

std::unique_ptr<TorqueModel> make_torque_model(const std::string& kind,
                                               const std::vector<JointType>& types) {
  if (kind == LWSW::kKind) return std::make_unique<LayeredModel>(types);
  return std::make_unique<RegressorTorque>(kind, types);
}

}  // namespace lwsw
