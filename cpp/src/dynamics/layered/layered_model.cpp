#include "lwsw/dynamics/layered/layered_model.hpp"

#include <algorithm>

namespace lwsw {
namespace {

/// Calibration judges predictions made up to this many seconds ahead.
constexpr double kHorizon = 0.5;
/// In samples: before anything can contradict the model, and the same after a change.
constexpr std::uint64_t kNovice = 200;
/// In samples after a change.
constexpr std::uint64_t kRefitAfterChange = 150;
constexpr std::uint64_t kUnsettled = 500;
/// Where the model is less than sure, an error must be this many times larger to contradict it.
constexpr double kAllowance = 3;

}  // namespace

LayeredModel::LayeredModel(const std::vector<JointType>& types)
    : averager_(types),
      finder_(types.size()),
      calibrations_(types.size()),
      local_(types.size(), std::vector<double>(3 * types.size(), 1.0), 1),
      current_(types.size()),
      earlier_(types.size()),
      latest_(types.size()) {
  filters_.assign(types.size(), JointFilter(current_.basis));
}

void LayeredModel::learn(double duration, Motion motion, const double* effort) {
  const std::optional<Averager::Window> window = averager_.add(duration, motion, effort);
  if (!window || window->off) return;
  if (first_move_ == 0 && window->moving > 0) first_move_ = memory_.count() + 1;
  const Quarantine::Verdict verdict = examine(*window);
  if (verdict.changed) begin_change(verdict.samples);
  for (const Sample& sample : verdict.samples) absorb(sample);
  latest_ = window->mean;
  earlier_age_ += window->duration;
  const bool due = !verdict.samples.empty() &&
                   (memory_.count() >= next_refit_ || misfits_ > 8 + memory_.samples().size() / 30);
  if (due) refit();
  if (due || verdict.changed || earlier_age_ >= kHorizon) {
    publish(earlier_);
    earlier_age_ = 0;
  }
}

Quarantine::Verdict LayeredModel::examine(const Averager::Window& window) {
  if (earlier_.draws.empty())
    return {std::vector<Sample>(window.mean.weight > 0 ? 1 : 0, window.mean)};
  LayeredFunction::Answer answer;
  earlier_.answer(window.mean.motion(), answer);
  double surprise = 0;
  double contradiction = 0;
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    const LayeredFunction::Joint& joint = current_.joints[index];
    const double error = current_.scaled_effort(index, window.mean.effort()[index]) -
                         answer.parts[index].lasting(joint);
    const double size = std::abs(error) / answer.parts[index].usual_error(joint);
    surprise = std::max(surprise, size);
    const bool sure = answer.parts[index].variance < joint.scatter;
    contradiction = std::max(contradiction, sure ? size : size / kAllowance);
  }
  const bool novice =
      memory_.count() < change_ + kNovice && (window.mean.weight > 0 || window.moving > 0);
  const double standing = novice ? 0 : answer.familiarity;
  surprise *= standing;
  contradiction *= std::pow(standing, 4) / (unsettled() ? kAllowance : 1);
  Quarantine::Verdict verdict =
      quarantine_.judge(window.mean, window.duration, window.moving, surprise, contradiction);
  if (window.mean.weight == 0) return verdict;
  LayeredFunction::Answer row;
  earlier_.answer(window.last_row.motion(), row);
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    const auto effort = [&](const Sample& sample) {
      return current_.scaled_effort(index, sample.effort()[index]);
    };
    LayeredFunction::Joint& joint = current_.joints[index];
    calibrations_[index].observe_row(row.parts[index], effort(window.last_row), joint);
    if (quarantine_.holding()) continue;
    calibrations_[index].observe_mean(answer.parts[index], effort(window.mean), joint);
  }
  return verdict;
}

bool LayeredModel::unsettled() const noexcept {
  return change_ > 0 && memory_.count() < change_ + kUnsettled;
}

