#include "derivatives.hpp"

#include <algorithm>

#include "blend.hpp"
#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"

// Klanke et al. 2008, section 3.3.
namespace lwsw::lwpr {
namespace {

using Vector = std::array<double, kMaxInputs>;

/// A part of the blend: its weight w(q) and value psi, both functions of x through one field.
struct Part {
  std::size_t index;
  double activation;
  double share;            ///< w over the sum of all weights.
  double share_slope;      ///< Likewise dw/dq
  double share_curvature;  ///< and d2w/dq2.
  double gap;              ///< psi less the blend.
};

struct Blend {
  std::vector<Part> parts;
  double weight = 0;
};

LWSW_INLINE Blend blend_at(const Settings& settings, const FieldTable& table, const double* x) {
  Blend blend;
  blend.parts.reserve(std::min(table.size(), kSlice));
  const Kernel kernel = settings.kernel;
  double weighted = 0;
  Scan active;
  for (std::size_t slice = 0; slice < slice_count(table); ++slice) {
    scan(table, slice, x, kernel, settings.answering_reach, active);
    for (std::size_t k = 0; k < active.count; ++k) {
      const std::size_t index = active.indices[k];
      const double w = active.activations[k];
      if (w <= settings.given.cutoff || table.trusted[index] == 0) continue;
      const double value = table.offsets[index] + dot(table.slope(index), x, settings.width);
      blend.parts.push_back(
          {index, w, w, kernel.slope(active.distances[k], w), kernel.curvature(w), value});
      blend.weight += w;
      weighted += w * value;
    }
  }
  const double reciprocal = 1 / blend.weight;
  for (Part& part : blend.parts) {
    part.share *= reciprocal;
    part.share_slope *= reciprocal;
    part.share_curvature *= reciprocal;
    part.gap -= weighted * reciprocal;
  }
  return blend;
}

/// dq/dx = 2 D (x - c)
LWSW_INLINE void distance_gradient(const FieldTable& table, std::size_t index, const double* x,
                                   double* gradient) {
  const std::size_t width = table.layout.width;
  const double* centre = table.shape(index);
  if (table.dense) {
    const double* metric = table.fields[index].matrices.data();
    for (std::size_t top = 0; top < width; top += kLanes, metric += kLanes * width) {
      Square products = {};
      for (std::size_t i = 0; i < width; i += kLanes) {
        const Lanes offset = load(x + i) - load(centre + i);
        for (std::size_t k = 0; k < kLanes; ++k)
          products[k] += offset * load(metric + k * width + i);
      }
      store(gradient + top, 2 * sums(products));
    }
    return;
  }
  for (std::size_t i = 0; i < width; i += kLanes) {
    const Lanes factor = load(centre + width + i);
    store(gradient + i, 2 * factor * factor * (load(x + i) - load(centre + i)));
  }
}

/// Adds to `half` a matrix that, added to its transpose, is the part's term of the Hessian.
/// `slope` is that of its psi, less the gradient of the blend.
LWSW_INLINE void add_curvature(const FieldTable& table, const Part& part, const double* outward,
                               double* slope, double* half) {
  const std::size_t width = table.layout.width;
  for (std::size_t i = 0; i < width; i += kLanes) {
    store(slope + i, part.share_slope * load(slope + i) +
                         0.5 * part.gap * part.share_curvature * load(outward + i));
  }
  const double by_metric = part.gap * part.share_slope;
  const double* factor = table.shape(part.index) + width;
  for (std::size_t i = 0; i < table.n_in; ++i) {
    axpy(outward[i], slope, half + i * width, width);
  }
  if (table.dense) {
    axpy(by_metric, table.fields[part.index].matrices.data(), half, table.n_in * width);
  } else {
    for (std::size_t i = 0; i < table.n_in; ++i) {
      half[i * (width + 1)] += by_metric * factor[i] * factor[i];
    }
  }
}

LWSW_INLINE void deviation_gradient(const Settings& settings, const FieldTable& table,
                                    const Blend& blend, const double* x, double* gradient) {
  const std::size_t width = settings.width;
  double variance = 0;  // V over the sum of weights, as are the two gradients.
  Vector variance_slope{};
  Vector weight_slope{};
  Vector outward;
  Vector scores;
  Vector leverage_slope;
  for (const Part& part : blend.parts) {
    const Field& field = table.fields[part.index];
    const auto [noise, leverage] = uncertainty(settings, field, x, scores.data());
    const std::size_t count = field.projections_in_use(settings);
    for (std::size_t j = 0; j < count; ++j) {
      scores[j] *= 2 * field.state[table.layout.projection(j) + kLoadingScale];
    }
    field.score_gradient(table.layout, scores.data(), count, leverage_slope.data());
    distance_gradient(table, part.index, x, outward.data());
    const double from_leverage = noise * part.activation * leverage;
    const double own = noise + from_leverage + part.gap * part.gap;
    variance += part.share * own;
    axpy(part.share_slope * (own + from_leverage), outward.data(), variance_slope.data(), width);
    axpy(part.share * noise * part.activation, leverage_slope.data(), variance_slope.data(), width);
    axpy(2 * part.share * part.gap, table.slope(part.index), variance_slope.data(), width);
    axpy(part.share_slope, outward.data(), weight_slope.data(), width);
  }
  const double deviation = std::sqrt(variance) / std::sqrt(blend.weight);
  if (!(deviation > 0 && std::isfinite(deviation))) return;
  axpy(0.5 * deviation / variance, variance_slope.data(), gradient, width);
  axpy(-deviation, weight_slope.data(), gradient, width);
}

/// Adds to padded results; the last two may be null.
LWSW_VECTORISED void accumulate(const Settings& settings, const Output& output, const double* x,
                                double* gradient, double* deviation_slope, double* half_hessian) {
  const FieldTable& table = output.table;
  const std::size_t width = settings.width;
  Blend blend = blend_at(settings, table, x);
  const bool answered = !blend.parts.empty();
  if (!answered) {
    // A blend of the field with a constant, in which its share falls as 1 / q.
    const Fallback fallback(settings, output, x);
    if (fallback.share == 0) return;
    const double distance = fallback.field.distance;
    const double slope = -fallback.share / distance;
    blend.parts = {{fallback.field.index, 0, fallback.share, slope, -2 * slope / distance,
                    fallback.departure}};
  } else if (deviation_slope != nullptr) {
    deviation_gradient(settings, table, blend, x, deviation_slope);
  }
  Vector outward;
  for (const Part& part : blend.parts) {
    distance_gradient(table, part.index, x, outward.data());
    axpy(part.gap * part.share_slope, outward.data(), gradient, width);
    axpy(part.share, table.slope(part.index), gradient, width);
  }
  if (half_hessian == nullptr) return;
  Vector slope;
  for (const Part& part : blend.parts) {
    distance_gradient(table, part.index, x, outward.data());
    std::copy_n(table.slope(part.index), width, slope.data());
    if (answered) axpy(-1, gradient, slope.data(), width);
    add_curvature(table, part, outward.data(), slope.data(), half_hessian);
  }
}

}  // namespace

void differentiate(const Settings& settings, const Output& output, double output_scale,
                   const double* x, const Derivatives& results) {
  const std::size_t n_in = settings.n_in;
  const std::size_t width = settings.width;
  Vector gradient;
  Vector deviation_slope;
  std::fill_n(gradient.data(), width, 0.0);
  std::fill_n(deviation_slope.data(), width, 0.0);
  Block half(results.hessian != nullptr ? n_in * width : 0);
  accumulate(settings, output, x, gradient.data(),
             results.deviation_gradient != nullptr ? deviation_slope.data() : nullptr,
             half.empty() ? nullptr : half.data());
  for (std::size_t i = 0; i < n_in; ++i) {
    const double unit = output_scale * settings.input_factors[i];
    if (results.gradient != nullptr) results.gradient[i] = unit * gradient[i];
    if (results.deviation_gradient != nullptr) {
      results.deviation_gradient[i] = unit * deviation_slope[i];
    }
    for (std::size_t l = 0; results.hessian != nullptr && l <= i; ++l) {
      results.hessian[i * n_in + l] = results.hessian[l * n_in + i] =
          unit * settings.input_factors[l] * (half[i * width + l] + half[l * width + i]);
    }
  }
}

}  // namespace lwsw::lwpr
