// Damaged state behind a sound checksum is refused or harmless: the sanitizers are the judge.
// An argument multiplies the number of trials.

#include <algorithm>
#include <cstring>
#include <functional>

#include "check.hpp"
#include "lwsw/common/random.hpp"
#include "lwsw/dynamics/contact/surface.hpp"
#include "lwsw/lwsw/regressors.hpp"
#include "pendulum.hpp"

namespace {

int trials = 400;

template <class Value>
void overwrite(std::string& bytes, std::size_t at, Value value) {
  std::memcpy(&bytes[at], &value, std::min(sizeof value, bytes.size() - at));
}

void fuzz(const std::string& sound, const std::function<void(lwsw::Archive&)>& load_and_use) {
  // Sizes and indices are few among the weights, and where damage does most.
  std::vector<std::size_t> counts;
  for (std::size_t at = 0; at + 8 <= sound.size(); ++at) {
    std::uint64_t word = 0;
    std::memcpy(&word, &sound[at], 8);
    if (word != 0 && word < 100'000 && sound[at] != 0) counts.push_back(at);
  }
  lwsw::Random random(sound.size());
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = sound;
    const std::size_t count = counts[random.below(counts.size())];
    const std::size_t after = std::min(count + 8 * (1 + random.below(4)), bytes.size() - 1);
    constexpr std::array kOddNumbers = {0.0, -1.0, 1e300, 1e-300, double{NAN}, double{INFINITY}};
    switch (trial % 6) {
      case 0:
        bytes.resize(random.below(bytes.size()));
        break;
      case 1:
        bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
        break;
      case 2:
        bytes[count] = static_cast<char>(bytes[count] + (random.below(2) == 0 ? 1 : -1));
        break;
      case 3:
        overwrite(bytes, count, (std::uint64_t{1} << random.below(64)) - 1);
        break;
      case 4:
        overwrite(bytes, after, std::uint64_t{random.below(1000)});
        break;
      default:
        overwrite(bytes, after, kOddNumbers.at(random.below(kOddNumbers.size())));
    }
    try {
      lwsw::Archive archive(bytes);
      load_and_use(archive);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK(refused > trials / 6);
}

void predict(const lwsw::Snapshot& snapshot) {
  const std::array<double, lwsw::kMaxJoints> motion{0.3, -0.2};
  std::array<double, lwsw::kMaxJoints> effort{};
  std::array<double, lwsw::kMaxJoints> deviation{};
  snapshot.function->predict({motion.data(), motion.data(), motion.data()}, effort.data(),
                             deviation.data());
}

void fuzz_dynamics(const char* kind) {
  lwsw::InverseDynamics model = Pendulums::trained(kind, 6);
  lwsw::Archive whole;
  whole(model);
  fuzz(whole.saved(), [](lwsw::Archive& archive) {
    lwsw::InverseDynamics loaded(archive);
    for (int step = 0; step < 20; ++step) Pendulums(6 + step / 50.0).teach(loaded);
    predict(*loaded.snapshot());
  });
  lwsw::Archive snapshot;
  snapshot(const_cast<lwsw::Snapshot&>(*model.snapshot()));
  fuzz(snapshot.saved(), [](lwsw::Archive& archive) {
    lwsw::Snapshot loaded;
    archive(loaded);
    predict(loaded);
  });
}

/// By itself, for it is too small a part of a model to be hit often.
void fuzz_surface() {
  std::vector<lwsw::Sample> samples;
  for (int step = 0; step < 400; ++step) {
    Pendulums state(step / 20.0);
    const double beyond = std::max(0.0, state.position[0] - 0.4);
    state.position[0] -= 0.95 * beyond;
    state.velocity = state.acceleration = {};
    state.effort = {state.position[0] + 60 * beyond, std::sin(state.position[1])};
    samples.emplace_back(2, state.motion(), state.effort.data()).weight = 0.05;
  }
  std::optional<lwsw::Surface> surface = lwsw::search_surface(samples, 400, std::nullopt).surface;
  CHECK(surface.has_value());
  if (!surface) return;
  lwsw::Archive saved;
  saved(*surface);
  samples.resize(100);
  fuzz(saved.saved(), [&](lwsw::Archive& archive) {
    lwsw::Surface loaded;
    archive(loaded);
    archive.require(loaded.joints() == 2, "as a model requires");
    std::array<double, 2> effort{};
    loaded.add_effort(samples[5].motion(), 1, effort.data());
    loaded.novelty(samples[5].motion());
    lwsw::search_surface(samples, 50, loaded);
  });
}

void teach(lwsw::Regressor& model, int samples) {
  lwsw::Random random(1);
  for (int sample = 0; sample < samples; ++sample) {
    const std::array x{random.uniform(), random.uniform()};
    const double y = x[0] + (x[1] > 0.5 ? 2 : 0) + 0.01 * random.uniform();
    model.update({x.data(), 1, 2}, {&y, 1, 1});
  }
}

void fuzz_regressor(const char* kind) {
  const auto model = lwsw::make_regressor(kind, 2, 1);
  teach(*model, 2000);
  lwsw::Archive saved;
  lwsw::save_regressor(saved, *model);
  fuzz(saved.saved(), [&](lwsw::Archive& archive) {
    const auto loaded = lwsw::load_regressor(archive, kind);
    teach(*loaded, 20);
    const std::array x{0.4, 0.6};
    std::array<double, 4> result{};
    loaded->predict(x.data(), result.data(), result.data() + 1);
    loaded->hessian(x.data(), result.data());
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) trials *= std::stoi(argv[1]);
  for (const char* kind : {"lwsw", "lwpr", "switching"}) {
    fuzz_regressor(kind);
    fuzz_dynamics(kind);
  }
  fuzz_surface();
}
