#include "lwsw/dynamics/rigid_body/rigid_body.hpp"

#include <algorithm>
#include <cmath>

#include "lwsw/common/rows.hpp"

namespace lwsw {
namespace {

using Vector = Vector3<double>;

Vector unit(std::size_t axis, double sign) {
  return {axis % 3 == 0 ? sign : 0, axis % 3 == 1 ? sign : 0, axis % 3 == 2 ? sign : 0};
}

/// A right-handed frame whose z is a LinkShape's axis.
std::array<Vector, 3> frame_along(std::size_t axis) {
  const double sign = axis < 3 ? 1 : -1;
  return {unit(axis + 1, 1), unit(axis + 2, sign), unit(axis, sign)};
}

/// Rotates by the quaternion (1, tilt / 2), which for a small tilt is by its length in radians.
Vector tilted(const Vector& v, const Vector& tilt) {
  const Vector half = tilt * 0.5;
  const Vector turn = cross(half, v);
  return v + (turn + cross(half, turn)) * (2 / (1 + inner(half, half)));
}

}  // namespace

std::size_t chain_end(const Skeleton& skeleton, std::size_t link) noexcept {
  std::size_t end = link + 1;
  while (end < skeleton.size() && !skeleton[end].root) ++end;
  return end;
}

RigidBody::RigidBody(Skeleton shape)
    : skeleton(std::move(shape)), parameters(skeleton.size() * kPerLink) {
  assemble();
}

void RigidBody::assemble() {
  mounts.resize(skeleton.size());
  gains.resize(skeleton.size());
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    const double* own = of(link);
    const auto parent = frame_along(link == 0 || skeleton[link].root ? 2 : skeleton[link - 1].axis);
    const auto frame = frame_along(skeleton[link].axis);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vector axis = tilted(frame[i], {own[kTilt], own[kTilt + 1], own[kTilt + 2]});
      mounts[link].axes[i] = {inner(parent[0], axis), inner(parent[1], axis),
                              inner(parent[2], axis)};
    }
    mounts[link].offset = {own[kOffset], own[kOffset + 1], own[kOffset + 2]};
    mounts[link].prismatic = skeleton[link].prismatic;
    gains[link] = own[kLogGain] <= kMuted ? 0 : std::exp(std::min(own[kLogGain], -kMuted));
  }
}

void carry_skeleton(Archive& archive, Skeleton& skeleton, std::size_t joints) {
  archive(skeleton);
  archive.require(skeleton.empty() || (skeleton.size() == joints && joints <= kMaxLinks),
                  "its links do not fit its joints");
  std::vector<bool> used(joints);
  for (const LinkShape& link : skeleton) {
    archive.require(link.joint < joints && !used[link.joint] && link.axis < 6,
                    "its links do not fit its joints");
    used[link.joint] = true;
  }
}

void RigidBody::serialize(Archive& archive, std::size_t joints) {
  carry_skeleton(archive, skeleton, joints);
  archive(parameters);
  archive.require(parameters.size() == skeleton.size() * kPerLink, "its sizes disagree");
  if (archive.loading()) assemble();
}

}  // namespace lwsw
