#pragma once

#include "group.hpp"

namespace lwsw::lwpr {

/// A group's local linear models: incremental partial least squares (Vijayakumar et al. 2005,
/// table 3). Each loop over a field's vectors does all that can be done by then.
template <bool kAnyPinned>
class RegressionStep {
 public:
  LWSW_INLINE RegressionStep(Group& group, Layout layout) : group_(group), layout_(layout) {}

  LWSW_INLINE void learn(const Sample& sample, double least_energy) const {
    const std::size_t last = group_.projections - 1;
    update_means(sample);
    for (std::size_t j = 0; j <= last; ++j) {
      for (Quad& quad : group_) update_coefficient(quad, j, sample.target, least_energy);
      if (j == 0) {
        last == 0 ? update_sums<true, true>(j) : update_sums<true, false>(j);
      } else {
        j == last ? update_sums<false, true>(j) : update_sums<false, false>(j);
      }
      for (Quad& quad : group_) update_direction(quad, j);
    }
    for (Quad& quad : group_) {
      // Only one factor holds the sample's weight, as if it had come that many times.
      quad.scalars[kFreedom] = quad.projection[last][kForgetting] * quad.scalars[kFreedom] +
                               quad.weight * quad.activation * quad.old_leverage;
    }
  }

  /// Writes each field's slope, from its last projection back, and leaves slope . x in the last
  /// of the products.
  LWSW_INLINE void cache_slopes(FieldTable& table, const double* x) const {
    const std::size_t last = group_.projections - 1;
    for (Quad& quad : group_) {
      quad.factors[1] = scale(quad, last, kDirectionScale) *
                        only(quad.last_answers, quad.projection[last][kCoefficient]);
    }
    for (std::size_t j = last > 0 ? last : 1; j-- > 0;) {
      const bool first_pass = j + 1 >= last;
      for (Quad& quad : group_) {
        if (!first_pass) quad.factors[1] = splat(1);
        const Lanes overlap =
            quad.factors[1] * sums(quad.products[2]) * scale(quad, j, kLoadingScale);
        const Lanes share = quad.projection[j][kCoefficient] - overlap;
        quad.factors[0] = last > 0 ? share * scale(quad, j, kDirectionScale) : Lanes{};
      }
      for (Quad& quad : group_) {
        for (std::size_t lane = 0; lane < quad.size; ++lane) {
          double* slope = table.slope(quad.indices[lane]);
          const double* later = first_pass ? direction(quad, lane, last) : slope;
          const double* u = direction(quad, lane, j);
          const double* other = j > 0 ? loading(quad, lane, j - 1) : x;
          const double share = quad.factors[0][lane];
          const double later_share = quad.factors[1][lane];
          Lanes product = {};
          for (std::size_t i = 0; i < layout_.width; i += kLanes) {
            const Lanes so_far = later_share * load(later + i) + share * load(u + i);
            store(slope + i, so_far);
            product += so_far * load(other + i);
          }
          quad.products[2][lane] = product;
        }
      }
    }
  }

 private:
  LWSW_INLINE static bool pinned(const Quad& quad, std::size_t lane) {
    return kAnyPinned && !quad.fields[lane]->pinned.empty();
  }
  /// u and p, but for their scales.
  LWSW_INLINE double* direction(const Quad& quad, std::size_t lane, std::size_t j) const {
    return pinned(quad, lane) ? &quad.fields[lane]->pinned[2 * j * layout_.width]
                              : quad.states[lane] + layout_.direction_sum(j);
  }
  LWSW_INLINE double* loading(const Quad& quad, std::size_t lane, std::size_t j) const {
    return direction(quad, lane, j) + layout_.width;
  }
  LWSW_INLINE static Lanes scale(const Quad& quad, std::size_t j, ProjectionScalar which) {
    const Mask is_pinned =
        -Mask{pinned(quad, 0), pinned(quad, 1), pinned(quad, 2), pinned(quad, 3)};
    return kAnyPinned ? choose(is_pinned, splat(1), quad.projection[j][which])
                      : quad.projection[j][which];
  }
  /// What earlier projections leave of z = x - m: as they are now, and then as they were.
  LWSW_INLINE double* scratch(const Quad& quad, std::size_t lane) const {
    return quad.scratch + 2 * layout_.width * lane;
  }

  /// Updates m, v and beta_0.
  LWSW_INLINE void update_means(const Sample& sample) const {
    for (Quad& quad : group_) {
      const Lanes kept = quad.projection[0][kForgetting] * quad.projection[0][kWeight];
      const Lanes reciprocal = 1 / (kept + quad.weight);
      quad.factors[0] = kept * reciprocal;
      quad.factors[1] = quad.weight * reciprocal;
      Lanes& mean_target = quad.scalars[kMeanTarget];
      mean_target = sample.target - quad.factors[0] * (sample.target - mean_target);
      quad.old_leverage = Lanes{};
      quad.faint = Mask{};
    }
    const double* x = sample.x;
    for (Quad& quad : group_) {
      for (std::size_t lane = 0; lane < quad.size; ++lane) {
        double* mean = quad.states[lane] + Layout::mean();
        double* variance = mean + layout_.width;
        double* centred = scratch(quad, lane);
        const double* u = direction(quad, lane, 0);
        const double keep = quad.factors[0][lane];
        const double take = quad.factors[1][lane];
        Lanes product = {};
        for (std::size_t i = 0; i < layout_.width; i += kLanes) {
          const Lanes input = load(x + i);
          const Lanes z = keep * (input - load(mean + i));
          product += z * load(u + i);
          store(variance + i, keep * load(variance + i) + take * z * z);
          store(mean + i, input - z);
          store(centred + i, z);
        }
        quad.products[2][lane] = product;
      }
    }
  }

