#pragma once

#include <algorithm>

#include "group.hpp"

/// A group's local linear models: incremental partial least squares (Vijayakumar et al. 2005,
/// table 3). Each loop over a field's vectors does all that can be done by then.
namespace lwsw::lwpr {

template <bool kAnyPinned>
struct RegressionStep {
  Group& group;
  Layout layout;

  LWSW_INLINE bool pinned(std::size_t lane) const {
    return kAnyPinned && !group.fields[lane]->pinned.empty();
  }
  /// u and p, but for their scales.
  LWSW_INLINE double* direction(std::size_t lane, std::size_t j) const {
    return pinned(lane) ? &group.fields[lane]->pinned[2 * j * layout.width]
                        : group.states[lane] + layout.direction_sum(j);
  }
  LWSW_INLINE double* loading(std::size_t lane, std::size_t j) const {
    return direction(lane, j) + layout.width;
  }
  LWSW_INLINE Lanes scale(std::size_t j, ProjectionScalar which) const {
    Lanes scales = group.projection[j][which];
    for (std::size_t lane = 0; kAnyPinned && lane < group.size; ++lane) {
      if (pinned(lane)) scales[lane] = 1;
    }
    return scales;
  }

  /// Updates m, v and beta_0, and returns the first score of z = x - m.
  LWSW_INLINE Lanes update_means(const Sample& sample) const {
    const Lanes kept = group.projection[0][kForgetting] * group.projection[0][kWeight];
    const Lanes reciprocal = 1 / (kept + group.weight);
    const Lanes old_share = kept * reciprocal;
    const Lanes new_share = group.weight * reciprocal;
    group.scalars[kMeanTarget] =
        sample.target - old_share * (sample.target - group.scalars[kMeanTarget]);
    Square products = {};
    for (std::size_t lane = 0; lane < group.size; ++lane) {
      double* mean = group.states[lane] + Layout::mean();
      double* variance = mean + layout.width;
      double* centred = group.vectors[lane].before;
      const double* u = direction(lane, 0);
      const double* x = sample.x;
      const double keep = old_share[lane];
      const double take = new_share[lane];
      Lanes product = {};
      for (std::size_t i = 0; i < layout.width; i += kLanes) {
        const Lanes input = load(x + i);
        const Lanes z = keep * (input - load(mean + i));
        store(mean + i, input - z);
        store(variance + i, keep * load(variance + i) + take * z * z);
        store(centred + i, z);
        product += z * load(u + i);
      }
      products[lane] = product;
    }
    return sums(products) * scale(0, kDirectionScale);
  }

  /// Updates projection `j`, given its old score and what it has to explain. Stores its new score
  /// and returns the old score of the next.
  template <bool kFirst, bool kLast>
  LWSW_INLINE Lanes update_projection(std::size_t j, Lanes score, Lanes target, double least_energy,
                                      Mask& faint) const {
    Group::Projection& p = group.projection[j];
    const Lanes forgetting = p[kForgetting];
    const Lanes slow_forgetting = 0.9 + 0.1 * forgetting;
    const Lanes by_target = group.weight * target;
    const Lanes by_score = group.weight * score;
    const Lanes explained = score * scale(j, kLoadingScale);
    const Lanes explained_now =
        kFirst ? Lanes{} : group.projection[j - 1].score * scale(j - 1, kLoadingScale);
    p.error = target - p[kCoefficient] * score;
    p[kWeight] = forgetting * p[kWeight] + group.weight;
    p[kScoreEnergy] = greater(forgetting * p[kScoreEnergy] + by_score * score, splat(least_energy));
    p[kScoreTarget] = forgetting * p[kScoreTarget] + by_target * score;
    p[kLoadingScale] = 1 / p[kScoreEnergy];
    p[kCoefficient] = p[kScoreTarget] * p[kLoadingScale];

    Square squares = {};
    Square scores = {};
    Square next_scores = {};
    for (std::size_t lane = 0; lane < group.size; ++lane) {
      double* direction_sum = group.states[lane] + layout.direction_sum(j);
      double* loading_sum = direction_sum + layout.width;
      double* before = group.vectors[lane].before;
      double* after = group.vectors[lane].after;
      const double* old_loading = loading(lane, j);
      const double* previous_loading = kFirst ? nullptr : loading(lane, j - 1);
      const double* next_direction = kLast ? nullptr : direction(lane, j + 1);
      Lanes square = {};
      Lanes product = {};
      Lanes next_product = {};
      const std::array factor = {slow_forgetting[lane], by_target[lane], forgetting[lane],
                                 by_score[lane],        explained[lane], explained_now[lane]};
      for (std::size_t i = 0; i < layout.width; i += kLanes) {
        const Lanes z = load(before + i);
        const Lanes a = factor[0] * load(direction_sum + i) + factor[1] * z;
        const Lanes b = factor[2] * load(loading_sum + i) + factor[3] * z;
        const Lanes now = kFirst ? z : load(after + i) - factor[5] * load(previous_loading + i);
        if (!kLast) {
          const Lanes left = z - factor[4] * load(old_loading + i);
          next_product += left * load(next_direction + i);
          store(before + i, left);
        }
        if (!kLast || kAnyPinned) store(after + i, now);
        store(direction_sum + i, a);
        store(loading_sum + i, b);
        square += a * a;
        product += a * now;
      }
      squares[lane] = square;
      scores[lane] = product;
      next_scores[lane] = next_product;
    }
    const Lanes square = sums(squares);
    faint |= square <= kPinBelow;
    p[kDirectionScale] = only(square > kLeastDirection, 1 / square_root(square));
    p.score = sums(scores) * p[kDirectionScale];
    for (std::size_t lane = 0; kAnyPinned && lane < group.size; ++lane) {
      if (pinned(lane)) update_pinned(lane, j);
    }
    return kLast ? Lanes{} : sums(next_scores) * scale(j + 1, kDirectionScale);
  }

