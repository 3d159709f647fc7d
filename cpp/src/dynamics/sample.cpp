#include "lwsw/dynamics/sample.hpp"

#include <algorithm>

namespace lwsw {

Sample::Sample(std::size_t joints, Motion motion, const double* efforts) {
  values.reserve(4 * joints);
  for (const double* part : {motion.position, motion.velocity, motion.acceleration, efforts}) {
    values.insert(values.end(), part, part + joints);
  }
}

void Sample::serialize(Archive& archive) {
  archive(values, weight, serial);
  archive.require(all_usable(values.data(), values.size()) && weight >= 0 && weight <= 1,
                  "a stored sample is out of range");
}

void require_samples(const Archive& archive, const std::vector<Sample>& samples,
                     std::size_t joints) {
  for (const Sample& sample : samples) {
    archive.require(sample.values.size() == 4 * joints, "a stored sample has the wrong size");
  }
}

void carry_types(Archive& archive, std::vector<JointType>& types) {
  carry_sized(archive, types);
  for (const JointType type : types) {
    archive.require(type <= JointType::kPrismatic, "a joint has an unknown type");
  }
}

Spread::Spread(std::vector<double> values) {
  const std::size_t wild = values.size() < 5 ? 0 : 1 + values.size() / 200;
  std::nth_element(values.begin(), values.begin() + wild, values.end());
  lowest = values[wild];
  std::nth_element(values.begin(), values.end() - 1 - wild, values.end());
  highest = values[values.size() - 1 - wild];
  const auto count = static_cast<double>(values.size());
  for (const double value : values) mean += std::clamp(value, lowest, highest) / count;
  for (const double value : values) deviation += squared(std::clamp(value, lowest, highest) - mean);
  deviation = std::sqrt(deviation / count);
}

Spread spread_of(const std::vector<Sample>& samples, std::size_t index) {
  std::vector<double> values;
  values.reserve(samples.size());
  for (const Sample& sample : samples) values.push_back(sample.values[index]);
  return Spread(std::move(values));
}

Spread position_spread(const std::vector<Sample>& samples, std::size_t joint, bool prismatic) {
  if (prismatic) return spread_of(samples, joint);
  double sine = 0;
  double cosine = 0;
  for (const Sample& sample : samples) {
    sine += std::sin(sample.values[joint]);
    cosine += std::cos(sample.values[joint]);
  }
  const double direction = std::atan2(sine, cosine);
  std::vector<double> angles;
  angles.reserve(samples.size());
  for (const Sample& sample : samples) {
    angles.push_back(direction + wrapped(sample.values[joint] - direction));
  }
  return Spread(std::move(angles));
}

double effort_scale(const Spread& effort) noexcept {
  return std::max({effort.deviation, 0.2 * std::abs(effort.mean), 1e-30});
}

}  // namespace lwsw
