#include <cmath>
#include <vector>

#include "check.hpp"
#include "lwsw/common/kernels.hpp"

int main() {
  std::vector<double> values;
  for (int step = -7000; step <= 7000; ++step) values.push_back(step * 0.1003);
  std::vector<double> powers = values;
  lwsw::exp_in_place(powers.data(), powers.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    CHECK(std::abs(powers[i] / std::exp(values[i]) - 1) < 1e-15);
  }
  CHECK(lwsw::vector_exp(0) == 1 && lwsw::vector_exp(-INFINITY) == 0);
  CHECK(std::isfinite(lwsw::vector_exp(1e9)) && std::isnan(lwsw::vector_exp(NAN)));

  for (std::size_t count = 0; count < 20; ++count) {
    const std::vector<double> twos(count, 2);
    std::vector<double> sevens(count, 1);
    lwsw::axpy(3, twos.data(), sevens.data(), count);
    CHECK(lwsw::dot(twos.data(), sevens.data(), count) == 14.0 * static_cast<double>(count));
  }
}
