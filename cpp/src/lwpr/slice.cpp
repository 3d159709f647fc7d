#include "slice.hpp"

#include <algorithm>
#include <memory>

#include "group.hpp"
#include "scan.hpp"

namespace lwsw::lwpr {
namespace {

/// Places in a scan.
struct Places {
  std::size_t count = 0;
  std::array<std::uint32_t, kSlice + 1> at;
};

/// Takes out of `waiting` the fields that have as many projections as its first.
void take_alike(const FieldTable& table, const Scan& active, Places& waiting, Places& alike) {
  const std::size_t projections = table.fields[active.indices[waiting.at[0]]].projections;
  std::size_t taken = 0;
  std::size_t left = 0;
  for (std::size_t k = 0; k < waiting.count; ++k) {
    const std::uint32_t place = waiting.at[k];
    const bool same = table.fields[active.indices[place]].projections == projections;
    alike.at[taken] = waiting.at[left] = place;
    taken += same ? 1 : 0;
    left += same ? 0 : 1;
  }
  alike.count = taken;
  waiting.count = left;
}

/// Forms the group of the first places of `count`.
void form_group(FieldTable& table, const Scan& active, const std::uint32_t* places,
                std::size_t count, Group& group) {
  Field* fields = table.fields.data();
  bool any_pinned = false;
  group.quad_count = std::min(padded(count), kGroupSize) / kLanes;
  double* scratch = group.scratch.data();
  for (Quad& quad : group) {
    quad.scratch = scratch;
    scratch += 2 * kLanes * table.layout.width;
    quad.size = std::min(count, kLanes);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t place = places[std::min(lane, count - 1)];
      Field& field = fields[active.indices[place]];
      quad.indices[lane] = active.indices[place];
      quad.fields[lane] = &field;
      quad.states[lane] = field.state.data();
      quad.distance[lane] = active.distances[place];
      quad.activation[lane] = active.activations[place];
      any_pinned |= !field.pinned.empty();
    }
    places += quad.size;
    count -= quad.size;
  }
  group.any_pinned = any_pinned;
  group.projections = group.quads[0].fields[0]->projections;
}

}  // namespace

void SliceOutcome::note(Neighbour neighbour) noexcept {
  if (neighbour.distance < nearest[1].distance) nearest[1] = neighbour;
  if (nearest[1].distance < nearest[0].distance) std::swap(nearest[0], nearest[1]);
}

SliceOutcome learn_slice(const Settings& settings, FieldTable& table, std::size_t slice,
                         const Sample& sample) {
  Scan active;
  scan(table, slice, sample.x, settings.kernel, settings.learning_reach, active);
  SliceOutcome outcome;
  if (settings.given.w_prune < 1 || active.least_distance > settings.covering_reach - 1e-6) {
    for (std::size_t at = 0; at < active.size; ++at) {
      outcome.note({active.all_distances[at], active.first + at});
    }
  } else {
    outcome.nearest[0].distance = active.least_distance;
  }

  Places waiting;
  for (std::uint32_t place = 0; place < active.count; ++place) {
    waiting.at[waiting.count] = place;
    waiting.count += active.activations[place] > kLeastActivation ? 1 : 0;
  }
  Fit fit;
  // Too large for the stack of every thread.
  thread_local const auto scratch = std::make_unique<Group>();
  Group& group = *scratch;
  Places alike;
  while (waiting.count > 0) {
    take_alike(table, active, waiting, alike);
    for (std::size_t k = 0; k < alike.count; k += kGroupSize) {
      form_group(table, active, &alike.at[k], alike.count - k, group);
      outcome.overflowed |= !learn_group(settings, table, sample, group, fit);
    }
  }
  outcome.weight = sum(fit.weight);
  outcome.weighted_fit = sum(fit.weighted);
  return outcome;
}

}  // namespace lwsw::lwpr
