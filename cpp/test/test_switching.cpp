#include <array>
#include <cmath>

#include "check.hpp"
#include "lwsw/switching/switching_model.hpp"

namespace {

using namespace lwsw;
using namespace lwsw::switching;

void simpls_finds_an_exact_map_from_collinear_inputs() {
  Random random(1);
  LinearStatistics early(3, 2), late(3, 2);
  for (int k = 0; k < 100; ++k) {
    const double a = random.uniform(), b = random.uniform();
    const std::array x{1e6 + a, b, a + b};
    const std::array y{2 * a - b, 5 + b};
    (k < 30 ? early : late).add(x.data(), y.data(), 0.5 + random.uniform());
  }
  early.add(late);
  const LinearMap map = early.regress({1, 1, 1}, {1e-12, 1e-12});
  const std::array x{1e6 + 0.25, 0.75, 1.0};
  CHECK(std::abs(map.offset[0] + dot(&map.slope[0], x.data(), 3) + 0.25) < 1e-6);
  CHECK(std::abs(map.offset[1] + dot(&map.slope[3], x.data(), 3) - 5.75) < 1e-6);
}

void the_gate_follows_equations_1_and_5() {
  Gate gate(1);
  for (double centre : {0.0, 1.0, 2.0}) gate.add_cell({centre});
  gate.connect(0, 1, {{-4}, 2});
  gate.connect(1, 2, {{-4}, 6});
  const double x = 0.4;
  CHECK(gate.eligible(0, &x) && gate.eligible(1, &x) && !gate.eligible(2, &x));
  const Candidates found = gate.locate(&x);
  const double first = 1 / (1 + std::exp(-0.4));
  const double second = (1 - first) / (1 + std::exp(-4.4));
  CHECK(found.count == 2 && found.cell[0] == 0);
  CHECK(std::abs(found.probability[0] - first / (first + second)) < 1e-12);
  gate.remove_cell(0);
  CHECK(gate.borders(0).size() == 1 && gate.borders(1)[0].neighbour == 0);
}

void learns_a_chequerboard_and_survives_saving() {
  Random random(2);
  SwitchingModel model(2, 1);
  for (int k = 0; k < 3000; ++k) {
    const std::array x{random.uniform(), random.uniform()};
    const double y = ((x[0] > 0.5) == (x[1] > 0.5) ? 1 : 0) + 0.1 * random.uniform();
    model.update({x.data(), 1, 2}, {&y, 1, 1});
  }
  Archive saving;
  model.serialize(saving);
  Archive loading(saving.saved());
  SwitchingModel loaded(2, 1);
  loaded.serialize(loading);
  for (const auto& x : {std::array{0.4, 0.4}, {0.4, 0.6}, {0.6, 0.4}, {0.6, 0.6}}) {
    double y = 0, deviation = 0;
    loaded.predict(x.data(), &y, &deviation);
    CHECK(std::abs(y - (x[0] == x[1] ? 1.05 : 0.05)) < 0.02 && deviation < 0.1);
  }
}

}  // namespace

int main() {
  simpls_finds_an_exact_map_from_collinear_inputs();
  the_gate_follows_equations_1_and_5();
  learns_a_chequerboard_and_survives_saving();
}
