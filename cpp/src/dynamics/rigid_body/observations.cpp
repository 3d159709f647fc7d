#include <algorithm>

#include "lwsw/dynamics/rigid_body/identification.hpp"

namespace lwsw {
namespace {

/// Errors closer in time than this are not independent, in seconds.
constexpr double kCorrelationTime = 0.2;

std::vector<Sample> select_by_weight(const std::vector<Sample>& samples, std::size_t count,
                                     double total) {
  std::vector<Sample> chosen;
  double passed = 0;
  std::size_t next = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double goal = total * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    while (next + 1 < samples.size() && passed + samples[next].weight < goal) {
      passed += samples[next++].weight;
    }
    chosen.push_back(samples[next]);
  }
  return chosen;
}

}  // namespace

Observations::Observations(const std::vector<Sample>& samples, std::size_t most)
    : count(padded(std::min(most, samples.size()))), joints(samples.front().joints()) {
  double total = 0;
  for (const Sample& sample : samples) total += sample.weight;
  const std::vector<Sample> chosen = select_by_weight(samples, count, total);
  // Rows that jump about are each a sample, however short a time they stand for.
  const double worth = std::max(total / kCorrelationTime, static_cast<double>(samples.size()) / 8);
  // A robot that repeats itself repeats its errors, so their worth has a ceiling.
  independent = std::min({static_cast<double>(count), worth, 100.0});
  const std::size_t n = joints.size();
  for (std::size_t index = 0; index < n; ++index) {
    Joint& joint = joints[index];
    const auto column = [&](std::size_t part, std::vector<double>& values) {
      const Spread spread = spread_of(chosen, part * n + index);
      const double margin = spread.highest - spread.lowest;
      for (const Sample& sample : chosen) {
        values.push_back(std::clamp(sample.values[part * n + index], spread.lowest - margin,
                                    spread.highest + margin));
      }
      return spread;
    };
    const Spread position = column(0, joint.position);
    const double speed = std::max(column(1, joint.velocity).magnitude(), 0.01);
    const double push = std::max(column(2, joint.acceleration).magnitude(), 0.03);
    const Spread effort = column(3, joint.effort);
    joint.scale = effort_scale(effort);
    joint.magnitude = std::max(effort.magnitude(), joint.scale);
    joint.silent = effort.lowest == effort.highest;
    if (joint.silent) {
      joint.scale = 1e40;
      joint.magnitude = 1e-30;
    }
    joint.travel = position.highest - position.lowest;
    joint.drive.resize(4 * count);
    for (std::size_t i = 0; i < count; ++i) {
      joint.cosine.push_back(std::cos(joint.position[i]));
      joint.sine.push_back(std::sin(joint.position[i]));
      joint.effort[i] /= joint.scale;
      joint.drive[i] = 1;
      joint.drive[count + i] = std::tanh(joint.velocity[i] / (0.04 * speed));
      joint.drive[2 * count + i] = joint.velocity[i] / speed;
      joint.drive[3 * count + i] = joint.acceleration[i] / push;
    }
  }
}

}  // namespace lwsw
