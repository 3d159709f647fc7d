#include "lwsw/dynamics/layered/basis.hpp"

#include <algorithm>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/random.hpp"

namespace lwsw {
namespace {

/// Shared features span this many joints, so that their number has a bound.
constexpr std::size_t kWindow = 8;
/// Angles and velocities are paired with those up to this many joints away.
constexpr std::size_t kPairReach = 2;
constexpr std::size_t kSharedWaves = 60;
constexpr std::size_t kOwnWaves = 12;
constexpr std::size_t kHarmonics = 4;
constexpr std::size_t kCarriedLinks = 7;

/// Random Fourier features (Rahimi and Recht, 2007). Saved weights depend on these very numbers.
const auto kFrequencies = [] {
  std::array<std::array<double, kSharedWaves>, 4 * kWindow> table = {};
  Random random(1);
  for (auto& row : table) {
    for (double& value : row)
      value = 2 * (random.uniform() + random.uniform() + random.uniform()) - 3;
  }
  return table;
}();

LWSW_INLINE double smooth_sign(double x) { return 1 - 2 / (1 + vector_exp(2 * x)); }

/// Writes `count` cosines, then as many sines, good to 1e-7, without calls or branches.
LWSW_INLINE void write_waves(const double* phases, std::size_t count, double* out) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    constexpr double kRounder = 0x1.8p52;
    const double turns = (phases[i] * (0.5 / kPi) + kRounder) - kRounder;
    const double x = (phases[i] - turns * (2 * kPi)) / 4;
    const double x2 = x * x;
    const double s =
        x * (1 + x2 * (-1. / 6 + x2 * (1. / 120 + x2 * (-1. / 5040 + x2 * (1. / 362880)))));
    const double c =
        1 +
        x2 * (-.5 + x2 * (1. / 24 + x2 * (-1. / 720 + x2 * (1. / 40320 - x2 * (1. / 3628800)))));
    const double half_sine = 2 * s * c;
    out[i] = 1 - 2 * half_sine * half_sine;
    out[count + i] = 2 * half_sine * (1 - 2 * s * s);
  }
}

template <std::size_t Waves>
LWSW_INLINE double* write_random_waves(const double* inputs, std::size_t count, double* out) {
  std::array<double, Waves> phases = {};
  for (std::size_t i = 0; i < count; ++i)
    axpy(inputs[i], kFrequencies[i].data(), phases.data(), Waves);
  write_waves(phases.data(), Waves, out);
  return out + 2 * Waves;
}

std::size_t pairs_in(std::size_t window) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < window; ++i) count += std::min(i, kPairReach);
  return count;
}

/// Effort is periodic in angle, linear in acceleration and quadratic in velocity.
LWSW_VECTORISED void write_shared(const Basis::Terms& terms, std::size_t joints, std::size_t first,
                                  std::size_t window, double speed, double push, double* out) {
  const double* q = &terms.x[first];
  const double* v = q + joints;
  const double* a = v + joints;
  const double* singles = out;
  out = std::copy_n(&terms.cosine[first], window, out);
  out = std::copy_n(&terms.sine[first], window, out);
  std::array<double, 4 * kWindow> inputs;
  std::size_t count = 0;
  for (std::size_t i = 0; i < window; ++i) {
    for (std::size_t k = i - std::min(i, kPairReach); k < i; ++k) {
      for (const double phase : {q[i] + q[k], q[i] - q[k]}) inputs[count++] = phase;
    }
  }
  write_waves(inputs.data(), count, out);
  out += 2 * count;
  count = 0;
  for (std::size_t i = 2; i < window; ++i) {
    for (const double pair : {q[i] + q[i - 1], q[i] - q[i - 1]}) {
      for (const double phase : {pair + q[i - 2], pair - q[i - 2]}) inputs[count++] = phase;
    }
  }
  write_waves(inputs.data(), count, out);
  out += 2 * count;
  for (std::size_t i = 0; i < window; ++i) *out++ = push * a[i];
  for (std::size_t i = 0; i < window; ++i) {
    for (std::size_t k = 0; k <= i; ++k) *out++ = speed * speed * v[i] * v[k];
  }
  for (std::size_t i = 0; i < window; ++i) {
    for (std::size_t k = 0; k < 2 * window; ++k) *out++ = push * a[i] * singles[k];
  }
  for (std::size_t i = 0; i < window; ++i) {
    inputs[4 * i] = singles[i];
    inputs[4 * i + 1] = singles[window + i];
    inputs[4 * i + 2] = 0.25 * v[i];
    inputs[4 * i + 3] = 0.15 * a[i];
  }
  write_random_waves<kSharedWaves>(inputs.data(), 4 * window, out);
}