  /// Updates W, a, g and beta, from the old score and what earlier projections left to explain.
  LWSW_INLINE static void update_coefficient(Quad& quad, std::size_t j, double sample_target,
                                             double least_energy) {
    QuadProjection& p = quad.projection[j];
    const Lanes score = sums(quad.products[2]) * scale(quad, j, kDirectionScale);
    const Lanes target =
        j == 0 ? sample_target - quad.scalars[kMeanTarget] : quad.projection[j - 1].error;
    const Lanes forgetting = p[kForgetting];
    const Lanes by_target = quad.weight * target;
    const Lanes by_score = quad.weight * score;
    quad.factors[0] = 0.9 + 0.1 * forgetting;
    quad.factors[1] = by_target;
    quad.factors[2] = by_score;
    quad.factors[3] = score * scale(quad, j, kLoadingScale);
    if (j > 0) quad.factors[4] = quad.projection[j - 1].score * scale(quad, j - 1, kLoadingScale);
    p.error = target - p[kCoefficient] * score;
    p[kWeight] = forgetting * p[kWeight] + quad.weight;
    p[kScoreEnergy] = greater(forgetting * p[kScoreEnergy] + by_score * score, splat(least_energy));
    p[kScoreTarget] = forgetting * p[kScoreTarget] + by_target * score;
    p[kLoadingScale] = 1 / p[kScoreEnergy];
    p[kCoefficient] = p[kScoreTarget] * p[kLoadingScale];
    quad.old_leverage += score * score * p[kLoadingScale];
  }

  /// Updates A and B. The products are |A|^2, the new score, and the next projection's old score
  /// or, after the last, the overlap of its direction with the loading before it.
  template <bool kFirst, bool kLast>
  LWSW_INLINE void update_sums(std::size_t j) const {
    const std::size_t width = layout_.width;
    for (Quad& quad : group_) {
      for (std::size_t lane = 0; lane < quad.size; ++lane) {
        double* direction_sum = quad.states[lane] + layout_.direction_sum(j);
        double* loading_sum = direction_sum + width;
        double* centred = scratch(quad, lane);
        const double* old_loading = loading(quad, lane, j);
        const double* previous_loading = kFirst ? nullptr : loading(quad, lane, j - 1);
        const double* next_direction = kLast ? nullptr : direction(quad, lane, j + 1);
        const std::array factor = {quad.factors[0][lane], quad.factors[1][lane],
                                   quad.factors[2][lane], quad.factors[3][lane],
                                   quad.factors[4][lane], quad.projection[j][kForgetting][lane]};
        Lanes square = {};
        Lanes score = {};
        Lanes onward = {};
        for (std::size_t i = 0; i < width; i += kLanes) {
          const Lanes z = load(centred + (kFirst ? 0 : width) + i);
          const Lanes a = factor[0] * load(direction_sum + i) + factor[1] * z;
          const Lanes b = factor[5] * load(loading_sum + i) + factor[2] * z;
          const Lanes previous = kFirst ? Lanes{} : load(previous_loading + i);
          const Lanes now = kFirst ? z : load(centred + i) - factor[4] * previous;
          if (kLast) {
            onward += a * previous;
          } else {
            const Lanes left = z - factor[3] * load(old_loading + i);
            onward += left * load(next_direction + i);
            store(centred + width + i, left);
          }
          if (!kFirst && (!kLast || kAnyPinned)) store(centred + i, now);
          store(direction_sum + i, a);
          store(loading_sum + i, b);
          square += a * a;
          score += a * now;
        }
        quad.products[0][lane] = square;
        quad.products[1][lane] = score;
        quad.products[2][lane] = onward;
      }
    }
  }

  LWSW_INLINE void update_direction(Quad& quad, std::size_t j) const {
    QuadProjection& p = quad.projection[j];
    const Lanes square = sums(quad.products[0]);
    quad.faint |= square <= kPinBelow;
    p[kDirectionScale] = only(square > kLeastDirection, 1 / square_root(square));
    p.score = sums(quad.products[1]) * p[kDirectionScale];
    const std::size_t width = layout_.width;
    for (std::size_t lane = 0; kAnyPinned && lane < quad.size; ++lane) {
      if (!pinned(quad, lane)) continue;
      const double* direction_sum = quad.states[lane] + layout_.direction_sum(j);
      const double direction_scale = p[kDirectionScale][lane];
      double* u = direction(quad, lane, j);
      for (std::size_t i = 0; i < width; i += kLanes) {
        store(u + width + i, p[kLoadingScale][lane] * load(direction_sum + width + i));
        if (direction_scale != 0) store(u + i, direction_scale * load(direction_sum + i));
      }
      if (direction_scale == 0) p.score[lane] = dot(u, scratch(quad, lane), width);
      if (j > 0 && j + 1 == group_.projections) {
        quad.products[2][lane] = Lanes{dot(u, loading(quad, lane, j - 1), width)};
      }
    }
  }

  Group& group_;
  Layout layout_;
};

}  // namespace lwsw::lwpr
