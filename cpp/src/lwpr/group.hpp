#pragma once

#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"
#include "lwsw/lwpr/output.hpp"

namespace lwsw::lwpr {

/// As many as leave a group of ordinary fields in the first-level cache.
inline constexpr std::size_t kGroupQuads = 3;
inline constexpr std::size_t kGroupSize = kGroupQuads * kLanes;

/// One projection of four fields.
struct QuadProjection {
  Lanes& operator[](ProjectionScalar which) { return scalars[which]; }
  const Lanes& operator[](ProjectionScalar which) const { return scalars[which]; }

  std::array<Lanes, kProjectionScalars> scalars;
  Lanes error;  ///< epsilon: before learning, with the projections up to this one.
  Lanes score;  ///< s: after learning.
};

/// Four fields, one to a lane. No lane affects another; spare ones repeat the last field.
struct Quad {
  /// Copies `count` numbers of each state, from `at` on, into lanes, and back.
  LWSW_INLINE void gather(std::size_t at, Lanes* into, std::size_t count) const {
    const std::array from = states;
    for (std::size_t k = 0; k < count; k += kLanes) {
      const Square columns = transposed({load(from[0] + at + k), load(from[1] + at + k),
                                         load(from[2] + at + k), load(from[3] + at + k)});
      for (std::size_t i = 0; i < kLanes; ++i) into[k + i] = columns[i];
    }
  }
  LWSW_INLINE void scatter(std::size_t at, const Lanes* from, std::size_t count) {
    const std::array into = states;
    for (std::size_t k = 0; k < count; k += kLanes) {
      const Square rows = transposed({from[k], from[k + 1], from[k + 2], from[k + 3]});
      // Backwards, so that a field's own lane overwrites the spare ones.
      for (std::size_t lane = kLanes; lane-- > 0;) store(into[lane] + at + k, rows[lane]);
    }
  }

  LWSW_INLINE Mask in_use() const { return Lanes{0, 1, 2, 3} < static_cast<double>(size); }

  std::size_t size;
  std::array<std::size_t, kLanes> indices;
  std::array<Field*, kLanes> fields;
  std::array<double*, kLanes> states;
  double* scratch;  ///< Two vectors for each field.
  Lanes distance;
  Lanes activation;
  Lanes weight;  ///< The activation times the sample's weight.

  /// What a loop over each field's vectors takes from the arithmetic before it,
  std::array<Lanes, 6> factors;
  /// and the rows that it leaves to be summed.
  std::array<Square, 3> products;

  Lanes old_leverage;  ///< The sum of s^2 / a, with the scores before learning.
  Mask faint;          ///< Some |A| is too small to give a direction for long.
  Mask warm;           ///< It has seen enough samples to measure its errors.
  Lanes before_last;   ///< psi without the last projection.
  Lanes fit_error;     ///< e: after learning the sample.
  Lanes cv_error;      ///< e_cv: before.
  Lanes error_sum;     ///< E_K
  Mask last_answers;   ///< The last projection now counts in predictions.
  Mask grows;          ///< It gains a projection.
  Lanes checksum;      ///< Not finite if some statistic is not.

  std::array<Lanes, kFieldScalars> scalars;
  std::array<QuadProjection, kMaxInputs> projection;
};

/// Fields with equally many projections, which learn a sample together. A field alone would spend
/// most of its time waiting for its own sums, divisions and roots. So each step is taken by all
/// fields before the next, and what is not a vector of inputs is computed four fields at a time.
struct Group {
  Quad* begin() { return quads.data(); }
  Quad* end() { return quads.data() + quad_count; }

  std::size_t quad_count;
  std::size_t projections;
  bool any_pinned;  ///< Whether some field stores its u and p.
  std::array<Quad, kGroupQuads> quads;
  alignas(kCacheLine) std::array<double, 2 * kGroupSize * kMaxInputs> scratch;
};

/// Sums of w and of w psi over the trusted fields that have learnt a sample.
struct Fit {
  Lanes weight = {};
  Lanes weighted = {};
};

/// Has each field learn the sample. Returns false if some field's numbers overflowed, and gives
/// that field an offset that is not finite.
bool learn_group(const Settings& settings, FieldTable& table, const Sample& sample, Group& group,
                 Fit& fit);

}  // namespace lwsw::lwpr
