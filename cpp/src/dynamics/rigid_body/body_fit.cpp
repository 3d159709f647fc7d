#include <algorithm>

#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/dynamics/rigid_body/identification.hpp"

namespace lwsw {
namespace {

constexpr std::size_t kPerLink = RigidBody::kPerLink;
constexpr double kUsualLength = 0.3;  // Metres.
/// Errors count by their square below this share of a joint's scale, and by their size above.
constexpr double kSoftening = 0.03;
/// Of the Student distribution, for the priors with heavy tails.
constexpr double kTailPower = 8;

/// Writes the rigid-body efforts: per link, one for each observation.
LWSW_VECTORISED void efforts_of(const RigidBody& body, const Observations& data, double* efforts) {
  std::array<LinkState<Lanes>, kMaxLinks> links;
  std::array<Lanes, kMaxLinks> carried;
  for (std::size_t first = 0; first < data.count; first += kLanes) {
    data.move(body, first, links.data());
    body.carry(links.data(), carried.data());
    for (std::size_t link = 0; link < body.skeleton.size(); ++link) {
      store(efforts + link * data.count + first, carried[link]);
    }
  }
}

/// Writes the derivatives by the inertial parameters into each link's table of `stride` values.
LWSW_VECTORISED void inertial_slopes(const RigidBody& body, const Observations& data,
                                     double* slopes, std::size_t stride) {
  std::array<LinkState<Lanes>, kMaxLinks> links;
  for (std::size_t first = 0; first < data.count; first += kLanes) {
    data.move(body, first, links.data());
    for (std::size_t link = 0, root = 0; link < body.skeleton.size(); ++link) {
      if (body.skeleton[link].root) root = link;
      for (std::size_t parameter = 0; parameter < kInertialParameters; ++parameter) {
        const Wrench<Lanes> load = links[link].unit_wrench(parameter);
        double* row = slopes + (link * kPerLink + parameter) * data.count + first;
        for (std::size_t carrier = root; carrier <= link; ++carrier) {
          store(row + carrier * stride, links[carrier].effort(load) * body.gains[carrier]);
        }
      }
    }
  }
}

/// Robust nonlinear least squares, with each parameter measured in its prior deviations.
class Problem {
 public:
  Problem(const Skeleton& skeleton, const Observations& data, bool skewed)
      : data_(data), links_(skeleton.size()), prior_(links_ * kPerLink) {
    double carried = 0;
    for (std::size_t link = links_; link-- > 0;) {
      const Observations::Joint& joint = data.joints[skeleton[link].joint];
      carried = std::max(carried, joint.magnitude);
      double* prior = &prior_[link * kPerLink];
      const double moment = carried / kGravity;
      prior[0] = moment / kUsualLength;
      std::fill_n(prior + 1, 3, moment);
      std::fill_n(prior + 4, 6, moment * kUsualLength * 0.5);
      std::fill_n(prior + RigidBody::kOffset, 3, kUsualLength);
      std::fill_n(prior + RigidBody::kTilt, 3, skewed ? 0.5 : 0.01);
      prior[RigidBody::kLogGain] = 0.03;
      std::fill_n(prior + RigidBody::kDrive, 4, 0.5 * std::min(joint.scale, joint.magnitude));
      if (skeleton[link].root) carried = 0;
    }
  }

  /// The negative log posterior, with each joint's noise level at its most likely value.
  double cost(const RigidBody& body) {
    efforts_.resize(links_ * data_.count);
    efforts_of(body, data_, efforts_.data());
    errors_.resize(efforts_.size());
    noise_.assign(links_, 0.0);
    double total = 0;
    for (std::size_t link = 0; link < links_; ++link) {
      const Observations::Joint& joint = data_.joints[body.skeleton[link].joint];
      for (std::size_t i = 0; i < data_.count; ++i) {
        double effort = efforts_[link * data_.count + i];
        for (std::size_t k = 0; k < 4; ++k) {
          effort += body.of(link)[RigidBody::kDrive + k] * joint.drive[k * data_.count + i];
        }
        const double error = errors_[link * data_.count + i] =
            joint.effort[i] - effort / joint.scale;
        noise_[link] += softened(error) / static_cast<double>(data_.count);
      }
      total += data_.independent * std::log(noise_[link]);
    }
    for (std::size_t i = 0; i < prior_.size(); ++i) {
      const double size = squared(body.parameters[i] / prior_[i]);
      total += heavy_tailed(i) ? kTailPower * std::log1p(size / (2 * kTailPower)) : size / 2;
    }
    return total;
  }

