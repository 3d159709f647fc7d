// A 1 kHz loop that takes feed-forward torque from a model, while another thread swaps the model.
// Usage: feed_forward_controller MODEL JOINT...

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <future>
#include <lwsw/runtime/predictor.hpp>
#include <thread>

namespace {

constexpr double kPeriod = 0.001;
constexpr double kFadeTime = 0.25;
constexpr int kCycles = 500;

/// What belongs in a ros2_control controller.
class FeedForward {
 public:
  /// As in on_configure.
  explicit FeedForward(const std::vector<std::string>& joints)
      : predictor(joints), effort(joints.size()), trusted_(joints.size()) {}

  /// As in update, with the desired motion: no allocation, lock or exception.
  void update(const double* position, const double* velocity, const double* acceleration) noexcept {
    const lwsw::Status status = predictor.predict(position, velocity, acceleration, answer_);
    const bool usable = status == lwsw::Status::kOk || status == lwsw::Status::kLimited;
    if (usable) std::copy_n(answer_.effort.begin(), trusted_.size(), trusted_.begin());
    gain_ = std::clamp(gain_ + (usable ? kPeriod : -kPeriod) / kFadeTime, 0.0, 1.0);
    for (std::size_t joint = 0; joint < effort.size(); ++joint) {
      effort[joint] = gain_ * trusted_[joint];
    }
  }

  lwsw::Predictor predictor;
  std::vector<double> effort;  ///< To add to the feedback.

 private:
  lwsw::Answer answer_;
  std::vector<double> trusted_;
  double gain_ = 0;
};

void run(const std::string& path, const std::vector<std::string>& joints) {
  FeedForward controller(joints);
  controller.predictor.load_blocking(path);
  // As a subscription to ~/model would, with receive_blocking.
  auto swap = std::async(std::launch::async, [&] { controller.predictor.load_blocking(path); });

  std::vector<double> position(joints.size());
  std::vector<double> velocity(joints.size());
  std::vector<double> acceleration(joints.size());
  auto next = std::chrono::steady_clock::now();
  for (int cycle = 0; cycle <= kCycles; ++cycle) {
    const double time = cycle * kPeriod;
    std::fill(position.begin(), position.end(), 0.5 * std::sin(time));
    std::fill(velocity.begin(), velocity.end(), 0.5 * std::cos(time));
    std::fill(acceleration.begin(), acceleration.end(), -0.5 * std::sin(time));
    controller.update(position.data(), velocity.data(), acceleration.data());
    std::this_thread::sleep_until(next += std::chrono::milliseconds(1));
  }
  swap.get();
  for (const double effort : controller.effort) std::printf("%.9g\n", effort);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fprintf(stderr, "usage: %s MODEL JOINT...\n", argv[0]);
    return 2;
  }
  try {
    run(argv[1], {argv + 2, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
