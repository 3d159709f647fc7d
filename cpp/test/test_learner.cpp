// The threads of a running node, without ROS, for the sanitizers to watch.

#include <cstring>

#include "check.hpp"
#include "lwsw/runtime/learner.hpp"
#include "pendulum.hpp"

namespace {

using Field = lwsw::MessageField;

const lwsw::MessageLayout kLayout{false,
                                  {{Field::Type::kFloat64, 1, Field::Role::kSeconds, {}},
                                   {Field::Type::kFloat64, 2, Field::Role::kPosition, {}},
                                   {Field::Type::kFloat64, 2, Field::Role::kEffort, {}}}};

void send(lwsw::Intake& intake, int first, int last) {
  for (int step = first; step < last; ++step) {
    const Pendulums now(step / 100.0);
    const std::array values{now.time + 1, now.position[0], now.position[1], now.effort[0],
                            now.effort[1]};
    intake.receive(kLayout, {reinterpret_cast<const char*>(values.data()), sizeof values},
                   lwsw::Channel::kState, now.time);
  }
}

void a_full_queue_drops_and_counts() {
  lwsw::Intake intake(lwsw::Stream({}, false));
  send(intake, 0, lwsw::Intake::kCapacity + 500);
  std::vector<double> rows;
  intake.take(rows);
  CHECK(rows.size() == lwsw::Intake::kCapacity * lwsw::Sampler::row_width(2));
  const lwsw::StreamCounts counts = intake.report().counts;
  CHECK(counts.drops_by_name().at("queue_full") == counts.samples - lwsw::Intake::kCapacity);
}

void all_threads_work_at_once() {
  const auto served = std::make_shared<lwsw::HandOver<lwsw::ServedModel>>();
  lwsw::Learner learner({}, served);
  const auto discard = [](const std::string&) {};
  learner.replace("", discard);
  std::atomic<bool> running{true};
  std::thread topics([&] {
    for (int step = 0; running && step < 1'000'000; step += 5) {
      send(learner.intake(), step, step + 5);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
  std::thread service([&] {
    lwsw::Answer answer;
    while (running) {
      served->read()->answer({}, 2, Pendulums(0.5).motion(), answer);
      CHECK(answer.status == lwsw::Status::kNotReady || std::isfinite(answer.effort[1]));
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  for (int round = 1; round <= 3; ++round) {
    for (int wait = 0; learner.report().record.duration < 3 * round; ++wait) {
      CHECK(wait < 6000);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    learner.replace(learner.to_bytes(), discard);
  }
  running = false;
  topics.join();
  service.join();
  CHECK(served->read()->ready());
}

}  // namespace

int main() {
  a_full_queue_drops_and_counts();
  all_threads_work_at_once();
}