void LayeredModel::absorb(const Sample& sample) {
  Basis& basis = current_.basis;
  memory_.add(sample, basis.coordinates);
  if (earlier_.draws.empty()) return;
  Basis::Terms terms;
  alignas(64) Basis::Features features;
  basis.prepare(sample.motion(), terms);
  if (!basis.coordinates.cover(terms.x)) {
    ++misfits_;
    return;
  }
  std::array<double, kMaxJoints> residuals;
  bool misfit = false;
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    LayeredFunction::Joint& joint = current_.joints[index];
    const double effort = sample.effort()[index];
    basis.write(terms, index, joint.scale, features);
    const double target = current_.scaled_effort(index, effort - terms.body_effort[index]);
    residuals[index] =
        filters_[index].update(basis, features.data(), target, sample.weight, unsettled(), random_);
    misfit = misfit || std::abs(effort - joint.offset - terms.body_effort[index]) > 6 * joint.scale;
    joint.stiction = filters_[index].stiction(basis);
    // By small steps, so that a wild sample cannot lift it.
    if (2 * std::abs(effort) > joint.limit * joint.scale) joint.limit *= 1.1;
  }
  misfits_ += misfit ? 1 : 0;
  learn_local(terms.x, residuals.data(), sample.weight);
}

void LayeredModel::begin_change(const std::vector<Sample>& samples) {
  settle_change();
  change_ = memory_.count();
  next_refit_ = change_ + kRefitAfterChange;
  std::vector<double> variances(filters_.size());
  LayeredFunction::Answer answer;
  for (const Sample& sample : samples) {
    earlier_.answer(sample.motion(), answer);
    for (std::size_t index = 0; index < filters_.size(); ++index) {
      const double error = current_.scaled_effort(index, sample.effort()[index]) -
                           answer.parts[index].lasting(current_.joints[index]);
      variances[index] += std::min(100.0, squared(error)) / static_cast<double>(samples.size());
    }
  }
  // A load that one joint feels now, the others will feel in other poses.
  const double largest = *std::max_element(variances.begin(), variances.end());
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    filters_[index].begin_change(current_.basis, 4 * variances[index] + largest + 0.3, random_);
    calibrations_[index].begin_change();
  }
}

void LayeredModel::settle_change() {
  Basis::Terms terms;
  alignas(64) Basis::Features features;
  for (Sample& sample : memory_.samples()) {
    if (sample.serial >= change_) break;
    current_.basis.prepare(sample.motion(), terms);
    for (std::size_t index = 0; index < filters_.size(); ++index) {
      const double scale = current_.joints[index].scale;
      current_.basis.write(terms, index, scale, features);
      const double effort =
          sample.effort()[index] + scale * filters_[index].change(features.data());
      if (all_usable(&effort, 1)) sample.effort()[index] = effort;
    }
  }
}

void LayeredModel::publish(LayeredFunction& function) const {
  function.basis = current_.basis;
  function.joints = current_.joints;
  function.local = local_.blend();
  function.draws.clear();
  for (const JointFilter& filter : filters_) {
    function.draws.insert(function.draws.end(), filter.draws().begin(), filter.draws().end());
  }
  const Scaled x = function.basis.coordinates.scale(latest_.motion());
  std::copy_n(x.begin(), function.latest.size(), function.latest.begin());
  LayeredFunction::Answer answer;
  function.answer(latest_.motion(), answer);
  for (std::size_t index = 0; index < filters_.size(); ++index) {
    LayeredFunction::Joint& joint = function.joints[index];
    const LayeredFunction::Parts& parts = answer.parts[index];
    const double error =
        current_.scaled_effort(index, latest_.effort()[index]) - parts.lasting(joint);
    const double bound = 3 * parts.usual_error(joint);
    joint.latest_direction = parts.direction;
    joint.latest_error = std::min(std::max(error, -bound), bound);
    // While a joint rests, so does the friction that holds it.
    joint.persistence += (1 - joint.persistence) * squared(1 - squared(parts.direction));
    // A push is not followed. What outlasts one is, such as a load picked up at rest.
    joint.held_error =
        quarantine_.persistent() ? error - joint.persistence * joint.latest_error : 0;
  }
}

std::unique_ptr<TorqueFunction> LayeredModel::function() {
  auto function = std::make_unique<LayeredFunction>(filters_.size());
  if (!earlier_.draws.empty()) publish(*function);
  return function;
}

std::vector<JointType> LayeredModel::joint_types() const {
  return finder_.complete(averager_.types());
}

void LayeredModel::serialize(Archive& archive) {
  const std::size_t joints = filters_.size();
  archive(averager_, finder_, local_, current_, earlier_, earlier_age_, latest_, random_,
          next_refit_, misfits_, change_, first_move_);
  require_samples(archive, {latest_}, joints);
  quarantine_.serialize(archive, joints);
  memory_.serialize(archive, current_.basis.coordinates);
  for (JointFilter& filter : filters_) archive(filter);
  for (Calibration& calibration : calibrations_) archive(calibration);
}

}  // namespace lwsw
