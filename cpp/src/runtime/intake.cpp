#include "lwsw/runtime/intake.hpp"

namespace lwsw {

void Intake::receive(const MessageLayout& layout, std::string_view bytes, Channel channel,
                     double received) {
  std::unique_lock lock(mutex_);
  std::vector<double>& rows = stream_.rows();
  const bool was_empty = rows.empty();
  stream_.push(layout, bytes, channel, received);
  const std::size_t width = Sampler::row_width(stream_.joints().size());
  if (rows.size() > kCapacity * width) {
    overflowed_ += rows.size() / width - kCapacity;
    rows.resize(kCapacity * width);
  }
  const bool filled = was_empty && !rows.empty();
  lock.unlock();
  if (filled) filled_.notify_one();
}

void Intake::note_lost(std::uint64_t messages) {
  const std::lock_guard lock(mutex_);
  lost_ += messages;
}

void Intake::wait_blocking(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  filled_.wait_for(lock, longest, [this] { return !stream_.rows().empty(); });
}

void Intake::take(std::vector<double>& rows) {
  rows.clear();
  const std::lock_guard lock(mutex_);
  rows.swap(stream_.rows());
}

void Intake::replace(Stream stream) {
  const std::lock_guard lock(mutex_);
  stream_ = std::move(stream);
  lost_ = overflowed_ = 0;
}

Intake::Report Intake::report() const {
  const std::lock_guard lock(mutex_);
  Report report{stream_.joints(), stream_.counts(), stream_.problem()};
  report.counts.drop(Drop::kLost, lost_);
  report.counts.drop(Drop::kQueueFull, overflowed_);
  return report;
}

}  // namespace lwsw
