#pragma once

#include <algorithm>

#include "group.hpp"
#include "metric_step.hpp"

namespace lwsw::lwpr {

/// Keeps ratios of errors defined.
inline constexpr double kTinyError = 1e-10;

LWSW_INLINE Mask is_warm(const Quad& quad, std::size_t j) {
  return quad.projection[j][kCount] * (1 - quad.projection[0][kForgetting]) > 0.1;
}

/// A group's metrics: stochastic leave-one-out cross-validation (Vijayakumar et al. 2005, table 4).
class CrossValidation {
 public:
  LWSW_INLINE CrossValidation(const Settings& settings, Group& group, Layout layout)
      : settings_(settings), group_(group), layout_(layout) {}

  LWSW_INLINE void learn(FieldTable& table, const Sample& sample) const {
    for (Quad& quad : group_) differentiate_cost(quad, sample.weight);
    const bool simple = !table.dense && !settings_.given.meta;
    for (Quad& quad : group_) {
      for (std::size_t lane = 0; simple && lane < quad.size; ++lane) {
        step_boldly(quad, lane, table.shape(quad.indices[lane]), sample.x);
      }
    }
    for (Quad& quad : group_) {
      const Mask done = simple ? sums(quad.products[0]) < kLargestShrink * kLargestShrink : Mask{};
      const bool all_done = !any(~done & quad.in_use());
      for (std::size_t lane = 0; !all_done && lane < quad.size; ++lane) {
        if (done[lane] != 0) continue;
        double* factor = table.shape(quad.indices[lane]) + layout_.width;
        if (simple) std::copy_n(quad.scratch + lane * layout_.width, layout_.width, factor);
        if (quad.warm[lane] != 0) step_carefully(quad, lane, table, sample);
      }
    }
  }

 private:
  /// Places in a quad's factors. All derivatives include the damping T.
  enum Factor : std::size_t { kByDistance, kPenalty, kByWeight, kLeverage, kTrace, kDamping };

  /// Also updates H and r.
  LWSW_INLINE void differentiate_cost(Quad& quad, double sample_weight) const {
    Lanes leverage = {};
    Lanes error_trace = {};
    Lanes square_trace = {};
    for (std::size_t j = 0; j < group_.projections; ++j) {
      const QuadProjection& p = quad.projection[j];
      const Lanes ratio = only(is_warm(quad, j), p.score * p[kLoadingScale]);
      leverage += ratio * p.score;
      error_trace += ratio * p[kErrorTrace];
      square_trace += ratio * ratio * p[kSquareTrace];
    }
    const Lanes settled = lesser(quad.scalars[kFitError] / (quad.error_sum + kTinyError), splat(1));
    const Lanes damping = only(quad.warm, (settled * settled) * (settled * settled));
    const Lanes per_weight = 1 / quad.projection[0][kWeight];
    const Lanes by_weight = damping * per_weight *
                            (quad.cv_error * quad.cv_error - quad.error_sum * per_weight -
                             2 * (quad.fit_error * error_trace + square_trace));
    quad.factors[kByDistance] =
        by_weight * (sample_weight * settings_.kernel.slope(quad.distance, quad.activation));
    quad.factors[kPenalty] = damping * (quad.weight * per_weight * settings_.penalty_per_input);
    quad.factors[kByWeight] = by_weight;
    quad.factors[kLeverage] = leverage;
    quad.factors[kTrace] = error_trace;
    quad.factors[kDamping] = damping;

    const Lanes unlevered = 1 - quad.weight * leverage;
    const Lanes inflation = only(unlevered != 0, damping / unlevered);
    for (std::size_t j = 0; j < group_.projections; ++j) {
      QuadProjection& p = quad.projection[j];
      const Mask warm = quad.warm & is_warm(quad, j);
      const Lanes term = quad.weight * p.score * quad.cv_error;
      const Lanes kept = choose(warm, p[kForgetting], splat(1));
      p[kErrorTrace] = kept * p[kErrorTrace] + only(warm, inflation * term);
      p[kSquareTrace] = kept * p[kSquareTrace] + only(warm, inflation * term * term);
    }
  }

  /// The step of a diagonal metric as if no veto applied, which is nearly always so. Keeps the old
  /// M, and leaves the squared relative steps to tell.
  LWSW_INLINE void step_boldly(Quad& quad, std::size_t lane, double* shape, const double* x) const {
    double* old = quad.scratch + lane * layout_.width;
    const double* step_sizes = quad.states[lane] + layout_.step_sizes();
    const double by_offset = 2 * quad.factors[kByDistance][lane];
    const double penalty = quad.factors[kPenalty][lane];
    const Lanes least = splat(settings_.least_factor);
    Lanes squares = {};
    for (std::size_t i = 0; i < layout_.width; i += kLanes) {
      const Lanes offset = load(x + i) - load(shape + i);
      const Lanes factor = load(shape + layout_.width + i);
      const Lanes share =
          load(step_sizes + i) * (by_offset * offset * offset + penalty * factor * factor);
      squares += share * share;
      store(old + i, factor);
      store(shape + layout_.width + i, greater(factor - share * factor, lesser(factor, least)));
    }
    quad.products[0][lane] = squares;
  }

  void step_carefully(const Quad& quad, std::size_t lane, FieldTable& table,
                      const Sample& sample) const {
    const auto factor = [&](Factor which) { return quad.factors[which][lane]; };
    const double per_weight = 1 / quad.projection[0][kWeight][lane];
    const double e = quad.fit_error[lane];
    const double cv_error = quad.cv_error[lane];
    const double by_weight_twice =
        factor(kDamping) * per_weight *
        (2 * (e * e * factor(kLeverage) - cv_error * cv_error * per_weight) +
         quad.error_sum[lane] * per_weight * per_weight +
         4 * e * (per_weight + factor(kLeverage)) * factor(kTrace));
    const double activation = quad.activation[lane];
    const double slope = sample.weight * settings_.kernel.slope(quad.distance[lane], activation);
    const double curvature = sample.weight * settings_.kernel.curvature(activation);
    const bool last_quad = &quad + 1 == group_.end();
    const Field* next =
        lane + 1 < kLanes ? quad.fields[lane + 1] : (&quad + (last_quad ? 0 : 1))->fields[0];
    step_metric(settings_, table, quad.indices[lane], sample.x,
                {factor(kByDistance),
                 factor(kByWeight) * curvature + by_weight_twice * slope * slope, factor(kPenalty)},
                *next);
  }

  const Settings& settings_;
  Group& group_;
  Layout layout_;
};

}  // namespace lwsw::lwpr
