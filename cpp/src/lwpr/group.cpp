#include "group.hpp"

#include "metric_step.hpp"
#include "regression_step.hpp"

namespace lwsw::lwpr {
namespace {

constexpr double kWarmAbove = 0.1;
constexpr double kTiny = 1e-10;
/// Where a direction gets no variation, forgetting would take its score energy down to 0.
constexpr double kLeastEnergyShare = 1e-6;

/// How well each field knows the sample.
struct Errors {
  Mask warm;
  Lanes fitted;     ///< e: after learning it.
  Lanes predicted;  ///< e_cv: before.
  Lanes total;      ///< E_K
};

LWSW_INLINE Mask is_warm(const Group& group, std::size_t j) {
  return group.projection[j][kCount] * (1 - group.projection[0][kForgetting]) > kWarmAbove;
}

/// The usual step of a diagonal metric, when it is too small for any veto. Returns false, with
/// nothing changed, if it is not.
LWSW_INLINE bool take_small_step(double* shape, const double* step_sizes, const double* x,
                                 std::size_t width, double by_distance, double penalty,
                                 double* scratch) {
  double* factor = shape + width;
  Lanes squares = {};
  for (std::size_t i = 0; i < width; i += kLanes) {
    const Lanes offset = load(x + i) - load(shape + i);
    const Lanes old = load(factor + i);
    const Lanes share =
        load(step_sizes + i) * (2 * by_distance * offset * offset + penalty * old * old);
    squares += share * share;
    store(scratch + i, old);
    store(factor + i, old - share * old);
  }
  if (sum(squares) < kLargestShrink * kLargestShrink) return true;
  std::copy_n(scratch, width, factor);
  return false;
}

/// Stochastic leave-one-out cross-validation (Vijayakumar et al. 2005, table 4).
LWSW_INLINE void learn_metrics(const Settings& settings, FieldTable& table, Layout layout,
                               const Sample& sample, Group& group, const Errors& errors) {
  Lanes leverage = {};
  Lanes error_trace = {};
  Lanes square_trace = {};
  for (std::size_t j = 0; j < group.projections; ++j) {
    const Group::Projection& p = group.projection[j];
    const Lanes ratio = only(is_warm(group, j), p.score * p[kLoadingScale]);
    leverage += ratio * p.score;
    error_trace += ratio * p[kErrorTrace];
    square_trace += ratio * ratio * p[kSquareTrace];
  }
  const Lanes transient = lesser(group.scalars[kFitError] / (errors.total + kTiny), splat(1));
  const Lanes damping = (transient * transient) * (transient * transient);
  const Lanes per_weight = 1 / group.projection[0][kWeight];
  const Lanes e = errors.fitted;
  const Lanes cv_square = errors.predicted * errors.predicted;
  const Lanes by_weight =
      damping * per_weight *
      (cv_square - errors.total * per_weight - 2 * (e * error_trace + square_trace));
  const Lanes weight_slope =
      sample.weight * settings.kernel.slope(group.distance, group.activation);
  const Lanes by_distance = by_weight * weight_slope;
  const Lanes penalty = damping * group.weight * per_weight * settings.penalty_per_input;

  const bool simple = !table.dense && !settings.given.meta;
  for (std::size_t lane = 0; lane < group.size; ++lane) {
    const std::size_t index = group.indices[lane];
    if (errors.warm[lane] == 0) continue;
    if (simple && take_small_step(table.shape(index), group.states[lane] + layout.step_sizes(),
                                  sample.x, layout.width, by_distance[lane], penalty[lane],
                                  group.vectors[lane].before)) {
      continue;
    }
    const Lanes by_weight_twice =
        damping * per_weight *
        (2 * (e * e * leverage - cv_square * per_weight) + errors.total * per_weight * per_weight +
         4 * e * (per_weight + leverage) * error_trace);
    const double weight_curvature =
        sample.weight * settings.kernel.curvature(group.activation[lane]);
    const double twice = by_weight[lane] * weight_curvature +
                         by_weight_twice[lane] * weight_slope[lane] * weight_slope[lane];
    step_metric(settings, table, index, sample.x, {by_distance[lane], twice, penalty[lane]});
  }

  const Lanes unlevered = 1 - group.weight * leverage;
  const Lanes inflated = only(unlevered != 0, damping / unlevered);
  for (std::size_t j = 0; j < group.projections; ++j) {
    Group::Projection& p = group.projection[j];
    const Mask warm = errors.warm & is_warm(group, j);
    const Lanes term = group.weight * p.score * errors.predicted;
    p[kErrorTrace] =
        choose(warm, p[kForgetting] * p[kErrorTrace] + inflated * term, p[kErrorTrace]);
    p[kSquareTrace] =
        choose(warm, p[kForgetting] * p[kSquareTrace] + inflated * term * term, p[kSquareTrace]);
  }
}

/// Where the last projection has paid off, and has seen nearly all that the first has.
LWSW_INLINE Mask wants_projection(const Settings& settings, const Group& group) {
  if (group.projections >= settings.n_in || group.projections < 2) return Mask{};
  const Group::Projection& last = group.projection[group.projections - 1];
  const Group::Projection& previous = group.projection[group.projections - 2];
  const Lanes loss = (last[kError] + kTiny * last[kWeight]) * previous[kWeight];
  const Lanes previous_loss = (previous[kError] + kTiny * previous[kWeight]) * last[kWeight];
  return (loss < settings.given.add_threshold * previous_loss) &
         (last[kCount] > 0.99 * group.projection[0][kCount]) &
         (last[kCount] * (1 - last[kForgetting]) > 0.5);
}

template <class Number>
LWSW_INLINE void age(const LwprParameters& given, Number& count, Number& forgetting) {
  count = forgetting * count + 1;
  forgetting = given.tau_lambda * forgetting + (1 - given.tau_lambda) * given.final_lambda;
}

void restructure(const Settings& settings, Field& field, bool faint, bool grows) {
  const Layout layout{settings.width};
  if (faint) {
    field.pin(layout);
  } else {
    field.pinned = Block();
  }
  if (!grows) return;
  field.add_projection(settings);
  double* added = &field.state[layout.projection(field.projections - 1)];
  age(settings.given, added[kCount], added[kForgetting]);
}

template <bool kAnyPinned>
LWSW_INLINE bool learn(const Settings& settings, FieldTable& table, Layout layout,
                       const Sample& sample, Group& group, Fit& fit) {
  const std::size_t count = group.projections;
  group.gather(0, group.scalars.data(), kFieldScalars);
  for (std::size_t j = 0; j < count; ++j) {
    group.gather(layout.projection(j), group.projection[j].scalars.data(), kProjectionScalars);
  }
  const RegressionStep<kAnyPinned> regression{group, layout};
  const Mask faint = regression.learn(sample, kLeastEnergyShare * settings.given.init_S2);

  Group::Projection& last = group.projection[count - 1];
  const Group::Projection& previous = group.projection[count > 1 ? count - 2 : 0];
  const double enough = 2.0 * static_cast<double>(settings.n_in);
  const Mask last_in_use = last[kCount] > enough;
  const Lanes last_term = last[kCoefficient] * last.score;
  Lanes before_last = group.scalars[kMeanTarget];
  for (std::size_t j = 0; j + 1 < count; ++j) {
    before_last += group.projection[j][kCoefficient] * group.projection[j].score;
  }
  const Lanes fitted = before_last + only(last_in_use, last_term);

  Errors errors;
  errors.warm = is_warm(group, 0);
  errors.fitted = sample.target - fitted;
  errors.predicted = choose(last_in_use, last.error, previous.error);
  Lanes& fit_error = group.scalars[kFitError];
  fit_error = choose(errors.warm,
                     last[kForgetting] * fit_error + group.weight * errors.fitted * errors.fitted,
                     fit_error);
  for (std::size_t j = 0; j < count; ++j) {
    Group::Projection& p = group.projection[j];
    p[kError] = choose(errors.warm, p[kForgetting] * p[kError] + group.weight * p.error * p.error,
                       p[kError]);
  }
  errors.total = choose(last_in_use, last[kError], previous[kError]);
  const Mask real = Lanes{0, 1, 2, 3} < static_cast<double>(group.size);
  const Mask trusted = (group.scalars[kTrusted] != 0) | (group.projection[0][kCount] > enough);
  group.scalars[kTrusted] = only(trusted, splat(1));

  if (settings.given.update_D) learn_metrics(settings, table, layout, sample, group, errors);
  const Mask grows = wants_projection(settings, group);
  Lanes checksum = fit_error + group.scalars[kFreedom];
  for (std::size_t j = 0; j < count; ++j) {
    Group::Projection& p = group.projection[j];
    age(settings.given, p[kCount], p[kForgetting]);
    checksum += (p[kError] + p[kScoreEnergy]) + (p[kErrorTrace] + p[kSquareTrace]);
    group.scatter(layout.projection(j), p.scalars.data(), kProjectionScalars);
  }
  group.scatter(0, group.scalars.data(), kFieldScalars);

  const Mask last_answers = (last[kCount] > enough) | grows;
  const Lanes offsets = before_last + only(last_answers, last_term) + 0 * checksum -
                        regression.cache_slopes(table, sample.x, last_answers);
  for (std::size_t lane = 0; lane < group.size; ++lane) {
    table.offsets[group.indices[lane]] = offsets[lane];
    table.trusted[group.indices[lane]] = trusted[lane] & 1;
  }
  const Mask sound = 0 * offsets == 0;
  fit.weight += only(real & trusted & sound, group.activation);
  fit.weighted += only(real & trusted & sound, group.activation * fitted);
  if (kAnyPinned || any(real & (faint | grows))) {
    for (std::size_t lane = 0; lane < group.size; ++lane) {
      restructure(settings, *group.fields[lane], faint[lane] != 0, grows[lane] != 0);
    }
  }
  return !any(real & ~sound);
}

LWSW_VECTORISED bool learn_any(const Settings& settings, FieldTable& table, const Sample& sample,
                               Group& group, Fit& fit) {
  if (group.any_pinned) return learn<true>(settings, table, table.layout, sample, group, fit);
  if (table.layout.width == kLanes) {
    return learn<false>(settings, table, Layout{kLanes}, sample, group, fit);
  }
  return learn<false>(settings, table, table.layout, sample, group, fit);
}

}  // namespace

bool learn_group(const Settings& settings, FieldTable& table, const Sample& sample, Group& group,
                 Fit& fit) {
  return learn_any(settings, table, sample, group, fit);
}

}  // namespace lwsw::lwpr
