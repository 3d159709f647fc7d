#include "slice.hpp"

#include <algorithm>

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

void form_group(FieldTable& table, const Scan& active, const std::uint32_t* places,
                std::size_t size, double weight, Group& group) {
  group.size = size;
  group.any_pinned = false;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const std::uint32_t place = places[std::min(lane, size - 1)];
    Field& field = table.fields[active.indices[place]];
    group.indices[lane] = active.indices[place];
    group.fields[lane] = &field;
    group.states[lane] = field.state.data();
    group.any_pinned |= !field.pinned.empty();
    group.distance[lane] = active.distances[place];
    group.activation[lane] = active.activations[place];
    group.weight[lane] = active.activations[place] * weight;
  }
  group.projections = group.fields[0]->projections;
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
  Group group;
  Places alike;
  while (waiting.count > 0) {
    take_alike(table, active, waiting, alike);
    for (std::size_t k = 0; k < alike.count; k += kLanes) {
      form_group(table, active, &alike.at[k], std::min(kLanes, alike.count - k), sample.weight,
                 group);
      outcome.overflowed |= !learn_group(settings, table, sample, group, fit);
    }
  }
  outcome.weight = sum(fit.weight);
  outcome.weighted_fit = sum(fit.weighted);
  return outcome;
}

}  // namespace lwsw::lwpr
