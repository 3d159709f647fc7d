// Times a kind of model through the C++ library. Each line is a name, then microseconds per call.
// Usage: core_timer KIND SAMPLES JOINTS QUERIES SCRATCH_FILE; the last QUERIES rows are not learnt.

#include <chrono>
#include <cstdio>
#include <lwsw/common/model_file.hpp>
#include <lwsw/dynamics/inverse_dynamics.hpp>
#include <lwsw/lwsw/regressors.hpp>
#include <lwsw/runtime/predictor.hpp>

#include "samples.hpp"

namespace {

template <class Call>
void time_calls(const char* name, std::size_t first, std::size_t last, const Call& call) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> spans;
  for (std::size_t row = first; row < last; ++row) {
    const Clock::time_point start = Clock::now();
    call(row);
    spans.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::printf("%s", name);
  for (const double span : spans) std::printf(" %.3f", span);
  std::printf("\n");
}

void time_regressor(const char* kind, const Samples& samples, std::size_t learnt,
                    const char* file) {
  const std::size_t joints = samples.joints();
  const auto model = lwsw::make_regressor(kind, 3 * joints, joints);
  const auto x = [&](std::size_t row) { return samples.at(row, Samples::kPosition); };
  std::vector<double> y(3 * joints * joints);
  std::vector<double> deviation(joints);
  time_calls("update", 0, learnt, [&](std::size_t row) {
    model->update({x(row), 1, 3 * joints}, {samples.at(row, Samples::kEffort), 1, joints});
  });
  time_calls("predict", learnt, samples.count(),
             [&](std::size_t row) { model->predict(x(row), y.data(), nullptr); });
  time_calls("deviation", learnt, samples.count(),
             [&](std::size_t row) { model->predict(x(row), y.data(), deviation.data()); });
  time_calls("jacobian", learnt, samples.count(),
             [&](std::size_t row) { model->jacobian(x(row), y.data()); });
  time_calls("save", 0, 5, [&](std::size_t) {
    lwsw::write_atomically(file, lwsw::encode_model(kind, [&](lwsw::Archive& archive) {
                             lwsw::save_regressor(archive, *model);
                           }));
  });
  time_calls("load", 0, 5, [&](std::size_t) {
    lwsw::decode_model(lwsw::read_model_file(file), [](const auto& found, lwsw::Archive& archive) {
      lwsw::load_regressor(archive, found);
    });
  });
}

void time_dynamics(const char* kind, const Samples& samples, std::size_t learnt, const char* file) {
  lwsw::CommandConvention convention;
  convention.target = "commanded";
  lwsw::InverseDynamics model(samples.names(), {kind, {}}, convention);
  time_calls("dynamics_update", 0, learnt, [&](std::size_t row) {
    const auto of = [&](Samples::Signal signal) {
      return lwsw::Rows{samples.at(row, signal), 1, samples.joints()};
    };
    model.update({samples.time(row), 1, 1}, of(Samples::kPosition), of(Samples::kVelocity),
                 of(Samples::kAcceleration), of(Samples::kEffort));
  });
  time_calls("dynamics_save", 0, 5,
             [&](std::size_t) { lwsw::write_atomically(file, model.to_bytes()); });
  lwsw::Predictor predictor(samples.names());
  time_calls("dynamics_load", 0, 5, [&](std::size_t) { predictor.load_blocking(file); });
  lwsw::Answer answer;
  time_calls("dynamics_predict", learnt, samples.count(), [&](std::size_t row) {
    predictor.predict(samples.at(row, Samples::kPosition), samples.at(row, Samples::kVelocity),
                      samples.at(row, Samples::kAcceleration), answer);
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const Samples samples(argv[2], std::stoul(argv[3]));
  const std::size_t learnt = samples.count() - std::stoul(argv[4]);
  time_regressor(argv[1], samples, learnt, argv[5]);
  time_dynamics(argv[1], samples, learnt, argv[5]);
}
