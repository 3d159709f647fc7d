#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "lwsw/dynamics/inverse_dynamics.hpp"

/// A sample of two pendulums with friction.
struct Pendulums {
  explicit Pendulums(double at) : time(at) {
    for (std::size_t joint = 0; joint < 2; ++joint) {
      const double rate = 2.0 + 1.3 * static_cast<double>(joint);
      position[joint] = std::sin(rate * time);
      velocity[joint] = rate * std::cos(rate * time);
      acceleration[joint] = -rate * rate * position[joint];
      effort[joint] = 0.2 * acceleration[joint] + 5 * std::sin(position[joint]) +
                      std::copysign(0.5, velocity[joint]);
    }
  }

  static std::vector<std::string> joints() { return {"left", "right"}; }

  lwsw::Motion motion() const { return {position.data(), velocity.data(), acceleration.data()}; }

  void teach(lwsw::InverseDynamics& model) const {
    model.update({&time, 1, 1}, {position.data(), 1, 2}, {velocity.data(), 1, 2},
                 {acceleration.data(), 1, 2}, {effort.data(), 1, 2});
  }

  /// A model of the commanded torque.
  static lwsw::InverseDynamics trained(const std::string& kind, double seconds) {
    lwsw::CommandConvention convention;
    convention.target = "commanded";
    lwsw::InverseDynamics model(joints(), {kind, {}}, convention);
    for (int step = 0; step < seconds * 100; ++step) Pendulums(step / 100.0).teach(model);
    return model;
  }

  double time;
  std::array<double, 2> position{};
  std::array<double, 2> velocity{};
  std::array<double, 2> acceleration{};
  std::array<double, 2> effort{};
};
