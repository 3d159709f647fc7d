#pragma once

#include <cstdint>
#include <vector>

#include "lwsw/common/random.hpp"
#include "lwsw/common/rows.hpp"
#include "lwsw/lwpr/guards.hpp"

namespace lwsw::lwpr {

/// The standard deviation of targets under chosen scales. It suits the default step size.
inline constexpr double kTargetSpread = 2;

/// Rows to learn from. `weights` is null for all 1.
struct Data {
  Rows x;
  Rows y;
  const double* weights = nullptr;

  double weight(std::size_t row) const noexcept { return weights != nullptr ? weights[row] : 1; }
};

std::vector<double> column_of(Rows table, std::size_t column);

/// Chooses the scales of a model that was given none, and says when they no longer fit. A stream
/// may start at rest or explore slowly, so scales are never final. The scaler keeps a bounded,
/// even sample of the stream, from which the model starts again under new scales.
class Scaler {
 public:
  Scaler(std::size_t n_in, std::size_t n_out) : n_in_(n_in), n_out_(n_out) {}

  /// Takes note of a sample. Returns true if the scales have changed.
  bool observe(const double* x, const double* y, double weight, bool resting);
  /// Starts afresh on a whole data set, whose rows all have weight.
  void adopt(const Data& data);

  /// Empty before the first sample. The scale of an input that has never varied is 0.
  const Scales& scales() const noexcept { return scales_; }
  Data memory() const noexcept;
  /// Whether `x` moves an input that has never varied.
  bool moves_constant(const double* x) const noexcept;
  void serialize(Archive& archive);

 private:
  struct Survey {
    Scales scales;
    std::vector<Range> ranges;  ///< Of the inputs, then of the outputs.
  };
  static Survey survey(const Data& data);
  bool is_outside(const double* x, const double* y) const noexcept;
  bool review(bool outgrown);
  void remember(const double* x, const double* y, double weight);
  /// Forgets rows at random, sparing the last `spared`.
  void thin_to(std::size_t count, std::size_t spared);

  std::size_t n_in_;
  std::size_t n_out_;
  Scales scales_;
  std::vector<Range> ranges_;
  std::vector<double> inputs_;
  std::vector<double> targets_;
  std::vector<double> weights_;
  double keep_chance_ = 1;
  std::uint64_t seen_ = 0;
  std::uint64_t seen_at_review_ = 0;
  std::uint64_t seen_at_change_ = 0;
  std::uint64_t outside_in_a_row_ = 0;
  Random random_;
};

}  // namespace lwsw::lwpr
