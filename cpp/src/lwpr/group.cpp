#include "group.hpp"

#include "cross_validation.hpp"
#include "regression_step.hpp"

namespace lwsw::lwpr {
namespace {

/// Where a direction gets no variation, forgetting would take its score energy down to 0.
constexpr double kLeastEnergyShare = 1e-6;

LWSW_INLINE Mask has_seen_enough(const Settings& settings, const QuadProjection& projection) {
  return projection[kCount] > settings.samples_to_trust;
}

/// Updates F, E and trust.
LWSW_INLINE void measure_errors(const Settings& settings, Quad& quad, std::size_t count,
                                double target) {
  const QuadProjection& last = quad.projection[count - 1];
  const QuadProjection& previous = quad.projection[count > 1 ? count - 2 : 0];
  const Mask last_in_use = has_seen_enough(settings, last);
  const Mask warm = quad.warm = is_warm(quad, 0);
  const Lanes weight = only(warm, quad.weight);
  Lanes before_last = quad.scalars[kMeanTarget];
  Lanes kept = {};
  for (std::size_t j = 0; j < count; ++j) {
    QuadProjection& p = quad.projection[j];
    if (j + 1 < count) before_last += p[kCoefficient] * p.score;
    kept = choose(warm, p[kForgetting], splat(1));
    p[kError] = kept * p[kError] + weight * p.error * p.error;
  }
  const Lanes error = target - (before_last + only(last_in_use, last[kCoefficient] * last.score));
  quad.scalars[kFitError] = kept * quad.scalars[kFitError] + weight * error * error;
  quad.before_last = before_last;
  quad.fit_error = error;
  quad.cv_error = choose(last_in_use, last.error, previous.error);
  quad.error_sum = choose(last_in_use, last[kError], previous[kError]);
  quad.scalars[kTrusted] =
      choose(has_seen_enough(settings, quad.projection[0]), splat(1), quad.scalars[kTrusted]);
}

/// Where the last projection has paid off, and has seen nearly all that the first has.
LWSW_INLINE Mask wants_projection(const Settings& settings, const Quad& quad, std::size_t count) {
  if (count >= settings.n_in || count < 2) return Mask{};
  const QuadProjection& last = quad.projection[count - 1];
  const QuadProjection& previous = quad.projection[count - 2];
  const Lanes loss = (last[kError] + kTinyError * last[kWeight]) * previous[kWeight];
  const Lanes previous_loss = (previous[kError] + kTinyError * previous[kWeight]) * last[kWeight];
  return (loss < settings.given.add_threshold * previous_loss) &
         (last[kCount] > 0.99 * quad.projection[0][kCount]) &
         (last[kCount] * (1 - last[kForgetting]) > 0.5);
}

template <class Number>
LWSW_INLINE void age(const LwprParameters& given, Number& count, Number& forgetting) {
  count = forgetting * count + 1;
  forgetting = given.tau_lambda * forgetting + (1 - given.tau_lambda) * given.final_lambda;
}

LWSW_INLINE void age_and_store(const Settings& settings, Quad& quad, std::size_t count,
                               Layout layout) {
  quad.grows = wants_projection(settings, quad, count);
  Lanes checksum = quad.scalars[kFitError] + quad.scalars[kFreedom];
  for (std::size_t j = 0; j < count; ++j) {
    QuadProjection& p = quad.projection[j];
    age(settings.given, p[kCount], p[kForgetting]);
    checksum += (p[kError] + p[kScoreEnergy]) + (p[kErrorTrace] + p[kSquareTrace]);
    quad.scatter(layout.projection(j), p.scalars.data(), kProjectionScalars);
  }
  quad.scatter(0, quad.scalars.data(), kFieldScalars);
  quad.checksum = checksum;
  quad.last_answers = has_seen_enough(settings, quad.projection[count - 1]) | quad.grows;
}

/// Writes offsets and trust to the table. Returns the lanes that have not overflowed.
LWSW_INLINE Mask publish(const Quad& quad, std::size_t count, FieldTable& table) {
  const QuadProjection& last = quad.projection[count - 1];
  const Lanes offsets = quad.before_last +
                        only(quad.last_answers, last[kCoefficient] * last.score) +
                        0 * quad.checksum - sums(quad.products[2]);
  const Mask trusted = quad.scalars[kTrusted] != 0;
  double* all_offsets = table.offsets.data();
  std::uint8_t* all_trusted = table.trusted.data();
  for (std::size_t lane = kLanes; lane-- > 0;) {
    all_offsets[quad.indices[lane]] = offsets[lane];
    all_trusted[quad.indices[lane]] = trusted[lane] != 0 ? 1 : 0;
  }
  return 0 * offsets == 0;
}

void restructure(const Settings& settings, const Quad& quad) {
  const Layout layout{settings.width};
  for (std::size_t lane = 0; lane < quad.size; ++lane) {
    Field& field = *quad.fields[lane];
    if (quad.faint[lane] != 0) {
      field.pin(layout);
    } else {
      field.pinned = Block();
    }
    if (quad.grows[lane] == 0) continue;
    field.add_projection(settings);
    double* added = &field.state[layout.projection(field.projections - 1)];
    age(settings.given, added[kCount], added[kForgetting]);
  }
}

template <bool kAnyPinned>
LWSW_INLINE bool learn(const Settings& settings, FieldTable& table, Layout layout,
                       const Sample& sample, Group& group, Fit& fit) {
  const std::size_t count = group.projections;
  for (Quad& quad : group) {
    quad.weight = quad.activation * sample.weight;
    quad.gather(0, quad.scalars.data(), kFieldScalars);
    for (std::size_t j = 0; j < count; ++j) {
      quad.gather(layout.projection(j), quad.projection[j].scalars.data(), kProjectionScalars);
    }
  }
  const RegressionStep<kAnyPinned> regression(group, layout);
  regression.learn(sample, kLeastEnergyShare * settings.given.init_S2);
  for (Quad& quad : group) measure_errors(settings, quad, count, sample.target);
  if (settings.given.update_D) CrossValidation(settings, group, layout).learn(table, sample);
  for (Quad& quad : group) age_and_store(settings, quad, count, layout);
  regression.cache_slopes(table, sample.x);

  Mask overflowed = {};
  for (Quad& quad : group) {
    const Mask sound = publish(quad, count, table);
    const Mask counts = quad.in_use() & sound & (quad.scalars[kTrusted] != 0);
    fit.weight += only(counts, quad.activation);
    fit.weighted += only(counts, quad.activation * (sample.target - quad.fit_error));
    overflowed |= quad.in_use() & ~sound;
    if (kAnyPinned || any(quad.in_use() & (quad.faint | quad.grows))) restructure(settings, quad);
  }
  return !any(overflowed);
}

LWSW_VECTORISED bool learn_any(const Settings& settings, FieldTable& table, const Sample& sample,
                               Group& group, Fit& fit) {
  if (group.any_pinned) return learn<true>(settings, table, table.layout, sample, group, fit);
  return with_width(table.layout.width, [&](std::size_t width) LWSW_INLINE_LAMBDA {
    return learn<false>(settings, table, Layout{width}, sample, group, fit);
  });
}

}  // namespace

bool learn_group(const Settings& settings, FieldTable& table, const Sample& sample, Group& group,
                 Fit& fit) {
  return learn_any(settings, table, sample, group, fit);
}

}  // namespace lwsw::lwpr
