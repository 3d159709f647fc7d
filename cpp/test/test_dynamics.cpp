#include <cmath>

#include "check.hpp"
#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/rigid_body/rigid_body.hpp"
#include "pendulum.hpp"

namespace {

using namespace lwsw;

void the_inverse_of_a_gram_matrix_undoes_it() {
  constexpr std::size_t kSize = 12, kLength = 20;
  Random random(1);
  std::vector<double> rows(kSize * kLength);
  for (double& value : rows) value = random.uniform() - 0.5;
  Square gram(kSize);
  add_gram(gram, rows.data(), kLength);
  Square factor = gram;
  factorise(factor);
  const Square inverse = from_root(inverse_root(factor));
  const auto at = [](const Square& m, std::size_t i, std::size_t j) {
    return m[std::max(i, j)][std::min(i, j)];
  };
  for (std::size_t i = 0; i < kSize; ++i) {
    std::vector<double> column(kSize);
    column[i] = 1;
    solve_lower(factor, column.data());
    solve_upper(factor, column.data());
    for (std::size_t j = 0; j < kSize; ++j) {
      double product = 0;
      for (std::size_t k = 0; k < kSize; ++k) product += at(gram, i, k) * at(inverse, k, j);
      CHECK(std::abs(product - (i == j ? 1 : 0)) < 1e-9);
      CHECK(std::abs(column[j] - at(inverse, i, j)) < 1e-9);
    }
  }
}

/// A mass of 2 kg that slides along an arm, which turns about a level axis.
void newton_euler_agrees_with_lagrange() {
  RigidBody body({{0, 0, false, false}, {1, 1, true, false}});
  body.parameters[RigidBody::kPerLink] = 2;
  const double angle = 0.4, spin = 1.5, turn = -2, reach = 0.7, speed = 0.3, push = 1.1;
  const std::array<JointState<double>, 2> joints = {
      {{angle, std::cos(angle), std::sin(angle), spin, turn}, {reach, 0, 0, speed, push}}};
  std::array<LinkState<double>, 2> links;
  std::array<double, 2> efforts;
  body.move(joints.data(), links.data());
  body.carry(links.data(), efforts.data());
  const double torque = 2 * reach * (reach * turn + 2 * speed * spin + kGravity * std::cos(angle));
  CHECK(std::abs(efforts[0] - torque) < 1e-12);
  CHECK(std::abs(efforts[1] - 2 * (push - reach * spin * spin + kGravity * std::sin(angle))) <
        1e-12);
}

void learns_a_change_of_load_and_survives_saving() {
  InverseDynamics model = Pendulums::trained("lwsw", 12);
  const auto loaded = [](double time) {
    Pendulums sample(time);
    for (double& effort : sample.effort) effort *= 1.5;
    return sample;
  };
  for (int step = 0; step < 240; ++step) loaded(12 + step / 20.0).teach(model);
  const Pendulums query = loaded(30.1);
  std::array<double, 2> effort, again, deviation;
  CHECK(model.snapshot()->function->predict(query.motion(), effort.data(), deviation.data()) > 0.5);
  CHECK(std::abs(effort[0] - query.effort[0]) < 0.2);
  snapshot_from_bytes(model.to_bytes())
      ->function->predict(query.motion(), again.data(), deviation.data());
  CHECK(again == effort);
}

}  // namespace

int main() {
  the_inverse_of_a_gram_matrix_undoes_it();
  newton_euler_agrees_with_lagrange();
  learns_a_change_of_load_and_survives_saving();
}
