#pragma once

#include "lanes.hpp"
#include "lwsw/common/regressor.hpp"
#include "lwsw/lwpr/output.hpp"

namespace lwsw::lwpr {

/// Up to four fields with equally many projections, which learn a sample together. A field alone
/// would spend most of its time waiting for its own sums, divisions and roots. Here those are done
/// once for all, a field to a lane, and no lane affects another. Spare lanes repeat the last field.
struct Group {
  std::size_t size;
  std::size_t projections;
  std::array<std::size_t, kLanes> indices;
  std::array<Field*, kLanes> fields;
  std::array<double*, kLanes> states;
  Lanes distance;
  Lanes activation;
  Lanes weight;     ///< The activation times the sample's weight.
  bool any_pinned;  ///< Whether some field stores its u and p.

  /// Working copies, indexed by FieldScalar and ProjectionScalar.
  std::array<Lanes, kFieldScalars> scalars;
  struct Projection {
    std::array<Lanes, kProjectionScalars> scalars;
    Lanes error;  ///< epsilon: before learning, with the projections up to this one.
    Lanes score;  ///< s: after learning.
    Lanes& operator[](ProjectionScalar which) { return scalars[which]; }
    const Lanes& operator[](ProjectionScalar which) const { return scalars[which]; }
  };
  std::array<Projection, kMaxInputs> projection;

  /// Each field's z, and what earlier projections leave of it, as they were and as they are now.
  struct Vectors {
    alignas(kCacheLine) double before[kMaxInputs];
    double after[kMaxInputs];
    double stagger[40];  ///< Addresses 4 kB apart would compete for the same cache sets.
  };
  std::array<Vectors, kLanes> vectors;

  /// Copies `count` numbers of each state, from `at` on, into lanes, and back.
  LWSW_INLINE void gather(std::size_t at, Lanes* into, std::size_t count) const {
    for (std::size_t k = 0; k < count; k += kLanes) {
      const Square columns = transposed({load(states[0] + at + k), load(states[1] + at + k),
                                         load(states[2] + at + k), load(states[3] + at + k)});
      for (std::size_t i = 0; i < kLanes; ++i) into[k + i] = columns[i];
    }
  }
  LWSW_INLINE void scatter(std::size_t at, const Lanes* from, std::size_t count) {
    for (std::size_t k = 0; k < count; k += kLanes) {
      const Square rows = transposed({from[k], from[k + 1], from[k + 2], from[k + 3]});
      // Backwards, so that a field's own lane overwrites the spare ones.
      for (std::size_t lane = kLanes; lane-- > 0;) store(states[lane] + at + k, rows[lane]);
    }
  }
};

/// Sums of w and of w psi over the trusted fields that have learnt a sample.
struct Fit {
  Lanes weight = {};
  Lanes weighted = {};
};

/// Has each field learn the sample. Returns false if some field's numbers overflowed, and gives
/// that field an offset that is not finite.
bool learn_group(const Settings& settings, FieldTable& table, const Sample& sample, Group& group,
                 Fit& fit);

}  // namespace lwsw::lwpr
