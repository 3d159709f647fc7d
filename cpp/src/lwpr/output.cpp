#include "lwsw/lwpr/output.hpp"

#include <algorithm>
#include <utility>

#include "blend.hpp"
#include "slice.hpp"

namespace lwsw::lwpr {
namespace {

constexpr std::size_t kOpeningSamples = 32;
/// A new field copies its nearest neighbour if that is active by this share of w_gen.
constexpr double kTemplateShare = 0.1;

}  // namespace

Outcome Output::learn(const Settings& settings, const Sample& sample, bool resting, Crew* crew) {
  if (!opened_) return open_with(settings, sample);
  const bool tame = target_guard_.admits(sample.target);
  if (tame && !resting) return train(settings, sample, crew);
  const Answer known = answer(settings, *this, sample.x, false);
  if (tame && (known.weight == 0 || rest_guard_.admits(sample.target - known.value, targets()))) {
    return train(settings, sample, crew);
  }
  ++(tame ? counts.resting : counts.wild);
  return {known.value, known.least_distance};
}

Outcome Output::pass_over(const Settings& settings, const double* x) const noexcept {
  const Answer known = answer(settings, *this, x, false);
  return {known.value, known.least_distance};
}

void Output::rehearse(const Settings& settings, const Sample& sample, Crew* crew) {
  if (targets().excess(sample.target) <= 0) train(settings, sample, crew);
}

/// The first samples cannot be judged as they come. They are learnt on trust and kept, and the
/// output starts again if one proves wild.
Outcome Output::open_with(const Settings& settings, const Sample& sample) {
  if (opening_.empty()) target_guard_ = TargetGuard({sample.target, sample.target});
  target_guard_.admit(sample.target);
  opening_.insert(opening_.end(), {sample.target, sample.weight});
  opening_.insert(opening_.end(), sample.x, sample.x + settings.n_in);
  const Outcome outcome = train(settings, sample, nullptr);
  const std::size_t stride = 2 + settings.n_in;
  if (opening_.size() < kOpeningSamples * stride) return outcome;

  opened_ = true;
  const std::vector<double> samples = std::exchange(opening_, {});
  std::vector<double> seen;
  for (std::size_t at = 0; at < samples.size(); at += stride) seen.push_back(samples[at]);
  const Range tame = tame_range(seen);
  if (tame.span() == targets().span()) return outcome;
  *this = Output(FieldTable(settings), tame, kOpeningSamples);
  std::vector<double> x(settings.width);
  for (std::size_t at = 0; at < samples.size(); at += stride) {
    std::copy_n(&samples[at + 2], settings.n_in, x.data());
    rehearse(settings, {x.data(), samples[at], samples[at + 1]}, nullptr);
    counts.wild += tame.excess(samples[at]) > 0 ? 1 : 0;
  }
  return outcome;
}

Outcome Output::train(const Settings& settings, const Sample& sample, Crew* crew) {
  slice_outcomes_.resize(slice_count(table));
  const auto learn_one = [&](std::size_t slice) {
    slice_outcomes_[slice] = learn_slice(settings, table, slice, sample);
  };
  if (crew != nullptr) {
    crew->share(slice_outcomes_.size(), std::cref(learn_one));
  } else {
    for (std::size_t slice = 0; slice < slice_outcomes_.size(); ++slice) learn_one(slice);
  }
  SliceOutcome all;
  for (const SliceOutcome& slice : slice_outcomes_) {
    all.weight += slice.weight;
    all.weighted_fit += slice.weighted_fit;
    all.note(slice.nearest[0]);
    all.note(slice.nearest[1]);
    all.overflowed |= slice.overflowed;
  }
  if (!all.overflowed) add_or_prune(settings, sample, all);
  for (std::size_t index = table.size(); all.overflowed && index-- > 0;) {
    if (std::isfinite(table.offsets[index])) continue;
    table.remove(index);
    ++counts.pruned;
  }
  return {all.weight > 0 ? all.weighted_fit / all.weight : 0, all.nearest[0].distance};
}

void Output::add_or_prune(const Settings& settings, const Sample& sample,
                          const SliceOutcome& outcome) {
  const LwprParameters& given = settings.given;
  const auto [first, second] = outcome.nearest;
  const bool covered = first.distance <= settings.covering_reach - 1e-6;
  const double activation = covered ? 1 : settings.kernel.at(first.distance);
  if (activation <= given.w_gen) {
    if (table.size() >= static_cast<std::size_t>(given.max_fields)) {
      ++counts.unplaced;
    } else if (activation > kTemplateShare * given.w_gen && table.trusted[first.index] != 0) {
      table.add_like(settings, sample.x, first.index);
    } else {
      table.add(settings, sample.x, sample.target);
    }
  } else if (given.w_prune < 1 && settings.kernel.at(second.distance) > given.w_prune) {
    table.remove(table.trace(first.index) < table.trace(second.index) ? first.index : second.index);
    ++counts.pruned;
  }
}

void Output::serialize(Archive& archive) {
  archive(table, counts.pruned, counts.wild, counts.resting, counts.unplaced, target_guard_,
          rest_guard_, opened_, opening_);
  const bool finite =
      std::all_of(opening_.begin(), opening_.end(), [](double v) { return std::isfinite(v); });
  archive.require(finite && opening_.size() % (2 + table.n_in) == 0,
                  "its first samples are broken");
}

}  // namespace lwsw::lwpr
