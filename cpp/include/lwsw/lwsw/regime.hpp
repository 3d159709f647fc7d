#pragma once

#include "lwsw/lwsw/blend.hpp"
#include "lwsw/switching/piece.hpp"

namespace lwsw {

using switching::Background;
using switching::Column;
using switching::Indices;
using switching::Samples;
using switching::Vector;

/// A smooth function: a linear trend, plus a blend of local models of what that leaves. The blend
/// sees the inputs through a projection that stretches the directions in which the function bends.
struct Regime {
  Regime() = default;
  /// A piece as it is, without fields.
  explicit Regime(const switching::Piece& piece);

  std::size_t n_in() const noexcept { return inputs.low.size(); }
  std::size_t n_out() const noexcept { return trend.offset.size(); }

  /// Held constant where input or output leaves its box. Never allocates.
  void predict(const double* x, double* y) const noexcept;
  /// As Blend::differentiate.
  void differentiate(const double* x, double* first, double* second) const;
  /// The log of the odds that the regime, and not the outlier model, made the sample.
  double log_odds(const Background& background, const double* x, const double* y) const noexcept;
  Column log_odds(const Background& background, const Samples& samples) const;
  void project(const double* x, double* z) const noexcept;

  bool has_shape(std::size_t n_in, std::size_t n_out) const noexcept;
  void serialize(Archive& archive);

  switching::LinearMap trend;  ///< Its variance is the noise round the whole function.
  switching::Box inputs, outputs;
  Vector projection;  ///< blend.n_in x n_in.
  Blend blend{1, 1};
  /// The log of its Occam factor: what its freedom takes off the evidence. Only for comparing fits.
  double complexity = 0;
};

/// Fits all local models together, by ridge regression. The evidence chooses the number of fields,
/// which may be none, their shape and the ridge. The search starts from the fields of `earlier`.
Regime fit_regime(const Background& background, const Samples& samples,
                  const Regime* earlier = nullptr);

/// The same, quick and rough: few fields, and at most a few thousand of the samples.
Regime sketch_regime(const Background& background, const Samples& samples);

/// The same without a search: the fields keep their number and shape.
Regime refit_regime(const Background& background, const Samples& samples, const Regime& earlier);

}  // namespace lwsw
