#pragma once

#include "lwsw/dynamics/contact/surface.hpp"
#include "lwsw/switching/samples.hpp"

namespace lwsw {

/// Fits a surface to samples together with a smooth model of the free motion, which is linear and
/// so is projected out (variable projection).
class SurfaceFit {
 public:
  using Efforts = std::vector<switching::Column>;  ///< Per joint and sample.

  /// `frame` gives the units, which every surface passed later must share.
  SurfaceFit(std::vector<Sample> samples, const Surface& frame);

  const std::vector<Sample>& samples() const noexcept { return samples_; }
  /// What the smooth model and the surface leave, in the surface's unit of effort.
  Efforts residuals(const Surface& surface) const;
  /// Levenberg and Marquardt's method; with `flat`, only the plane moves. Returns the squared
  /// error.
  double improve(Surface& surface, bool flat, int rounds) const;

 private:
  void project_out_smooth(switching::Column& values) const noexcept;
  /// For each of the first `count` weights, its effect on each joint's effort, projected.
  std::vector<Efforts> sensitivities(const Surface& surface, std::size_t count) const;

  std::vector<Sample> samples_;
  std::vector<switching::Column> smooth_;  ///< An orthonormal basis.
};

/// The sum of squares over all joints, from sample `first` on.
double energy(const SurfaceFit::Efforts& efforts, std::size_t first = 0) noexcept;

}  // namespace lwsw
