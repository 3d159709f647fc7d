#include "lwsw/dynamics/contact/contact_model.hpp"

#include <algorithm>
#include <utility>

#include "lwsw/dynamics/layered/layered_model.hpp"

namespace lwsw {
namespace {

/// Samples between searches, at about 20 a second. A known surface is checked more often.
constexpr std::uint64_t kShortestWait = 200;
constexpr std::uint64_t kLongestWait = 1200;
/// The novelty of a pose in contact at which trust is halved.
constexpr double kHalfTrust = 10;
/// The seconds that a remembered sample stands for when it is learnt again.
constexpr double kReplayedDuration = 0.05;

void carry(Archive& archive, std::optional<Surface>& surface, std::size_t joints) {
  bool found = surface.has_value();
  archive(found);
  if (!found) return;
  archive(archive.loading() ? surface.emplace() : *surface);
  archive.require(surface->joints() == joints, "its surface does not fit its joints");
}

class ContactFunction final : public TorqueFunction {
 public:
  ContactFunction(std::unique_ptr<TorqueFunction> layers, std::optional<Surface> surface,
                  std::size_t joints)
      : layers_(std::move(layers)), surface_(std::move(surface)), joints_(joints) {}

  double predict(Motion motion, double* effort, double* deviation) const noexcept override {
    const double trust = layers_->predict(motion, effort, deviation);
    if (!surface_) return trust;
    const double touching = surface_->add_effort(motion, 1, effort);
    if (!(touching > 0)) return trust;
    const double doubt = touching * std::max(surface_->novelty(motion), 1.0);
    for (std::size_t i = 0; i < joints_; ++i) {
      deviation[i] = std::sqrt(squared(deviation[i]) + doubt * surface_->variance[i]);
    }
    return trust / (1 + squared(doubt / kHalfTrust));
  }

  void explain(Motion motion, double* efforts) const noexcept override {
    layers_->explain(motion, efforts);
    for (std::size_t layer = 0; surface_ && layer < kLayers; ++layer) {
      surface_->add_effort(motion, 1, efforts + layer * joints_);
    }
  }

  std::size_t regime(Motion motion) const noexcept override {
    Surface::Joints effort{};
    return surface_ && surface_->add_effort(motion, 1, effort.data()) > 0.5 ? 1 : 0;
  }

  void serialize(Archive& archive) override {
    archive(*layers_);
    carry(archive, surface_, joints_);
  }

 private:
  std::unique_ptr<TorqueFunction> layers_;
  std::optional<Surface> surface_;
  std::size_t joints_;
};

}  // namespace

ContactModel::ContactModel(const std::vector<JointType>& types, bool searching)
    : searching_(searching),
      layers_(std::make_unique<LayeredModel>(types)),
      averager_(types),
      coordinates_(types.size()) {}

void ContactModel::learn_layers(double duration, Motion motion, const double* effort) {
  if (!surface_) return layers_->learn(duration, motion, effort);
  Surface::Joints free;
  std::copy_n(effort, surface_->joints(), free.begin());
  surface_->add_effort(motion, -1, free.data());
  if (all_usable(free.data(), surface_->joints())) layers_->learn(duration, motion, free.data());
}

void ContactModel::learn(double duration, Motion motion, const double* effort) {
  learn_layers(duration, motion, effort);
  if (!searching_ || coordinates_.joints() > kMostContactJoints) return;
  const std::optional<Averager::Window> window = averager_.add(duration, motion, effort);
  if (!window || window->mean.weight == 0) return;
  memory_.add(window->mean, coordinates_);
  const std::uint64_t wait =
      std::clamp(last_search_ / 3, kShortestWait, surface_ ? kShortestWait : kLongestWait);
  if (memory_.count() - last_search_ >= wait) search();
}

void ContactModel::search() {
  coordinates_ = Coordinates(memory_.samples(), joint_types());
  memory_.rescale(coordinates_);
  SurfaceVerdict verdict =
      search_surface(memory_.samples(), memory_.count() - last_search_, surface_);
  if (verdict.gone) forget_contact();
  last_search_ = memory_.count();
  if (verdict.gone || verdict.surface) surface_ = std::move(verdict.surface);
  if (!verdict.changed) return;
  // The layers have learnt what the old surface left, so they start again from memory.
  layers_ = std::make_unique<LayeredModel>(averager_.types());
  for (const Sample& sample : memory_.samples()) {
    learn_layers(std::max(sample.weight, kReplayedDuration), sample.motion(), sample.effort());
  }
}

void ContactModel::forget_contact() {
  Memory kept;
  for (const Sample& sample : memory_.samples()) {
    Surface::Joints effort{};
    if (surface_->add_effort(sample.motion(), 1, effort.data()) < 0.05)
      kept.add(sample, coordinates_);
  }
  memory_ = std::move(kept);
}

std::unique_ptr<TorqueFunction> ContactModel::function() {
  return std::make_unique<ContactFunction>(layers_->function(), surface_, coordinates_.joints());
}

void ContactModel::serialize(Archive& archive) {
  archive(searching_, *layers_, averager_, coordinates_, last_search_);
  memory_.serialize(archive, coordinates_);
  carry(archive, surface_, coordinates_.joints());
}

}  // namespace lwsw
