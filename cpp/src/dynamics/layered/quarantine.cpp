#include "lwsw/dynamics/layered/quarantine.hpp"

#include <algorithm>

namespace lwsw {
namespace {

/// In usual deviations: what starts a quarantine, and what keeps it going.
constexpr double kAlarming = 4;
constexpr double kUnusual = 2.5;
/// In seconds.
constexpr double kLongestPush = 2.5;
constexpr double kCalmEnough = 0.3;
/// What keeps coming back is part of the task, such as a contact. So no more than this many
/// seconds are dropped at a stretch, and this share of the motion in the long run.
constexpr double kMostDropped = 4.5;
constexpr double kDroppedShare = 0.05;

}  // namespace

bool Quarantine::persistent() const noexcept { return lasted_ > kLongestPush; }

Quarantine::Verdict Quarantine::judge(const Sample& sample, double duration, double moving,
                                      double surprise, double contradiction) {
  if (sample.weight > 0) held_.push_back(sample);
  dropped_ = std::max(0.0, dropped_ - kDroppedShare * moving);
  Verdict verdict;
  if (holding() || contradiction > kAlarming) {
    lasted_ += duration;
    moved_ += moving;
    calm_ += duration;
    if (surprise > kUnusual) {
      calm_ = 0;
      disturbed_ = held_.size();
    }
    // At rest, a lasting error may be mere stiction: only motion can show a change.
    verdict.changed = calm_ == 0 && moved_ > kLongestPush;
    if (calm_ < kCalmEnough && !verdict.changed) return verdict;
    // Brief errors, as at reversals, are the model's own.
    const bool push = !verdict.changed && lasted_ - calm_ > 0.3;
    if (push && dropped_ + moved_ - calm_ < kMostDropped) {
      dropped_ += std::max(0.0, moved_ - calm_);
      held_.erase(held_.begin(), held_.begin() + disturbed_);
    }
  }
  verdict.samples.swap(held_);
  disturbed_ = 0;
  lasted_ = moved_ = calm_ = 0;
  return verdict;
}

void Quarantine::serialize(Archive& archive, std::size_t joints) {
  archive(held_, disturbed_, lasted_, moved_, calm_, dropped_);
  require_samples(archive, held_, joints);
  archive.require(disturbed_ <= held_.size(), "its sizes disagree");
}

}  // namespace lwsw
