#pragma once

#include <vector>

#include "lwsw/common/archive.hpp"
#include "lwsw/dynamics/rigid_body/newton_euler.hpp"

namespace lwsw {

/// Larger robots do without a rigid-body model: finding it would cost too much.
inline constexpr std::size_t kMaxLinks = 14;

/// The discrete facts of a link.
struct LinkShape {
  std::uint8_t joint = 0;
  /// The joint's direction with all joints at zero: x, y, z, -x, -y or -z, where z is up.
  std::uint8_t axis = 2;
  bool prismatic = false;
  /// On the base, rather than on the link before.
  bool root = false;

  bool operator==(const LinkShape& other) const noexcept {
    return joint == other.joint && axis == other.axis && prismatic == other.prismatic &&
           root == other.root;
  }
  void serialize(Archive& archive) { archive(joint, axis, prismatic, root); }
};

/// One or more chains of links, each from the base outwards.
using Skeleton = std::vector<LinkShape>;

/// One past the last link of the chain that holds `link`.
std::size_t chain_end(const Skeleton& skeleton, std::size_t link) noexcept;

/// A loaded skeleton is empty, or has each of `joints` once.
void carry_skeleton(Archive& archive, Skeleton& skeleton, std::size_t joints);

/// A robot's geometry and masses, as far as its efforts reveal them.
struct RigidBody {
  /// Where each of a link's parameters starts; the inertial ones come first.
  enum Parameter : std::size_t {
    kOffset = kInertialParameters,
    kTilt = kOffset + 3,
    kLogGain = kTilt + 3,  ///< Effort per unit of torque, which differs by joint for currents.
    kDrive,                ///< Constant, Coulomb friction, viscous friction and rotor inertia.
    kPerLink = kDrive + 4,
  };

  /// The log gain of a joint that reports no torque.
  static constexpr double kMuted = -20;

  /// With no mass, and all joints at one point.
  explicit RigidBody(Skeleton shape = {});

  const double* of(std::size_t link) const noexcept { return &parameters[link * kPerLink]; }
  /// Derives `mounts` and `gains`; call it after changing `parameters`.
  void assemble();
  void serialize(Archive& archive, std::size_t joints);

  /// Writes the state of each link. `joints` is indexed by joint.
  template <class T>
  LWSW_INLINE void move(const JointState<T>* joints, LinkState<T>* links) const {
    const LinkState<T> base = LinkState<T>::base();
    for (std::size_t link = 0; link < skeleton.size(); ++link) {
      const LinkState<T>& parent = link == 0 || skeleton[link].root ? base : links[link - 1];
      links[link] = parent.child(mounts[link], joints[skeleton[link].joint]);
    }
  }

  /// Writes the effort that the links' masses need, indexed by link.
  template <class T>
  LWSW_INLINE void carry(const LinkState<T>* links, T* efforts) const {
    Wrench<T> load = Wrench<T>();
    for (std::size_t link = skeleton.size(); link-- > 0;) {
      load = load + links[link].wrench(of(link));
      efforts[link] = links[link].effort(load) * gains[link];
      if (skeleton[link].root) load = Wrench<T>();
    }
  }

  Skeleton skeleton;
  std::vector<double> parameters;
  std::vector<Mount> mounts;
  std::vector<double> gains;
};

}  // namespace lwsw
