// Prediction allocates and frees nothing, even while another thread swaps the model.

#include <atomic>
#include <thread>

#include "check.hpp"
#include "lwsw/runtime/predictor.hpp"
#include "pendulum.hpp"

namespace {
thread_local std::size_t heap_calls = 0;
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++heap_calls; }
extern "C" void __sanitizer_free_hook(const volatile void*) { ++heap_calls; }
#else
extern "C" void* __libc_malloc(std::size_t);
extern "C" void __libc_free(void*);
extern "C" void* malloc(std::size_t size) noexcept { return ++heap_calls, __libc_malloc(size); }
extern "C" void free(void* memory) noexcept { ++heap_calls, __libc_free(memory); }
#endif

namespace {

using lwsw::Status;

void predicts_without_the_heap(const char* kind) {
  lwsw::InverseDynamics model = Pendulums::trained(kind, 10);
  const std::string whole = model.to_bytes();
  const std::string snapshot = model.snapshot()->to_bytes();
  const Pendulums query(9.3);
  std::array<double, 2> expected{};
  std::array<double, 2> deviation{};
  model.snapshot()->function->predict(query.motion(), expected.data(), deviation.data());

  lwsw::Predictor predictor({"right", "left"});
  lwsw::Answer answer;
  const auto predict = [&] {
    const std::array position{query.position[1], query.position[0]};
    const std::array velocity{query.velocity[1], query.velocity[0]};
    const std::array acceleration{query.acceleration[1], query.acceleration[0]};
    return predictor.predict(position.data(), velocity.data(), acceleration.data(), answer);
  };
  CHECK(predict() == Status::kNotReady && std::isnan(answer.effort[0]));
  const std::size_t before_loading = heap_calls;
  predictor.receive_blocking(whole);
  CHECK(heap_calls > before_loading);

  std::atomic<bool> swapping{true};
  std::thread swapper([&] {
    for (int swap = 0; swap < 20; ++swap) predictor.receive_blocking(snapshot);
    swapping = false;
  });
  const std::size_t before = heap_calls;
  for (bool last = false; !last;) {
    last = !swapping;
    CHECK(predict() != Status::kNotReady);
    CHECK(answer.effort[0] == expected[1] && answer.effort[1] == expected[0]);
  }
  CHECK(heap_calls == before);
  CHECK(answer.model_version == 21);
  swapper.join();
}

bool refuses(const std::vector<std::string>& joints, lwsw::InverseDynamics& model) {
  try {
    lwsw::Predictor(joints).receive_blocking(model.to_bytes());
  } catch (const std::invalid_argument&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  for (const char* kind : {"lwsw", "lwpr", "switching"}) predicts_without_the_heap(kind);

  lwsw::InverseDynamics model = Pendulums::trained("lwsw", 1);
  CHECK(!refuses(Pendulums::joints(), model));
  CHECK(refuses({"left", "middle"}, model));
  model.set_convention({});
  CHECK(refuses(Pendulums::joints(), model));
}
