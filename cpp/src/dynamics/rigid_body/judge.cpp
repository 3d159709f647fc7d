#include "lwsw/dynamics/rigid_body/judge.hpp"

#include <algorithm>

namespace lwsw {
namespace {

constexpr std::size_t kColumnsPerLink = 3;
/// A joint's columns are its drive's four, a spring, then those of each link that it carries.
constexpr std::size_t kOwnColumns = 5;
/// Prior costs, in nats, of what few robots have.
constexpr double kPrismaticCost = 15;
constexpr double kRootCost = 20;
constexpr double kReorderCost = 8;

/// The columns for the links that `link` carries, itself included.
std::size_t carried_columns(const Skeleton& skeleton, std::size_t link) {
  return kColumnsPerLink * (chain_end(skeleton, link) - link);
}

LWSW_VECTORISED void fill_columns(const RigidBody& body, const Observations& data, double* columns,
                                  std::size_t stride) {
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

}  // namespace

double rarity(const Skeleton& skeleton, const Observations& observations) {
  double total = 0;
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    const LinkShape& shape = skeleton[link];
    total += (shape.prismatic
                  ? kPrismaticCost * (1 + std::min(2.0, observations.joints[shape.joint].travel))
                  : 0) +
             (shape.root ? kRootCost : 0);
    if (shape.joint != (link == 0 ? 0 : skeleton[link - 1].joint + 1)) total += kReorderCost;
    // Most arms stand upright, and then keep to two directions.
    const auto along = [&](std::size_t back) {
      return link >= back && skeleton[link - back].axis % 3 == shape.axis % 3;
    };
    if (link == 0 ? shape.axis % 3 != 2 : !along(2)) total += 5;
  }
  // What no rigid body explains favours some skeleton by chance, the more so the more data.
  return total * (0.5 + observations.independent / 100);
}

Judge::Judge(const Observations& observations, bool tied)
    : data_(observations),
      tied_(tied),
      stride_(padded(kOwnColumns + kColumnsPerLink * data_.joints.size() + 1) * data_.count),
      columns_(stride_ * data_.joints.size()) {}

double Judge::cost(const Skeleton& skeleton) {
  fill_columns(RigidBody(skeleton), data_, columns_.data(), stride_);
  std::vector<Square> factors;
  factors.reserve(skeleton.size());
  for (std::size_t link = 0; link < skeleton.size(); ++link)
    factors.push_back(factor_of(skeleton, link));
  double total = rarity(skeleton, data_);
  if (tied_) return total + tied_cost(skeleton, factors);
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    // The evidence of Bayesian linear regression. The effort's pivot is the root of what remains
    // unexplained. In full, the volume would drive links that weigh nothing out of the chain.
    const std::size_t last = kOwnColumns + carried_columns(skeleton, link);
    double volume = 1;
    for (std::size_t i = 0; i < last; ++i) volume *= factors[link][i][i];
    if (data_.joints[skeleton[link].joint].silent) continue;
    total += data_.independent * std::log(factors[link][last][last]) + 0.3 * std::log(volume);
  }
  return total;
}

Square Judge::factor_of(const Skeleton& skeleton, std::size_t link) {
  const Observations::Joint& joint = data_.joints[skeleton[link].joint];
  const std::size_t count = data_.count;
  const std::size_t last = kOwnColumns + carried_columns(skeleton, link);
  double* columns = &columns_[link * stride_];
  std::copy(joint.drive.begin(), joint.drive.end(), columns);
  // Only over a long way can a spring on a slide be told from a weight on a hinge.
  const double spring = skeleton[link].prismatic && joint.travel > kPi ? 4 / joint.travel : 0;
  for (std::size_t i = 0; i < count; ++i) columns[4 * count + i] = spring * joint.position[i];
  std::copy(joint.effort.begin(), joint.effort.end(), columns + last * count);
  Square gram(padded(last + 1));
  std::fill(columns + (last + 1) * count, columns + gram.size * count, 0.0);
  constexpr double kRidge = 0.02;
  add_gram(gram, columns, count, data_.independent / static_cast<double>(count) / kRidge);
  for (std::size_t i = 0; i < gram.size; ++i) gram[i][i] += 1;
  factorise(gram);
  return gram;
}

double Judge::tied_cost(const Skeleton& skeleton, const std::vector<Square>& factors) const {
  // Past its own columns, each column of a joint's factor is one equation in the links' weights.
  // A joint counts by how well it could be explained alone.
  const std::size_t unknowns = padded(kColumnsPerLink * skeleton.size());
  std::size_t equations = 0;
  for (std::size_t link = 0; link < skeleton.size(); ++link)
    equations += carried_columns(skeleton, link);
  equations = padded(equations);
  AlignedValues rows(unknowns * equations);
  std::vector<double> errors(equations);
  for (std::size_t link = 0, equation = 0; link < skeleton.size(); ++link) {
    const Square& factor = factors[link];
    const std::size_t last = kOwnColumns + carried_columns(skeleton, link);
    const double unit = 1 / (factor[last][last] * data_.joints[skeleton[link].joint].scale);
    for (std::size_t column = kOwnColumns; column < last; ++column, ++equation) {
      errors[equation] = factor[last][column] / factor[last][last];
      for (std::size_t row = column; row < last; ++row) {
        rows[(kColumnsPerLink * link + row - kOwnColumns) * equations + equation] =
            unit * factor[row][column];
      }
    }
  }
  Square gram(unknowns);
  add_gram(gram, rows.data(), equations);
  std::vector<double> weights(unknowns);
  for (std::size_t i = 0; i < unknowns; ++i) {
    if (gram[i][i] == 0) gram[i][i] = 1;
    weights[i] = dot(&rows[i * equations], errors.data(), equations);
  }
  factorise(gram);
  solve_lower(gram, weights.data());
  solve_upper(gram, weights.data());
  for (std::size_t i = 0; i < unknowns; ++i)
    axpy(-weights[i], &rows[i * equations], errors.data(), equations);
  double total = 0;
  const double* error = errors.data();
  for (std::size_t link = 0; link < skeleton.size(); ++link) {
    const std::size_t count = carried_columns(skeleton, link);
    const double alone = factors[link][kOwnColumns + count][kOwnColumns + count];
    total += data_.independent * std::log(alone * std::sqrt(1 + dot(error, error, count)));
    error += count;
  }
  return total;
}

}  // namespace lwsw