  LWSW_INLINE void update_pinned(std::size_t lane, std::size_t j) const {
    Group::Projection& p = group.projection[j];
    const double* direction_sum = group.states[lane] + layout.direction_sum(j);
    const double direction_scale = p[kDirectionScale][lane];
    double* u = direction(lane, j);
    for (std::size_t i = 0; i < layout.width; i += kLanes) {
      store(u + layout.width + i, p[kLoadingScale][lane] * load(direction_sum + layout.width + i));
      if (direction_scale != 0) store(u + i, direction_scale * load(direction_sum + i));
    }
    if (direction_scale == 0) p.score[lane] = dot(u, group.vectors[lane].after, layout.width);
  }

  /// Returns the lanes in which some |A| is too small to give a direction for long.
  LWSW_INLINE Mask learn(const Sample& sample, double least_energy) const {
    const std::size_t last = group.projections - 1;
    Lanes score = update_means(sample);
    Lanes target = sample.target - group.scalars[kMeanTarget];
    Lanes leverage = {};
    Mask faint = {};
    for (std::size_t j = 0; j <= last; ++j) {
      Lanes next;
      if (j == 0) {
        next = last == 0 ? update_projection<true, true>(j, score, target, least_energy, faint)
                         : update_projection<true, false>(j, score, target, least_energy, faint);
      } else {
        next = j == last ? update_projection<false, true>(j, score, target, least_energy, faint)
                         : update_projection<false, false>(j, score, target, least_energy, faint);
      }
      leverage += score * score * group.projection[j][kLoadingScale];
      target = group.projection[j].error;
      score = next;
    }
    // One factor of the two is the sample's weight, as if it had come that many times.
    group.scalars[kFreedom] = group.projection[last][kForgetting] * group.scalars[kFreedom] +
                              group.weight * group.activation * leverage;
    return faint;
  }

  /// Writes each field's slope, from its last projection back, and returns slope . x.
  LWSW_INLINE Lanes cache_slopes(FieldTable& table, const double* x, Mask last_in_use) const {
    const std::size_t last = group.projections - 1;
    Lanes product = {};
    for (std::size_t j = last + 1; j-- > 0;) {
      const Lanes coefficient = group.projection[j][kCoefficient];
      const Lanes shares =
          scale(j, kDirectionScale) * (j == last ? only(last_in_use, coefficient)
                                                 : coefficient - product * scale(j, kLoadingScale));
      Square products = {};
      for (std::size_t lane = 0; lane < group.size; ++lane) {
        double* slope = table.slope(group.indices[lane]);
        const double* u = direction(lane, j);
        const double* other = j > 0 ? loading(lane, j - 1) : x;
        const double share = shares[lane];
        Lanes total = {};
        for (std::size_t i = 0; i < layout.width; i += kLanes) {
          const Lanes so_far =
              j == last ? share * load(u + i) : load(slope + i) + share * load(u + i);
          store(slope + i, so_far);
          total += so_far * load(other + i);
        }
        products[lane] = total;
      }
      product = sums(products);
    }
    return product;
  }
};

}  // namespace lwsw::lwpr
