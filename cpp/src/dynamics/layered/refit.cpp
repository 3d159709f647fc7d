#include <algorithm>

#include "lwsw/dynamics/layered/layered_model.hpp"

namespace lwsw {
namespace {

/// The most samples between refits: a few minutes of motion.
constexpr std::uint64_t kLongestWait = Memory::kCapacity;
constexpr std::uint64_t kEnoughMotion = 60;
/// No answer exceeds the largest effort remembered by more than this factor.
constexpr double kHeadroom = 3;
/// The weight that counts as one sample for the local models, in seconds.
constexpr double kLocalUnit = 0.04;
constexpr double kLocalShrinkage = 5;

/// Whether the first sample has next to no effort in any joint, as when brakes hold the robot.
bool began_unpowered(const std::vector<Sample>& samples) {
  const std::size_t n = samples.front().joints();
  for (std::size_t joint = 0; joint < n; ++joint) {
    const double usual = spread_of(samples, 3 * n + joint).magnitude();
    if (std::abs(samples.front().effort()[joint]) > 0.1 * usual) return false;
  }
  return true;
}

/// The features of the remembered samples for the joints of one block.
class FeatureTable {
 public:
  FeatureTable(const LayeredFunction& function, const std::vector<Sample>& samples,
               std::size_t first, std::size_t joints)
      : shared_(function.basis.shared_size()),
        own_(function.basis.size() - shared_),
        length_(shared_ + joints * own_),
        targets(joints) {
    values_.reserve(samples.size() * length_);
    Basis::Terms terms;
    Basis::Features features;
    for (const Sample& sample : samples) {
      function.basis.prepare(sample.motion(), terms);
      for (std::size_t joint = first; joint < first + joints; ++joint) {
        const LayeredFunction::Joint& output = function.joints[joint];
        function.basis.write(terms, joint, output.scale, features);
        values_.insert(values_.end(), features.begin() + (joint == first ? 0 : shared_),
                       features.begin() + shared_ + own_);
        const double limit = output.limit * output.scale / 2;
        const double effort = std::clamp(sample.effort()[joint], -limit, limit);
        targets[joint - first].push_back(
            function.scaled_effort(joint, effort - terms.body_effort[joint]));
      }
    }
  }

  FeatureSource source(std::size_t place) const {
    return [this, place](std::size_t sample, double* features) {
      const float* row = &values_[sample * length_];
      std::copy_n(row + shared_ + place * own_, own_, std::copy_n(row, shared_, features));
    };
  }

 private:
  std::size_t shared_, own_, length_;
  std::vector<float> values_;

 public:
  std::vector<std::vector<double>> targets;  ///< Per joint: what the rigid body leaves.
};

}  // namespace

std::size_t LayeredModel::former_samples() {
  const std::vector<Sample>& samples = memory_.samples();
  return std::count_if(samples.begin(), samples.end(),
                       [this](const Sample& sample) { return sample.serial < change_; });
}

void LayeredModel::refit() {
  if (first_move_ > 0 && memory_.count() > first_move_ + kEnoughMotion &&
      memory_.samples().front().serial < first_move_ && began_unpowered(memory_.samples())) {
    memory_.forget_before(first_move_);
  }
  const std::vector<Sample>& samples = memory_.samples();
  const std::size_t n = filters_.size();
  Basis& basis = current_.basis;
  finder_.improve(basis.body, samples, former_samples(), averager_.types(), random_);
  basis.coordinates = Coordinates(samples, joint_types());
  memory_.rescale(basis.coordinates);

  std::vector<std::vector<double>> unexplained(n);
  Basis::Terms terms;
  for (const Sample& sample : samples) {
    basis.prepare(sample.motion(), terms);
    basis.coordinates.cover(terms.x);
    for (std::size_t index = 0; index < n; ++index) {
      unexplained[index].push_back(sample.effort()[index] - terms.body_effort[index]);
    }
  }
  for (std::size_t index = 0; index < n; ++index) {
    const Spread effort = spread_of(samples, 3 * n + index);
    LayeredFunction::Joint& joint = current_.joints[index];
    joint.offset = Spread(std::move(unexplained[index])).mean;
    joint.scale = effort_scale(effort);
    joint.usual = current_.scaled_effort(index, effort.mean);
    joint.limit = kHeadroom * std::max({-effort.lowest, effort.highest, joint.scale}) / joint.scale;
  }
  refit_local(refit_filters());

  const std::uint64_t count = memory_.count();
  const std::uint64_t age = count - change_;
  next_refit_ = count + std::clamp<std::uint64_t>(
                            age < 64 || change_ > 0 ? 3 * age / 2 : 3 * age / 5, 7, kLongestWait);
  misfits_ = 0;
}

std::vector<std::vector<double>> LayeredModel::refit_filters() {
  const Basis& basis = current_.basis;
  std::vector<double> weights;
  for (const Sample& sample : memory_.samples()) {
    const bool wild = !basis.coordinates.suits(basis.coordinates.scale(sample.motion()));
    weights.push_back(wild ? 0 : sample.weight);
  }
  std::vector<std::vector<double>> residuals;
  for (std::size_t first = 0; first < filters_.size(); first += basis.block()) {
    const std::size_t joints = std::min(basis.block(), filters_.size() - first);
    FeatureTable table(current_, memory_.samples(), first, joints);
    for (std::size_t place = 0; place < joints; ++place) {
      JointFilter& filter = filters_[first + place];
      filter.refit(basis, first + place, table.source(place), former_samples(), weights,
                   table.targets[place], random_);
      current_.joints[first + place].scatter = filter.scatter();
      current_.joints[first + place].drift = filter.noise();
      current_.joints[first + place].stiction = filter.stiction(basis);
      residuals.push_back(std::move(table.targets[place]));
    }
  }
  return residuals;
}

void LayeredModel::refit_local(const std::vector<std::vector<double>>& residuals) {
  const std::size_t n = filters_.size();
  std::vector<double> widths;
  // Fields widen with the number of joints, as distances do.
  const double size = std::sqrt(static_cast<double>(n) / 7);
  for (const double width : {0.45, 0.9, 1.9}) {
    widths.insert(widths.end(), n, width * size);
  }
  local_ = Blender(n, widths, kLocalShrinkage);
  const std::vector<Sample>& samples = memory_.samples();
  std::array<double, kMaxJoints> row;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (std::size_t index = 0; index < n; ++index) row[index] = residuals[index][i];
    learn_local(current_.basis.coordinates.scale(samples[i].motion()), row.data(),
                samples[i].weight);
  }
}

void LayeredModel::learn_local(const Scaled& x, const double* residuals, double weight) {
  const std::size_t n = filters_.size();
  std::array<double, kMaxJoints> bounded;
  for (std::size_t index = 0; index < n; ++index) {
    const double bound = 6 * std::sqrt(filters_[index].scatter());
    bounded[index] = std::max(-bound, std::min(bound, residuals[index]));
  }
  // Only a damaged file can lead here.
  if (!all_usable(x.data(), 3 * n) || !all_usable(bounded.data(), n)) return;
  local_.learn(x.data(), bounded.data(), weight / kLocalUnit);
}

}  // namespace lwsw
