#include <cmath>
#include <thread>

#include "check.hpp"
#include "lwsw/lwpr/lwpr.hpp"

namespace {

constexpr std::size_t kInputs = 5;
constexpr std::size_t kRows = 1200;

std::string state_of(lwsw::Lwpr model) {
  model.set_parameters({{"threads", std::int64_t{1}}});
  lwsw::Archive archive;
  archive(model);
  return archive.saved();
}

void exercise(std::size_t n_out, lwsw::ParameterValues values, double tolerance) {
  lwsw::Random random;
  std::vector<double> x(kRows * kInputs);
  std::vector<double> y(kRows * n_out);
  for (double& value : x) value = random.uniform();
  for (std::size_t k = 0; k < y.size(); ++k)
    y[k] = std::sin(2 * x[k / n_out * kInputs + k % n_out]);

  values["threads"] = std::int64_t{3};
  lwsw::Lwpr model(kInputs, n_out, lwsw::make_parameters<lwsw::LwprParameters>(values));
  lwsw::Lwpr by_rows = model;
  model.update({x.data(), kRows, kInputs}, {y.data(), kRows, n_out});
  for (std::size_t row = 0; row < kRows; ++row) {
    by_rows.update({&x[row * kInputs], 1, kInputs}, {&y[row * n_out], 1, n_out});
  }
  const std::string state = state_of(model);
  CHECK(state == state_of(by_rows));

  lwsw::Lwpr loaded(kInputs, n_out);
  lwsw::Archive archive(state);
  archive(loaded);
  CHECK(state == state_of(loaded));
  const auto exchanged = lwsw::Lwpr::from_reference_bytes(model.to_reference_bytes());

  const auto query = [&](const lwsw::Lwpr& asked) {
    std::vector<double> found(y.size());
    std::vector<double> deviations(y.size());
    asked.predict_rows({x.data(), kRows, kInputs}, found.data(), deviations.data());
    double error = 0;
    for (std::size_t k = 0; k < y.size(); ++k) error += std::abs(found[k] - y[k]);
    CHECK(error < tolerance * static_cast<double>(y.size()));
    asked.hessian(x.data(), found.data());
    asked.deviation_jacobian(x.data(), found.data());
    CHECK(std::isfinite(found[0]));
  };
  std::thread other([&] { query(model); });
  query(model);
  query(*exchanged);
  other.join();
}

}  // namespace

int main() {
  exercise(2, {}, 0.05);
  exercise(3, {{"init_D", 8.0}, {"diag_only", false}, {"meta", true}}, 0.1);
  // Enough fields to be shared among threads.
  exercise(1, {{"init_D", 70.0}, {"w_gen", 0.3}, {"w_prune", 0.5}}, 0.05);
}
