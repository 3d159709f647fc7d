#include "lwsw/dynamics/rigid_body/body_finder.hpp"

#include <algorithm>

#include "lwsw/dynamics/rigid_body/judge.hpp"

namespace lwsw {
namespace {

/// In samples: the first search, how long searches go on after a change, and the
/// longest time between two.
constexpr std::uint64_t kFirstSearch = 45;
constexpr std::uint64_t kLongestChange = 500;
constexpr std::uint64_t kLongestWait = 6000;

}  // namespace

void BodyFinder::improve(RigidBody& body, const std::vector<Sample>& samples, std::size_t former,
                         const std::vector<JointType>& known, Random& random) {
  if (known.size() > kMaxLinks || samples.size() < kFirstSearch) return;
  const std::uint64_t count = samples.back().serial;
  // One body fits one load: the present one, once there is enough of it. The other load still
  // helps to find the skeleton, for a bare flange shows little of the wrist.
  std::vector<Sample> major(samples.begin() + former, samples.end());
  std::vector<Sample> minor(samples.begin(), samples.begin() + former);
  const bool changing = major.size() < minor.size() / 2;
  if (changing) major.swap(minor);
  const Observations observations(major, 200);
  double cost = body.skeleton.empty() ? INFINITY : fit_body(body, observations, 4);
  if (count < next_search_ && !(changing && minor.size() < kLongestChange)) return;

  std::vector<Observations> loads = {Observations(major, 100)};
  if (minor.size() >= kFirstSearch) loads.emplace_back(minor, 100);
  const auto minor_cost = [&loads](const Skeleton& skeleton) {
    return loads.size() > 1 && !skeleton.empty() ? Judge(loads.back(), false).cost(skeleton) : 0;
  };
  ordered_ = search_skeleton(loads, {body.skeleton, ordered_, rewired_}, known, false, random);
  if (!changing)
    rewired_ = search_skeleton(loads, {body.skeleton, ordered_, rewired_}, known, true, random);
  const Skeleton before = body.skeleton;
  const double cost_before = cost += minor_cost(before);
  for (const Skeleton* skeleton : {&ordered_, &rewired_}) {
    if (*skeleton == before || (skeleton == &rewired_ && (changing || rewired_ == ordered_)))
      continue;
    RigidBody rival(*skeleton);
    const double reached = fit_body(rival, observations, 15) + minor_cost(*skeleton);
    if (reached < cost || body.skeleton.empty()) body = std::move(rival), cost = reached;
  }
  if (!changing) {
    RigidBody skewed = body;
    fit_body(skewed, observations, 10, true);
    const double reached = fit_body(skewed, observations, 3) + minor_cost(skewed.skeleton);
    if (reached < cost) body = std::move(skewed), cost = reached;
  }
  // A search that gained much may gain more soon.
  const bool gained = cost < cost_before - 0.2 * observations.independent;
  next_search_ = count + std::min(gained || count < 500 ? count / 3 : count, kLongestWait);
  inferred_ = evident_types(loads.front(), body.skeleton);
}

std::vector<JointType> BodyFinder::complete(std::vector<JointType> known) const {
  for (std::size_t joint = 0; joint < known.size(); ++joint) {
    if (known[joint] == JointType::kUnknown) known[joint] = inferred_[joint];
  }
  return known;
}

void BodyFinder::serialize(Archive& archive) {
  carry_types(archive, inferred_);
  carry_skeleton(archive, ordered_, inferred_.size());
  carry_skeleton(archive, rewired_, inferred_.size());
  archive(next_search_);
}

}  // namespace lwsw
