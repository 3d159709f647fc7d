#include <algorithm>
#include <utility>

#include "lwsw/dynamics/contact/surface_fit.hpp"
#include "lwsw/switching/columns.hpp"

namespace lwsw {
namespace {

using switching::Column;
using switching::dot;

/// The most of the smooth model's squared error that may be left: by a plane, for the search to go
/// on, and by the finished surface.
constexpr double kPromising = 0.7;
constexpr double kConvincing = 0.3;
/// A surface is stiff. What gives more than this, in radians, is smooth enough for the layers.
constexpr double kMostGive = 0.04;
/// The separate times that a surface must have been met.
constexpr std::size_t kFewestVisits = 3;

/// At most `limit` of the first `count` samples.
std::vector<Sample> thinned(const std::vector<Sample>& samples, std::size_t count,
                            std::size_t limit) {
  std::vector<Sample> some;
  for (std::size_t row : switching::spaced_rows(count, limit)) some.push_back(samples[row]);
  return some;
}

/// Without the wild values that least squares cannot bear.
std::vector<Sample> tamed(std::vector<Sample> samples) {
  for (std::size_t index = samples[0].joints(); index < samples[0].values.size(); ++index) {
    const Spread spread = spread_of(samples, index);
    const double slack = 0.25 * (spread.highest - spread.lowest);
    for (Sample& sample : samples) {
      sample.values[index] =
          std::min(std::max(sample.values[index], spread.lowest - slack), spread.highest + slack);
    }
  }
  return samples;
}

Surface without_contact(Surface surface) {
  std::fill(surface.weights.begin(), surface.weights.end(), 0.0);
  return surface;
}

Surface frame_of(const std::vector<Sample>& samples) {
  Surface frame;
  frame.position_unit = 1e-3;
  for (std::size_t joint = 0; joint < samples[0].joints(); ++joint) {
    const Spread spread = position_spread(samples, joint, false);
    frame.centre.push_back(spread.mean);
    frame.position_unit = std::max(frame.position_unit, spread.deviation);
  }
  frame.weights.resize(Surface::size(frame.joints()));
  return frame;
}

/// How far the joints press into the surface when they touch it: the root mean square, in radians
/// or metres.
double give(const Surface& surface, const std::vector<Sample>& samples) {
  double depths = 0, slopes = 1e-300;
  for (const Sample& sample : samples) {
    const Surface::Touch at = surface.touch(sample.motion());
    if (at.depth <= 0) continue;
    depths += squared(at.depth);
    slopes += dot(at.normal.data(), at.normal.data(), surface.joints());
  }
  return surface.position_unit * std::sqrt(depths / slopes);
}

/// The best of a few planes that face along the efforts' main error, if it is promising.
std::optional<Surface> find_plane(const std::vector<Sample>& samples) {
  Surface frame = frame_of(samples);
  const SurfaceFit fit(samples, frame);
  const SurfaceFit::Efforts errors = fit.residuals(frame);
  const std::size_t n = frame.joints(), count = samples.size();
  frame.effort_unit = std::sqrt(energy(errors) / static_cast<double>(count));
  if (!(frame.effort_unit > 1e-30)) return std::nullopt;

  Column facing(n);
  for (std::size_t i = 0; i < n; ++i) facing[i] = dot(errors[i], errors[i]);
  for (int power = 0; power < 10; ++power) {
    const double length = std::sqrt(dot(facing, facing));
    for (double& value : facing) value /= length;
    const Column along = switching::affine(errors, facing.data(), 0);
    if (power == 9) break;
    for (std::size_t i = 0; i < n; ++i) facing[i] = dot(errors[i], along);
  }

  std::optional<Surface> best;
  double least = kPromising * static_cast<double>(count);
  for (const double sign : {1.0, -1.0}) {
    Surface plane = frame;
    switching::add_scaled(&plane.weights[1], sign, facing.data(), n);
    Column depths;
    for (const Sample& sample : samples) depths.push_back(plane.touch(sample.motion()).depth);
    std::sort(depths.begin(), depths.end());
    for (const double free_share : {0.5, 0.85}) {
      Surface start = plane;
      start.weights[0] = -depths[static_cast<std::size_t>(free_share * count)];
      const double left = fit.improve(start, true, 8);
      if (left < least) least = left, best = std::move(start);
    }
  }
  return best;
}

/// Notes where contact has been felt, and how well it is known. Returns the separate visits.
std::size_t describe(Surface& surface, const SurfaceFit& fit) {
  const std::size_t n = surface.joints();
  const SurfaceFit::Efforts errors = fit.residuals(surface);
  surface.low.assign(n, kLargestValue);
  surface.high.assign(n, -kLargestValue);
  surface.variance.assign(n, 0.0);
  surface.most_force = 0;
  std::size_t visits = 0;
  double touching = 0, stiffness = 0, squares = 0;
  bool before = false;
  const std::size_t size = surface.weights.size() - 2;
  Column terms(size), products(size * size);
  for (std::size_t k = 0; k < fit.samples().size(); ++k) {
    const Surface::Touch at = surface.touch(fit.samples()[k].motion());
    visits += at.depth > 0 && !before ? 1 : 0;
    before = at.depth > 0;
    if (!before) continue;
    touching += 1;
    surface.terms(fit.samples()[k].motion(), terms.data());
    for (std::size_t a = 0; a < size; ++a)
      switching::add_scaled(&products[a * size], terms[a], terms.data(), size);
    surface.most_force = std::max(surface.most_force, 2 * at.force);
    for (std::size_t i = 0; i < n; ++i) {
      surface.low[i] = std::min(surface.low[i], at.position[i]);
      surface.high[i] = std::max(surface.high[i], at.position[i]);
      surface.variance[i] += squared(surface.effort_unit * errors[i][k]);
      stiffness += squared(at.normal[i]);
      squares += squared(errors[i][k]);
    }
  }
  for (double& variance : surface.variance) variance /= std::max(touching, 1.0);
  for (double& product : products) product /= std::max(touching, 1.0);
  for (std::size_t a = 0; a < size; ++a) products[a * size + a] += 1e-3;
  surface.shape = {std::move(products), size};
  surface.softness = 0.5 * std::sqrt(squares / (stiffness + 1e-30)) + 1e-9;
  return visits;
}

/// Whether the samples from `first` on should have felt the surface clearly, and felt under half.
bool vanished(const Surface& surface, const SurfaceFit& fit, std::size_t first) {
  const SurfaceFit::Efforts errors = fit.residuals(surface);
  double expected = 0, missing = 0, noise = 0;
  for (std::size_t k = first; k < fit.samples().size(); ++k) {
    Surface::Joints effort{};
    surface.add_effort(fit.samples()[k].motion(), 1, effort.data());
    for (std::size_t i = 0; i < surface.joints(); ++i) {
      expected += squared(effort[i]);
      missing -= effort[i] * errors[i][k] * surface.effort_unit;
    }
  }
  for (double variance : surface.variance) noise += variance;
  // The smooth model takes up a part of what is missing.
  return expected > 200 * noise && missing > 0.3 * expected;
}

}  // namespace

SurfaceVerdict search_surface(const std::vector<Sample>& samples, std::size_t recent,
                              const std::optional<Surface>& known) {
  constexpr std::size_t kSketch = 400, kThorough = 1000;
  const std::vector<Sample> all = tamed(thinned(samples, samples.size(), kThorough));
  if (known) {
    const SurfaceFit fit(all, *known);
    const std::size_t fresh = std::min(recent, samples.size()) * all.size() / samples.size();
    if (vanished(*known, fit, all.size() - fresh)) return {true, std::nullopt, true};
    Surface surface = *known;
    const double left = fit.improve(surface, false, 10), now = energy(fit.residuals(*known));
    if (describe(surface, fit) == 0) return {};
    return {false, std::move(surface), left < 0.6 * now};
  }

  const std::size_t taught = all.size() * 3 / 4;
  std::optional<Surface> surface = find_plane(thinned(all, all.size(), kSketch));
  if (!surface || give(*surface, all) > 4 * kMostGive) return {};
  SurfaceFit(thinned(all, taught, taught), *surface).improve(*surface, false, 20);
  const SurfaceFit fit(all, *surface);
  const SurfaceFit::Efforts smooth = fit.residuals(without_contact(*surface));
  if (!(energy(fit.residuals(*surface), taught) < kPromising * energy(smooth, taught))) return {};
  const double left = fit.improve(*surface, false, 10);
  if (!(left < kConvincing * energy(smooth)) || describe(*surface, fit) < kFewestVisits ||
      give(*surface, all) > std::min(kMostGive, 0.3 * surface->position_unit))
    return {};
  return {false, std::move(surface), true};
}

}  // namespace lwsw