/// A joint's own drive: inertia, friction, hysteresis at reversals, springs and the unforeseen.
LWSW_VECTORISED double* write_drive(const Basis::Terms& terms, std::size_t joints,
                                    std::size_t joint, double range, double* out) {
  const double v = terms.x[joints + joint];
  const double a = terms.x[2 * joints + joint];
  std::array<double, 8> steps = {v * 100, v * 25, v * 6, v * 1.6, a, a * 4, v * 12, v * 2};
#pragma omp simd
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = smooth_sign(steps[i]);
  const double sign = steps[1];
  *out++ = 3;
  *out++ = a;
  *out++ = v;
  out = std::copy_n(steps.begin(), Basis::kSteps, out);
  for (const double moving : {steps[6], steps[7]}) {
    for (const double turning : {steps[4], steps[5]})
      *out++ = turning * std::sqrt(1 - moving * moving);
  }
  for (const double value : {sign * a, std::abs(v), std::abs(sign)}) *out++ = value;
  std::array<double, kHarmonics> phases;
  for (std::size_t i = 0; i < kHarmonics; ++i)
    phases[i] = terms.x[joint] * static_cast<double>(i + 1);
  write_waves(phases.data(), kHarmonics, out);
  out += 2 * kHarmonics;
  const double place = std::clamp(terms.sine[joint] / std::min(range, 1.0), -4.0, 4.0);
  *out++ = place;
  const std::array<double, 4> inputs = {1.5 * place, 1.5 * terms.cosine[joint], std::asinh(v * 5),
                                        0.7 * a};
  out = write_random_waves<kOwnWaves>(inputs.data(), inputs.size(), out);
  return out;
}

/// What lets the rigid body be corrected: its own effort, the friction that grows with it, the
/// weights of the links that the joint carries, and everything about the last of them.
LWSW_VECTORISED void write_body(const Basis& basis, const Basis::Terms& terms, std::size_t joint,
                                double effort_scale, double* out) {
  const Skeleton& skeleton = basis.body.skeleton;
  const std::size_t joints = skeleton.size();
  std::size_t link = 0;
  while (skeleton[link].joint != joint) ++link;
  const double load = std::clamp(terms.body_effort[joint] / effort_scale, -1e3, 1e3);
  const double sign = smooth_sign(25 * terms.x[joints + joint]);
  for (const double value : {load, sign * load, sign * std::abs(load)}) *out++ = value;
  const std::size_t tip = chain_end(skeleton, link) - 1;
  const LinkState<double>& state = terms.links[link];
  const double push = basis.coordinates.axis(2 * joints + joint).unit;
  for (std::size_t parameter = 0; parameter < kInertialParameters; ++parameter) {
    const double unit = parameter == 0  ? 0.5 * kGravity
                        : parameter < 4 ? kGravity
                                        : kGravity + push;
    *out++ = state.effort(terms.links[tip].unit_wrench(parameter)) / unit;
  }
  for (std::size_t carried = link; carried < std::min(tip, link + kCarriedLinks); ++carried) {
    const LinkState<double>& other = terms.links[carried];
    *out++ = state.effort(other.unit_wrench(skeleton[carried].prismatic ? 0 : 1)) / kGravity;
    *out++ = state.effort(other.unit_wrench(2)) / kGravity;
  }
}

}  // namespace

