#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace lwsw {

/// Passes a value from writers to real-time readers. A reader takes no lock, never waits for a
/// writer and never frees: old values are destroyed by the writer that reuses their slot.
template <class Value>
class HandOver {
 public:
  /// Keeps a value alive. Hold it briefly: the second write from now waits for it.
  class Reading {
   public:
    explicit Reading(const HandOver& source) noexcept : source_(source) {
      for (;;) {
        slot_ = source_.current_.load();
        ++source_.readers_[slot_];
        if (source_.current_.load() == slot_) return;
        --source_.readers_[slot_];
      }
    }
    ~Reading() { --source_.readers_[slot_]; }
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;

    const Value& operator*() const noexcept { return source_.slots_[slot_]; }
    const Value* operator->() const noexcept { return &**this; }

   private:
    const HandOver& source_;
    std::size_t slot_ = 0;
  };

  Reading read() const noexcept { return Reading(*this); }

  void write_blocking(Value value) {
    const std::lock_guard lock(writers_);
    const std::size_t spare = 1 - current_.load();
    // Sleeping, not yielding, lets a reader of lower priority finish.
    while (readers_[spare].load() != 0) std::this_thread::sleep_for(std::chrono::microseconds(50));
    slots_[spare] = std::move(value);
    current_.store(spare);
  }

 private:
  std::array<Value, 2> slots_{};
  mutable std::array<std::atomic<int>, 2> readers_{};
  std::atomic<std::size_t> current_{0};
  std::mutex writers_;
};

}  // namespace lwsw
