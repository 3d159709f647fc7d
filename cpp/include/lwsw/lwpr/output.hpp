#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lwsw/common/thread_pool.hpp"
#include "lwsw/lwpr/field_table.hpp"
#include "lwsw/lwpr/guards.hpp"

namespace lwsw::lwpr {

/// One sample for one output, divided by the scales; `x` is padded.
struct Sample {
  const double* x;
  double target;
  double weight;
};

/// What learning a sample reports.
struct Outcome {
  double fit = 0;  ///< After learning it; 0 if no trusted field did.
  double least_distance = INFINITY;
};

/// What happened to an output since it last started afresh.
struct OutputCounts {
  std::uint64_t pruned = 0;
  std::uint64_t wild = 0;      ///< Samples left out for their target.
  std::uint64_t resting = 0;   ///< Samples left out because the input stood still.
  std::uint64_t unplaced = 0;  ///< Fields not added because of `max_fields`.
};

/// What one slice of the fields made of a sample.
struct SliceOutcome {
  struct Neighbour {
    double distance = INFINITY;
    std::size_t index = 0;
  };
  void note(Neighbour neighbour) noexcept;

  double weight = 0;
  double weighted_fit = 0;
  /// The two most active fields. Only the first distance is known unless they are needed.
  std::array<Neighbour, 2> nearest;
  bool overflowed = false;
};

/// The model of one output. Outputs share nothing but the settings.
class Output {
 public:
  /// For a stream, whose first samples show what targets are normal.
  explicit Output(const Settings& settings) : table(settings) {}
  /// For targets known, from so many samples, to lie in this range.
  Output(FieldTable fields, Range targets, std::uint64_t samples)
      : table(std::move(fields)), target_guard_(targets, samples), opened_(true) {}

  /// Learns a sample of a stream, unless a guard objects. `crew` may be null.
  Outcome learn(const Settings& settings, const Sample& sample, bool resting, Crew* crew);
  /// Reports on a sample without learning it.
  Outcome pass_over(const Settings& settings, const double* x) const noexcept;
  /// Learns a sample, if its target is in the known range.
  void rehearse(const Settings& settings, const Sample& sample, Crew* crew);

  Range targets() const noexcept { return target_guard_.range(); }
  void serialize(Archive& archive);

  FieldTable table;
  OutputCounts counts;

 private:
  Outcome train(const Settings& settings, const Sample& sample, Crew* crew);
  void add_or_prune(const Settings& settings, const Sample& sample, const SliceOutcome& outcome);
  Outcome open_with(const Settings& settings, const Sample& sample);

  TargetGuard target_guard_;
  RestGuard rest_guard_;
  bool opened_ = false;
  /// Until then, the samples so far: target, weight, inputs.
  std::vector<double> opening_;
  std::vector<SliceOutcome> slice_outcomes_;  ///< Scratch space.
};

}  // namespace lwsw::lwpr