  /// The Gauss-Newton equations at the body whose cost was taken last.
  void linearise(const RigidBody& body) {
    curvature_ = Square(padded(prior_.size()));
    descent_.assign(curvature_.size, 0.0);
    const std::size_t count = data_.count;
    const std::size_t stride = curvature_.size * count;
    slopes_.assign(links_ * stride, 0.0);
    inertial_slopes(body, data_, slopes_.data(), stride);
    geometric_slopes(body, stride);
    std::vector<double> root_weight(count);
    for (std::size_t link = 0; link < links_; ++link) {
      const Observations::Joint& joint = data_.joints[body.skeleton[link].joint];
      double* slopes = &slopes_[link * stride];
      double* own = slopes + link * kPerLink * count;
      std::copy_n(&efforts_[link * count], count, own + RigidBody::kLogGain * count);
      std::copy(joint.drive.begin(), joint.drive.end(), own + RigidBody::kDrive * count);
      std::vector<double> errors(count);
      for (std::size_t i = 0; i < count; ++i) {
        const double error = errors_[link * count + i];
        root_weight[i] = std::sqrt(data_.independent / (count * noise_[link] * softened(error)));
        errors[i] = error * root_weight[i];
      }
      for (std::size_t row = 0; row < prior_.size(); ++row) {
        const double factor = prior_[row] / joint.scale;
        for (std::size_t i = 0; i < count; ++i) slopes[row * count + i] *= factor * root_weight[i];
        descent_[row] += dot(slopes + row * count, errors.data(), count);
      }
      add_gram(curvature_, slopes, count);
    }
    for (std::size_t i = 0; i < curvature_.size; ++i) {
      const double size = i < prior_.size() ? body.parameters[i] / prior_[i] : 0;
      const double precision = heavy_tailed(i) ? 1 / (1 + size * size / (2 * kTailPower)) : 1;
      curvature_[i][i] += precision;
      descent_[i] -= precision * size;
    }
  }

  RigidBody stepped(RigidBody body, double damping) const {
    Square factor = curvature_;
    for (std::size_t i = 0; i < factor.size; ++i) factor[i][i] += damping;
    factorise(factor);
    std::vector<double> step = descent_;
    solve_lower(factor, step.data());
    solve_upper(factor, step.data());
    for (std::size_t i = 0; i < prior_.size(); ++i) body.parameters[i] += step[i] * prior_[i];
    body.assemble();
    return body;
  }

 private:
  static double softened(double error) { return std::sqrt(squared(error) + squared(kSoftening)); }

  /// Most robots have right angles and one unit of effort, but those that do not are far from it.
  static bool heavy_tailed(std::size_t parameter) {
    return parameter % kPerLink >= RigidBody::kTilt && parameter % kPerLink <= RigidBody::kDrive;
  }

  void geometric_slopes(RigidBody body, std::size_t stride) {
    constexpr double kStep = 1e-6;
    std::vector<double> moved(efforts_.size());
    for (std::size_t row = 0; row < prior_.size(); ++row) {
      if (row % kPerLink < RigidBody::kOffset || row % kPerLink >= RigidBody::kLogGain) continue;
      const double kept = body.parameters[row];
      body.parameters[row] += kStep;
      body.assemble();
      efforts_of(body, data_, moved.data());
      body.parameters[row] = kept;
      for (std::size_t link = 0; link < links_; ++link) {
        for (std::size_t i = 0, at = link * data_.count; i < data_.count; ++i, ++at) {
          slopes_[link * stride + row * data_.count + i] = (moved[at] - efforts_[at]) * (1 / kStep);
        }
      }
    }
  }

  const Observations& data_;
  std::size_t links_;
  std::vector<double> prior_, efforts_, errors_, noise_, descent_;
  AlignedValues slopes_;
  Square curvature_;
};

}  // namespace

double fit_body(RigidBody& body, const Observations& observations, std::size_t steps, bool skewed) {
  const auto log_gain = [&body](std::size_t link) -> double& {
    return body.parameters[link * kPerLink + RigidBody::kLogGain];
  };
  for (std::size_t link = 0; link < body.skeleton.size(); ++link) {
    if (body.gains[link] == 0) log_gain(link) = 0;
  }
  body.assemble();
  Problem problem(body.skeleton, observations, skewed);
  double cost = problem.cost(body);
  double damping = 1;
  for (std::size_t step = 0; step < steps; ++step) {
    problem.linearise(body);
    const double before = cost;
    for (int attempt = 0; attempt < 8 && cost == before; ++attempt) {
      RigidBody candidate = problem.stepped(body, damping);
      const double reached = problem.cost(candidate);
      if (reached < cost) body = std::move(candidate), cost = reached;
      damping *= cost < before ? 0.25 : 6;
    }
    if (!(cost < before - 0.5)) break;
  }
  for (std::size_t link = 0; link < body.skeleton.size(); ++link) {
    if (observations.joints[body.skeleton[link].joint].silent) log_gain(link) = RigidBody::kMuted;
  }
  body.assemble();
  return cost + rarity(body.skeleton, observations);
}

}  // namespace lwsw
