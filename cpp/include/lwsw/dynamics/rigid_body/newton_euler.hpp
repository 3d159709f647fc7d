#pragma once

#include <array>
#include <cstddef>

#include "lwsw/common/simd.hpp"

/// The Newton-Euler equations of a link, in world coordinates (Luh, Walker and Paul, 1980).
/// T is double, or Lanes for several samples at once.
namespace lwsw {

inline constexpr double kGravity = 9.81;

template <class T>
struct Vector3 {
  T x, y, z;
};

template <class T>
LWSW_INLINE Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T, class Factor>
LWSW_INLINE Vector3<T> operator*(const Vector3<T>& a, const Factor& factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

template <class T>
LWSW_INLINE T inner(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
LWSW_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A force, and a moment about the world's origin.
template <class T>
struct Wrench {
  Vector3<T> force, moment;
};

template <class T>
LWSW_INLINE Wrench<T> operator+(const Wrench<T>& a, const Wrench<T>& b) {
  return {a.force + b.force, a.moment + b.moment};
}

template <class T>
struct JointState {
  T position, cosine, sine, velocity, acceleration;
};

/// Where a joint sits on its parent link. It moves about or along its own z axis.
struct Mount {
  std::array<Vector3<double>, 3> axes;
  Vector3<double> offset;
  bool prismatic;
};

/// Mass, its first moment (3), and the inertia about the link's origin (xx, yy, zz, xy, xz, yz).
inline constexpr std::size_t kInertialParameters = 10;

template <class T>
struct LinkState {
  std::array<Vector3<T>, 3> axes;
  Vector3<T> origin, acceleration, spin, spin_rate;
  Wrench<T> screw;  ///< Its inner product with a wrench is the joint's share of that wrench.

  /// The base, accelerating upwards in place of gravity.
  LWSW_INLINE static LinkState base() {
    auto state = LinkState();
    state.axes[0].x += 1, state.axes[1].y += 1, state.axes[2].z += 1;
    state.acceleration.z += kGravity;
    return state;
  }

  template <class U>
  LWSW_INLINE Vector3<T> to_world(const Vector3<U>& v) const {
    return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z;
  }

  LWSW_INLINE Vector3<T> to_link(const Vector3<T>& v) const {
    return {inner(axes[0], v), inner(axes[1], v), inner(axes[2], v)};
  }

  /// The acceleration, relative to the origin, of the point of this link at `arm` from it.
  LWSW_INLINE Vector3<T> swing(const Vector3<T>& arm) const {
    return cross(spin_rate, arm) + cross(spin, cross(spin, arm));
  }

  LWSW_INLINE LinkState child(const Mount& mount, const JointState<T>& joint) const {
    const Vector3<T> x = to_world(mount.axes[0]);
    const Vector3<T> y = to_world(mount.axes[1]);
    const Vector3<T> z = to_world(mount.axes[2]);
    const Vector3<T> turning = cross(spin, z) * joint.velocity;
    const Vector3<T> driven = z * joint.acceleration + turning;
    Vector3<T> arm = to_world(mount.offset);
    if (mount.prismatic) {
      arm = arm + z * joint.position;
      return {{x, y, z}, origin + arm, acceleration + swing(arm) + driven + turning,
              spin,      spin_rate,    Wrench<T>{z, Vector3<T>()}};
    }
    return {{x * joint.cosine + y * joint.sine, y * joint.cosine + x * -joint.sine, z},
            origin + arm,
            acceleration + swing(arm),
            spin + z * joint.velocity,
            spin_rate + driven,
            {cross(origin + arm, z), z}};
  }

  /// What a unit of mass at the origin needs.
  LWSW_INLINE Wrench<T> mass_wrench() const { return {acceleration, cross(origin, acceleration)}; }

  /// What a first moment of mass needs, given in world coordinates.
  LWSW_INLINE Wrench<T> moment_wrench(const Vector3<T>& moment) const {
    const Vector3<T> force = swing(moment);
    return {force, cross(moment, acceleration) + cross(origin, force)};
  }

  LWSW_INLINE Wrench<T> inertia_wrench(const double* inertia) const {
    const auto times = [inertia](const Vector3<T>& v) __attribute__((always_inline)) {
      return Vector3<T>{v.x * inertia[0] + v.y * inertia[3] + v.z * inertia[4],
                        v.x * inertia[3] + v.y * inertia[1] + v.z * inertia[5],
                        v.x * inertia[4] + v.y * inertia[5] + v.z * inertia[2]};
    };
    const Vector3<T> own_spin = to_link(spin);
    return {Vector3<T>(), to_world(times(to_link(spin_rate)) + cross(own_spin, times(own_spin)))};
  }

  LWSW_INLINE Wrench<T> wrench(const double* inertial) const {
    const Wrench<T> unit = mass_wrench();
    return Wrench<T>{unit.force * inertial[0], unit.moment * inertial[0]} +
           moment_wrench(to_world(Vector3<double>{inertial[1], inertial[2], inertial[3]})) +
           inertia_wrench(inertial + 4);
  }

  /// The wrench per unit of one inertial parameter.
  LWSW_INLINE Wrench<T> unit_wrench(std::size_t parameter) const {
    if (parameter == 0) return mass_wrench();
    if (parameter < 4) return moment_wrench(axes[parameter - 1]);
    std::array<double, 6> inertia = {};
    inertia[parameter - 4] = 1;
    return inertia_wrench(inertia.data());
  }

  LWSW_INLINE T effort(const Wrench<T>& load) const {
    return inner(screw.force, load.force) + inner(screw.moment, load.moment);
  }
};

}  // namespace lwsw
