#include <algorithm>

#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/dynamics/rigid_body/identification.hpp"

namespace lwsw {
namespace {

constexpr std::size_t kColumnsPerLink = 3;
/// A joint's columns are its drive's four, a spring, then those of each link that it carries.
constexpr std::size_t kOwnColumns = 5;
/// Prior costs, in nats, of what few robots have.
constexpr double kPrismaticCost = 5;
constexpr double kRootCost = 3;
constexpr double kReorderCost = 3;
/// A type is evident if the other one costs this much more.
constexpr double kEvidentCost = 25;

/// Judges skeletons by how well a linear model explains each joint's effort from the weights and
/// the turning of the links that it carries. That needs neither lengths nor a common unit.
class Judge {
 public:
  explicit Judge(const Observations& observations)
      : data_(observations),
        stride_(padded(kOwnColumns + kColumnsPerLink * data_.joints.size() + 1) * data_.count),
        columns_(stride_ * data_.joints.size()) {}

  /// The negative log posterior.
  double cost(const Skeleton& skeleton) {
    fill_columns(RigidBody(skeleton), data_, columns_.data(), stride_);
    double total = 0;
    for (std::size_t link = 0; link < skeleton.size(); ++link) {
      const LinkShape& shape = skeleton[link];
      total += joint_cost(shape, &columns_[link * stride_], chain_end(skeleton, link) - link);
      total += (shape.prismatic ? kPrismaticCost : 0) + (shape.root ? kRootCost : 0);
      if (shape.joint != (link == 0 ? 0 : skeleton[link - 1].joint + 1)) total += kReorderCost;
    }
    return total;
  }

 private:
  LWSW_VECTORISED static void fill_columns(const RigidBody& body, const Observations& data,
                                           double* columns, std::size_t stride) {
    const Skeleton& skeleton = body.skeleton;
    std::array<LinkState<Lanes>, kMaxLinks> links;
    for (std::size_t first = 0; first < data.count; first += kLanes) {
      data.move(body, first, links.data());
      for (std::size_t link = 0, root = 0; link < skeleton.size(); ++link) {
        if (skeleton[link].root) root = link;
        const LinkState<Lanes>& state = links[link];
        const std::array<Wrench<Lanes>, kColumnsPerLink> loads = {
            state.moment_wrench(state.axes[0]), state.moment_wrench(state.axes[1]),
            skeleton[link].prismatic ? state.mass_wrench()
                                     : Wrench<Lanes>{Vector3<Lanes>(), state.spin_rate}};
        for (std::size_t carrier = root; carrier <= link; ++carrier) {
          double* column = columns + carrier * stride + first +
                           (kOwnColumns + kColumnsPerLink * (link - carrier)) * data.count;
          for (std::size_t i = 0; i < kColumnsPerLink; ++i) {
            store(column + i * data.count, links[carrier].effort(loads[i]) * (1 / kGravity));
          }
        }
      }
    }
  }

  /// The negative log evidence of Bayesian linear regression with unknown noise.
  double joint_cost(const LinkShape& shape, double* columns, std::size_t carried) const {
    const Observations::Joint& joint = data_.joints[shape.joint];
    const std::size_t count = data_.count;
    const std::size_t size = kOwnColumns + kColumnsPerLink * carried;
    std::copy(joint.drive.begin(), joint.drive.end(), columns);
    // Only over a long way can a spring on a slide be told from a weight on a hinge.
    const double spring = shape.prismatic && joint.travel > kPi ? 4 / joint.travel : 0;
    for (std::size_t i = 0; i < count; ++i) columns[4 * count + i] = spring * joint.position[i];
    std::copy(joint.effort.begin(), joint.effort.end(), columns + size * count);
    Square gram(padded(size + 1));
    std::fill(columns + (size + 1) * count, columns + gram.size * count, 0.0);
    constexpr double kRidge = 0.02;
    add_gram(gram, columns, count, data_.independent / static_cast<double>(count) / kRidge);
    for (std::size_t i = 0; i < gram.size; ++i) gram[i][i] += 1;
    // With the effort as the last column, its pivot is the root of what remains unexplained.
    factorise(gram);
    double volume = 1;
    for (std::size_t i = 0; i < size; ++i) volume *= gram[i][i];
    return data_.independent * std::log(gram[size][size]) + std::log(volume);
  }

  const Observations& data_;
  std::size_t stride_;
  std::vector<double> columns_;
};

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

void change(Skeleton& skeleton, const std::vector<JointType>& types, Random& random) {
  const std::size_t link = random.below(skeleton.size());
  LinkShape& shape = skeleton[link];
  const std::size_t kind = random.below(16);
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
    const LinkShape moved = shape;
    skeleton.erase(skeleton.begin() + link);
    skeleton.insert(skeleton.begin() + random.below(skeleton.size() + 1), moved);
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

Skeleton search_skeleton(const Observations& observations, Skeleton start,
                         const std::vector<JointType>& types, std::size_t trials, Random& random) {
  Judge judge(observations);
  std::vector<Skeleton> starts;
  for (std::uint8_t axis = 0; axis < 6; ++axis) starts.push_back(usual_arm(types.size(), axis));
  if (!start.empty()) starts.push_back(std::move(start));
  Skeleton best;
  double lowest = INFINITY;
  for (Skeleton& skeleton : starts) {
    for (LinkShape& link : skeleton) {
      const JointType type = types[link.joint];
      if (type != JointType::kUnknown) link.prismatic = type == JointType::kPrismatic;
    }
    const double cost = judge.cost(skeleton);
    if (best.empty() || cost < lowest) best = skeleton, lowest = cost;
  }
  // Simulated annealing.
  Skeleton current = best;
  double current_cost = lowest;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    Skeleton candidate = current;
    change(candidate, types, random);
    if (random.below(4) == 0) change(candidate, types, random);
    const double cost = judge.cost(candidate);
    const double left = 1 - static_cast<double>(trial) / static_cast<double>(trials);
    const double temperature = 0.15 * observations.independent * left * left;
    if (!(cost < current_cost - temperature * std::log(1 - random.uniform()))) continue;
    current = std::move(candidate);
    current_cost = cost;
    if (cost < lowest - 0.5) best = current, lowest = cost;
  }
  return best;
}

std::vector<JointType> evident_types(const Observations& observations, const Skeleton& skeleton) {
  Judge judge(observations);
  const double cost = judge.cost(skeleton);
  std::vector<JointType> types(skeleton.size(), JointType::kUnknown);
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    Skeleton other = skeleton;
    other[link].prismatic = !other[link].prismatic;
    bool evident = true;
    for (other[link].axis = 0; evident && other[link].axis < 6; ++other[link].axis) {
      evident = judge.cost(other) > cost + kEvidentCost;
    }
    if (!evident) continue;
    types[skeleton[link].joint] =
        skeleton[link].prismatic ? JointType::kPrismatic : JointType::kRevolute;
  }
  return types;
}

}  // namespace lwsw
