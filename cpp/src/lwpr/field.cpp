#include "lwsw/lwpr/field.hpp"

#include <algorithm>

#include "lwsw/common/regressor.hpp"

namespace lwsw::lwpr {
namespace {

constexpr double kFirstWeight = 1e-10;
/// The mean starts at 0 with a tiny weight, which would still bias an input as large as this.
constexpr double kLargeOffset = 1e3;

LWSW_VECTORISED void compute_scores(const Field& field, Layout layout, const double* x,
                                    std::size_t count, double* scores) noexcept {
  double residual[kMaxInputs];
  const double* from = x;
  Scaled explained{&field.state[Layout::mean()], 1};
  for (std::size_t j = 0; j < count; ++j) {
    const Scaled direction = field.direction(layout, j);
    Lanes product = {};
    for (std::size_t i = 0; i < layout.width; i += kLanes) {
      const Lanes left = load(from + i) - explained.scale * load(explained.values + i);
      store(residual + i, left);
      product += left * load(direction.values + i);
    }
    scores[j] = direction.scale * sum(product);
    explained = field.loading(layout, j);
    explained.scale *= scores[j];
    from = residual;
  }
}

}  // namespace

Field::Field(const Settings& settings, const double* centre, double target, std::size_t count) {
  const Layout layout{settings.width};
  state.reserve(layout.projection(count));
  pinned.reserve(2 * count * layout.width);
  state.resize(layout.projection(0));
  state[kMeanTarget] = target;
  for (std::size_t i = 0; i < settings.n_in; ++i) {
    if (std::abs(centre[i]) > kLargeOffset) state[Layout::mean() + i] = centre[i];
  }
  for (std::size_t j = 0; j < count; ++j) {
    add_projection(settings);
    state[layout.projection(j) + kCount] = kFirstWeight;
  }
}

void Field::pin(Layout layout) {
  if (!pinned.empty() || projections == 0) return;
  Block vectors(2 * projections * layout.width);
  double* next = vectors.data();
  for (std::size_t j = 0; j < projections; ++j) {
    for (const Scaled vector : {direction(layout, j), loading(layout, j)}) {
      axpy(vector.scale, vector.values, next, layout.width);
      next += layout.width;
    }
  }
  pinned = std::move(vectors);
}

void Field::add_projection(const Settings& settings) {
  const Layout layout{settings.width};
  const std::size_t j = projections;
  pin(layout);
  pinned.resize(2 * (j + 1) * layout.width);
  pinned[2 * j * layout.width + j] = pinned[(2 * j + 1) * layout.width + j] = 1;
  state.reserve(layout.projection(j + 1));
  state.resize(layout.projection(j + 1));
  double* added = &state[layout.projection(j)];
  added[kScoreEnergy] = settings.first_energy;
  added[kLoadingScale] = 1 / settings.first_energy;
  added[kWeight] = kFirstWeight;
  added[kForgetting] = settings.given.init_lambda;
  state[kFreedom] = 0;
  ++projections;
}

void Field::scores(Layout layout, const double* x, std::size_t count,
                   double* scores) const noexcept {
  compute_scores(*this, layout, x, count, scores);
}

void Field::score_gradient(Layout layout, const double* factors, std::size_t count,
                           double* gradient) const noexcept {
  std::fill_n(gradient, layout.width, 0.0);
  for (std::size_t j = count; j-- > 0;) {
    const Scaled u = direction(layout, j);
    const Scaled p = loading(layout, j);
    const double share = factors[j] - p.scale * dot(p.values, gradient, layout.width);
    axpy(share * u.scale, u.values, gradient, layout.width);
  }
}

}  // namespace lwsw::lwpr
