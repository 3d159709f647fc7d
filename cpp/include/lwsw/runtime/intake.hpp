#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "lwsw/stream/stream.hpp"

namespace lwsw {

/// The stream and the bounded queue behind it: where the topics' thread meets the learner's.
/// Any thread may call any member.
class Intake {
 public:
  /// Samples that may wait; more are dropped and counted.
  static constexpr std::size_t kCapacity = 20'000;

  struct Report {
    std::vector<std::string> joints;
    StreamCounts counts;
    std::string problem;
  };

  explicit Intake(Stream stream) : stream_(std::move(stream)) {}

  void receive(const MessageLayout& layout, std::string_view bytes, Channel channel,
               double received);
  /// Counts messages that never reached the stream.
  void note_lost(std::uint64_t messages);

  /// Returns once samples wait, or after `longest`.
  void wait_blocking(std::chrono::milliseconds longest);
  /// Swaps the waiting samples into `rows`, as Sampler lays them out.
  void take(std::vector<double>& rows);
  /// Goes on with another stream, and forgets the waiting samples.
  void replace(Stream stream);
  Report report() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable filled_;
  Stream stream_;
  std::uint64_t lost_ = 0;
  std::uint64_t overflowed_ = 0;
};

}  // namespace lwsw
