#include <algorithm>

#include "lwsw/dynamics/rigid_body/judge.hpp"

namespace lwsw {
namespace {

/// A type is evident if the other one costs this much more.
constexpr double kEvidentCost = 25;

/// Turns the axes from `link` to the end of its chain by a quarter turn about x, y or z.
void turn_outwards(Skeleton& skeleton, std::size_t link, std::size_t about) {
  for (std::size_t i = link, end = chain_end(skeleton, link); i < end; ++i) {
    const std::size_t axis = skeleton[i].axis;
    const std::size_t ahead = (axis + 3 - about) % 3;
    if (ahead == 0) continue;
    const bool negative = (axis >= 3) != (ahead == 2);
    skeleton[i].axis = (about + 3 - ahead) % 3 + (negative ? 3 : 0);
  }
}

/// Changes an axis or a type, or if `rewire`, possibly the order of the joints.
void change(Skeleton& skeleton, const std::vector<JointType>& types, bool rewire, Random& random) {
  const std::size_t link = random.below(skeleton.size());
  LinkShape& shape = skeleton[link];
  const std::size_t kind = random.below(rewire ? 20 : 12);
  if (kind < 6) {
    const std::size_t about = random.below(3);
    for (std::size_t turns = 1 + random.below(3); turns > 0; --turns) {
      turn_outwards(skeleton, link, about);
    }
    return;
  }
  if (kind < 11 || random.below(2) == 0) shape.axis = (shape.axis + 1 + random.below(5)) % 6;
  if (kind == 11 && types[shape.joint] == JointType::kUnknown) shape.prismatic = !shape.prismatic;
  if (kind == 12) shape.root = !shape.root;
  if (kind > 12) {
    // An upright first joint hardly shows in the others' efforts, and so is easily misplaced.
    const bool first = kind == 13;
    LinkShape moved = shape;
    if (first) moved.axis = 2 + 3 * random.below(2);
    skeleton.erase(skeleton.begin() + link);
    skeleton.insert(skeleton.begin() + (first ? 0 : random.below(skeleton.size() + 1)), moved);
  }
  skeleton.front().root = false;
}

/// An upright first joint, then level ones that alternate with the axis `between`.
Skeleton usual_arm(std::size_t joints, std::uint8_t between) {
  Skeleton skeleton(joints);
  for (std::size_t link = 0; link < joints; ++link) {
    skeleton[link].joint = link;
    if (link > 0) skeleton[link].axis = link % 2 == 1 ? 1 : between;
  }
  return skeleton;
}

}  // namespace

Skeleton search_skeleton(const std::vector<Observations>& loads, std::vector<Skeleton> starts,
                         const std::vector<JointType>& types, bool rewire, Random& random) {
  std::vector<Judge> judges;
  judges.reserve(loads.size());
  for (const Observations& observations : loads) judges.emplace_back(observations, !rewire);
  const auto cost_of = [&judges](const Skeleton& skeleton) {
    double total = 0;
    for (Judge& judge : judges) total += judge.cost(skeleton);
    return total;
  };
  for (std::uint8_t axis = 0; axis < 6; ++axis) starts.push_back(usual_arm(types.size(), axis));
  for (std::uint8_t axis = 0; axis < 3; ++axis) {
    Skeleton& gantry = starts.emplace_back(types.size());
    for (std::size_t link = 0; link < types.size(); ++link) {
      gantry[link] = {static_cast<std::uint8_t>(link), static_cast<std::uint8_t>((axis + link) % 3),
                      true, false};
    }
  }
  Skeleton best;
  double lowest = INFINITY;
  for (Skeleton& skeleton : starts) {
    if (skeleton.empty()) continue;
    for (LinkShape& link : skeleton) {
      const JointType type = types[link.joint];
      if (type != JointType::kUnknown) link.prismatic = type == JointType::kPrismatic;
    }
    const double cost = cost_of(skeleton);
    if (best.empty() || cost < lowest - 1) best = skeleton, lowest = cost;
  }
  Skeleton current = best;
  double current_cost = lowest;
  const std::size_t trials = (rewire ? 80 : 40) * types.size();
  for (std::size_t trial = 0; trial < trials; ++trial) {
    Skeleton candidate = current;
    change(candidate, types, rewire, random);
    if (random.below(4) == 0) change(candidate, types, rewire, random);
    const double cost = cost_of(candidate);
    const double left = 1 - static_cast<double>(trial) / static_cast<double>(trials);
    const double temperature = 0.15 * loads.front().independent * left * left;
    if (!(cost < current_cost - temperature * std::log(1 - random.uniform()))) continue;
    current = std::move(candidate);
    current_cost = cost;
    if (cost < lowest - 1) best = current, lowest = cost;
  }
  return best;
}

std::vector<JointType> evident_types(const Observations& observations, const Skeleton& skeleton) {
  Judge judge(observations, false);
  std::vector<JointType> types(skeleton.size(), JointType::kUnknown);
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    const auto misfit_as = [&](bool prismatic) {
      Skeleton other = skeleton;
      other[link].prismatic = prismatic;
      double lowest = INFINITY;
      for (other[link].axis = 0; other[link].axis < 6; ++other[link].axis) {
        lowest = std::min(lowest, judge.cost(other) - rarity(other, observations));
      }
      return lowest;
    };
    const double for_slide = misfit_as(false) - misfit_as(true);
    // Wrongly taken for a slide, a joint would lose its wrapping, so that takes more evidence;
    // but wrapping would ruin a slide that travels more than a turn.
    const std::size_t joint = skeleton[link].joint;
    const bool suspected = skeleton[link].prismatic || observations.joints[joint].travel > 2 * kPi;
    if (suspected && for_slide > kEvidentCost + observations.independent / 2) {
      types[joint] = JointType::kPrismatic;
    }
    if (for_slide < -kEvidentCost) types[joint] = JointType::kRevolute;
  }
  return types;
}

}  // namespace lwsw
