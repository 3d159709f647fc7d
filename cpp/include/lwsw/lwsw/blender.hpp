#pragma once

#include <cstdint>

#include "lwsw/lwsw/blend.hpp"

namespace lwsw {

/// Learns a Blend sample by sample: each field by itself, by recursive least squares. The outputs
/// share the fields and their covariances.
class Blender {
 public:
  /// `widths` has one per input. `shrinkage`, in samples, pulls each local model towards zero.
  Blender(std::size_t n_out, const std::vector<double>& widths, double shrinkage);

  /// The values must be usable.
  void learn(const double* x, const double* y, double weight);
  /// The part that predicts, without the learning state.
  const Blend& blend() const noexcept { return blend_; }
  void serialize(Archive& archive);

 private:
  /// Adds a field at `x`, in place of the longest unused one if there is no room. Returns its
  /// index.
  std::size_t add_field(const double* x);
  double prior_variance(std::size_t regressor) const noexcept;
  void update_field(std::size_t field, const double* x, const double* y, double weight);

  double shrinkage_;
  Blend blend_;
  std::vector<double> covariances_;  ///< Per field, relative to the noise variance.
  std::vector<std::uint64_t> last_used_;
  std::uint64_t count_ = 0;
};

}  // namespace lwsw
