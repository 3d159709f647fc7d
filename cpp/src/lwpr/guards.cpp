#include "lwsw/lwpr/guards.hpp"

#include <algorithm>

namespace lwsw::lwpr {
namespace {

/// A value is wild this many spans outside the range of a few others, or of a thousand.
constexpr double kWildSpansOfFew = 8;
constexpr double kWildSpansOfMany = 2;
constexpr std::size_t kFewestToJudge = 8;
constexpr double kToleranceGain = 4;
constexpr double kToleranceDecay = 0.99;

/// Rest is this many samples in a row within a twentieth of a new field's width.
constexpr std::uint64_t kLongStay = 256;
constexpr double kRestDistance = 0.05 * 0.05;
constexpr std::uint64_t kMostStrays = 8;

constexpr double kErrorSmoothing = 0.02;
constexpr double kClearShareOfSpan = 0.02;
/// Five standard errors of the smoothed error, per standard deviation of the noise.
constexpr double kClearShareOfNoise = 0.5;

}  // namespace

void Range::include(double value) noexcept {
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
}

bool Range::finds_wild(double value, std::uint64_t samples, double tolerance) const noexcept {
  if (excess(value) <= 0) return false;
  const double spans = std::clamp(64 / std::sqrt(static_cast<double>(samples) + 1),
                                  kWildSpansOfMany, kWildSpansOfFew);
  return excess(value) > spans * tolerance * (span() + 1e-6 * std::abs(highest));
}

void Range::serialize(Archive& archive) {
  archive(lowest, highest);
  archive.require(span() >= 0 && std::isfinite(span()), "a range is impossible");
}

Range tame_range(std::vector<double> values) {
  const std::size_t samples = values.size();
  const std::size_t doubtful = samples < kFewestToJudge ? 0 : 1 + samples / 100;
  const auto low = values.begin() + static_cast<std::ptrdiff_t>(doubtful);
  const auto high = values.end() - 1 - static_cast<std::ptrdiff_t>(doubtful);
  std::nth_element(values.begin(), low, values.end());
  Range range{*low, *low};
  std::nth_element(low, high, values.end());
  range.include(*high);
  values.erase(low, high + 1);
  // Nearest first, so that a long tail is believed step by step.
  std::sort(values.begin(), values.end(),
            [&](double a, double b) { return range.excess(a) < range.excess(b); });
  for (std::size_t k = 0; k < values.size(); ++k) {
    const bool first_of_several = range.span() == 0 && k + 1 < values.size();
    if (first_of_several || !range.finds_wild(values[k], samples)) range.include(values[k]);
  }
  return range;
}

bool TargetGuard::admits(double target) noexcept {
  // A target that has never varied gives no measure, so the second change is believed.
  if (range_.finds_wild(target, samples_, tolerance_) && !(range_.span() == 0 && has_refused_)) {
    tolerance_ = std::min(tolerance_ * kToleranceGain, 1e300);
    has_refused_ = true;
    return false;
  }
  // Once the range has caught up, the tolerance has served its purpose.
  tolerance_ =
      range_.finds_wild(target, samples_++) ? 1 : std::max(1.0, tolerance_ * kToleranceDecay);
  range_.include(target);
  return true;
}

void TargetGuard::serialize(Archive& archive) {
  archive(range_, samples_, tolerance_, has_refused_);
}

bool RestDetector::rests_at(const Settings& settings, const double* x) noexcept {
  double distance = 0;
  for (std::size_t i = 0; i < place_.size(); ++i) {
    const double offset = (x[i] - place_[i]) * settings.input_factors[i];
    distance += settings.metric[i * (place_.size() + 1)] * offset * offset;
  }
  if (stay_ > 0 && distance <= kRestDistance) {
    strays_ = 0;
    if (stay_ >= kLongStay) return true;
    const double share = 1 / static_cast<double>(++stay_);
    for (std::size_t i = 0; i < place_.size(); ++i) place_[i] += share * (x[i] - place_[i]);
  } else if (stay_ < kMostStrays || ++strays_ > kMostStrays) {
    std::copy_n(x, place_.size(), place_.data());
    stay_ = 1;
    strays_ = 0;
  }
  return false;
}

void RestDetector::serialize(Archive& archive) {
  const std::size_t n_in = place_.size();
  archive(place_, stay_, strays_);
  archive.require(place_.size() == n_in, "its sizes disagree");
}

bool RestGuard::admits(double error, Range targets) noexcept {
  const double surprise = error - bias_;
  bias_ += kErrorSmoothing * surprise;
  variance_ += kErrorSmoothing * (surprise * surprise - variance_);
  return std::abs(bias_) >
         std::max(kClearShareOfSpan * targets.span(), kClearShareOfNoise * std::sqrt(variance_));
}

}  // namespace lwsw::lwpr