Basis::Basis(std::size_t joints) : coordinates(joints) {
  const std::size_t window = std::min(joints, kWindow);
  const auto add = [this](std::size_t size, double usual, double change) {
    if (size > 0) groups_.push_back({size, usual, change});
    size_ += size;
  };
  const double generic = 0.005;
  const double own = 0.03;
  const double loaded = joints > kMaxLinks ? 1 : 0.1;
  add(2 * window, generic, loaded);                                       // Angles,
  add(4 * pairs_in(window), generic, loaded);                             // their pairs,
  add(8 * (window - std::min<std::size_t>(window, 2)), generic, loaded);  // and their triples.
  accelerations_ = size_;
  add(window, generic, 0.1 * loaded);          // Accelerations.
  add(window * (window + 1) / 2, generic, 0);  // Products of velocities.
  add(2 * window * window, generic, 0);        // Accelerations by angles.
  add(2 * kSharedWaves, generic, 0);
  shared_size_ = size_;
  add(1, own, 0.01);                    // Constant.
  add(1, own, 0.03);                    // Inertia.
  add(5, own, 0.1);                     // Friction.
  add(7, generic, 0);                   // Reversals.
  add(2 * kHarmonics + 1, generic, 0);  // Springs.
  place_ = size_ - 1;
  add(2 * kOwnWaves, generic, 0);
  if (joints <= kMaxLinks) {
    add(1, generic, 0.01);                                 // The body's effort.
    add(2, generic, 0.01);                                 // Friction under load.
    add(kInertialParameters, own, 10);                     // The last link.
    add(2 * std::min(kCarriedLinks, joints - 1), own, 1);  // The other links.
  }
  groups_.back().size += padded(size_) - size_;
  size_ = padded(size_);
}

std::size_t Basis::block() const noexcept {
  return coordinates.joints() <= kWindow ? kWindow : kWindow / 2;
}

double Basis::push(std::size_t joint) const noexcept {
  return std::min(1.0, coordinates.axis(2 * coordinates.joints() + joint).unit / 2);
}

std::vector<double> Basis::leeway(std::size_t joint) const {
  // In squared effort scales: terms that cancel can each be larger than their sum.
  constexpr double kVariance = 3;
  const std::size_t window = std::min(coordinates.joints(), kWindow);
  std::vector<double> variances(size_);
  std::fill_n(&variances[accelerations_], window, kVariance / static_cast<double>(window));
  variances[shared_size_ + 1] = kVariance * squared(push(joint));  // The joint's own inertia.
  variances[place_] = kVariance;
  return variances;
}

void Basis::prepare(Motion motion, Terms& terms) const noexcept {
  const std::size_t joints = coordinates.joints();
  terms.x = coordinates.scale(motion);
  for (std::size_t joint = 0; joint < joints; ++joint) {
    terms.cosine[joint] = std::cos(terms.x[joint]);
    terms.sine[joint] = std::sin(terms.x[joint]);
    terms.body_effort[joint] = 0;
  }
  if (body.skeleton.empty()) return;
  std::array<JointState<double>, kMaxLinks> states;
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const double position = coordinates.restore(terms.x, joint);
    states[joint] = {position, std::cos(position), std::sin(position),
                     coordinates.restore(terms.x, joints + joint),
                     coordinates.restore(terms.x, 2 * joints + joint)};
  }
  body.move(states.data(), terms.links.data());
  std::array<double, kMaxLinks> efforts;
  body.carry(terms.links.data(), efforts.data());
  for (std::size_t link = 0; link < joints; ++link) {
    terms.body_effort[body.skeleton[link].joint] = efforts[link];
  }
}

void Basis::write(const Terms& terms, std::size_t joint, double effort_scale,
                  Features& features) const noexcept {
  const std::size_t joints = coordinates.joints();
  if (joint % block() == 0) {
    const std::size_t window = std::min(joints, kWindow);
    const std::size_t first = std::min(joint - std::min<std::size_t>(joint, 2), joints - window);
    // Slow motion has small inertial torques, however large it is in its own units.
    const double speed = std::min(1.0, coordinates.axis(joints + joint).unit);
    write_shared(terms, joints, first, window, speed, push(joint), features.data());
  }
  const double range = std::max(0.05, coordinates.axis(joint).usual);
  double* rest = write_drive(terms, joints, joint, range, &features[shared_size_]);
  std::fill(rest, features.data() + size_, 0.0);
  if (!body.skeleton.empty()) write_body(*this, terms, joint, effort_scale, rest);
}

void Basis::serialize(Archive& archive) {
  archive(coordinates);
  body.serialize(archive, coordinates.joints());
}

}  // namespace lwsw
