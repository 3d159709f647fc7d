#pragma once

#include <new>
#include <vector>

#include "lwsw/common/archive.hpp"
#include "lwsw/lwpr/settings.hpp"

namespace lwsw::lwpr {

inline constexpr std::size_t kCacheLine = 64;

template <class T>
struct LineAllocator {
  using value_type = T;
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* items, std::size_t) { ::operator delete(items, std::align_val_t{kCacheLine}); }
  bool operator==(LineAllocator) const { return true; }
  bool operator!=(LineAllocator) const { return false; }
};
/// Numbers that start on a cache line.
using Block = std::vector<double, LineAllocator<double>>;

/// A field's own numbers. Symbols are those of docs/lwpr.md.
enum FieldScalar : std::size_t {
  kMeanTarget,  ///< beta_0
  kFitError,    ///< F: sum of squared errors after learning each sample.
  kFreedom,     ///< pi: degrees of freedom used up.
  kTrusted,     ///< 0 or 1.
  kFieldScalars
};

/// The numbers of each of its projections.
enum ProjectionScalar : std::size_t {
  kScoreEnergy,     ///< a
  kScoreTarget,     ///< g
  kCoefficient,     ///< beta
  kWeight,          ///< W
  kCount,           ///< n
  kForgetting,      ///< lambda
  kError,           ///< E: sum of squared errors before learning each sample.
  kErrorTrace,      ///< H
  kSquareTrace,     ///< r
  kDirectionScale,  ///< 1 / |A|
  kLoadingScale,    ///< 1 / a
  kProjectionScalars = 12
};

/// Where things lie in a field's state. Vectors are padded with zeros to `width`.
struct Layout {
  std::size_t width;

  static constexpr std::size_t mean() { return kFieldScalars; }
  constexpr std::size_t variance() const { return mean() + width; }
  /// The diagonal of alpha, unless the metric is dense.
  constexpr std::size_t step_sizes() const { return mean() + 2 * width; }
  constexpr std::size_t projection(std::size_t j) const {
    return mean() + 3 * width + j * (kProjectionScalars + 2 * width);
  }
  /// A and B.
  constexpr std::size_t direction_sum(std::size_t j) const {
    return projection(j) + kProjectionScalars;
  }
  constexpr std::size_t loading_sum(std::size_t j) const { return direction_sum(j) + width; }
};

/// A direction u follows its sum A only while |A|^2 exceeds the first; it is pinned well before.
inline constexpr double kLeastDirection = 1e-24;
inline constexpr double kPinBelow = 1e-20;

/// The vector `scale * values`.
struct Scaled {
  const double* values;
  double scale;
};

/// What a receptive field needs to learn. What every query reads of it is in FieldTable.
struct Field {
  Field() = default;
  /// A field that has learnt nothing, without its metric.
  Field(const Settings& settings, const double* centre, double target, std::size_t count);

  /// u = A / |A| and p = B / a are not stored, unless they are pinned.
  Scaled direction(Layout layout, std::size_t j) const noexcept {
    if (!pinned.empty()) return {&pinned[2 * j * layout.width], 1};
    return {&state[layout.direction_sum(j)], state[layout.projection(j) + kDirectionScale]};
  }
  Scaled loading(Layout layout, std::size_t j) const noexcept {
    if (!pinned.empty()) return {&pinned[(2 * j + 1) * layout.width], 1};
    return {&state[layout.loading_sum(j)], state[layout.projection(j) + kLoadingScale]};
  }
  /// K
  std::size_t projections_in_use(const Settings& settings) const noexcept {
    const double count = state[Layout{settings.width}.projection(projections - 1) + kCount];
    return count > settings.samples_to_trust ? projections : projections - 1;
  }

  void pin(Layout layout);
  void add_projection(const Settings& settings);
  /// Writes the first `count` scores of `x`.
  void scores(Layout layout, const double* x, std::size_t count, double* scores) const noexcept;
  /// Writes the gradient of the sum of the first `count` scores, each times its factor.
  void score_gradient(Layout layout, const double* factors, std::size_t count,
                      double* gradient) const noexcept;

  Block state;
  std::size_t projections = 0;
  /// u and p of each projection, while A and B cannot give them: when it is new or A is tiny.
  Block pinned;
  /// Only for dense metrics: D, M and alpha, each width x width.
  Block matrices;
  /// Only once step sizes adapt: h and b, each shaped as alpha.
  Block adaptation;
};

}  // namespace lwsw::lwpr
