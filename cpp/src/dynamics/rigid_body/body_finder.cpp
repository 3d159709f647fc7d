#include "lwsw/dynamics/rigid_body/body_finder.hpp"

#include <algorithm>

#include "lwsw/dynamics/rigid_body/identification.hpp"

namespace lwsw {
namespace {

/// In samples: the first search, and the longest time between two.
constexpr std::uint64_t kFirstSearch = 60;
constexpr std::uint64_t kLongestWait = 6000;
constexpr std::size_t kTrialsPerJoint = 80;

}  // namespace

void BodyFinder::improve(RigidBody& body, const std::vector<Sample>& samples, std::uint64_t count,
                         const std::vector<JointType>& known, Random& random) {
  if (known.size() > kMaxLinks || count < kFirstSearch) return;
  const Observations observations(samples, 252);
  double cost = body.skeleton.empty() ? INFINITY : fit_body(body, observations, 4);
  if (count - last_search_ < std::min(last_search_, kLongestWait)) return;
  last_search_ = count;
  const Observations fewer(samples, 100);
  searched_ = search_skeleton(fewer, searched_, known, kTrialsPerJoint * known.size(), random);
  if (searched_ != body.skeleton) {
    RigidBody rival(searched_);
    const double c = fit_body(rival, observations, 12);
    if (c < cost) body = std::move(rival);
  }
  inferred_ = evident_types(fewer, searched_);
}

std::vector<JointType> BodyFinder::complete(std::vector<JointType> known) const {
  for (std::size_t joint = 0; joint < known.size(); ++joint) {
    if (known[joint] == JointType::kUnknown) known[joint] = inferred_[joint];
  }
  return known;
}

void BodyFinder::serialize(Archive& archive) {
  carry_types(archive, inferred_);
  carry_skeleton(archive, searched_, inferred_.size());
  archive(last_search_);
}

}  // namespace lwsw
