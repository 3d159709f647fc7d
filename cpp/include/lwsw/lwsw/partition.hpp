#pragma once

#include "lwsw/lwsw/regime.hpp"
#include "lwsw/switching/family.hpp"

namespace lwsw {

/// Smooth regimes behind a gate. A regime has one cell, or several if it is not convex.
struct Partition {
  switching::Gate gate;
  Indices regime_of;  ///< Per cell.
  std::vector<Regime> regimes;

  /// As Gate::locate, with regimes in place of cells; none if there are none. Never allocates.
  switching::Candidates locate(const double* x) const noexcept;
  void serialize(Archive& archive, std::size_t n_in, std::size_t n_out);
};

/// A partition in the making, with the samples that each cell's regime explains.
struct Draft {
  /// Each piece as a regime of its own, with this share of its samples.
  Draft(const switching::Family& family, double share);

  /// All samples in one regime.
  Draft(const Background& background, const Samples& all);

  /// Whether a good part of the borders are jumps beyond doubt.
  bool jumps_clearly(const Background& background) const;
  /// Joins the regimes between which the samples show no jump.
  void join_regimes(const Background& background);
  /// The same with one cell for each regime, and new borders.
  Draft coarsened(const Background& background) const;
  /// One round of EM on regimes and borders. With `searching`, fields may change number and shape.
  void refine(const Background& background, const Samples& all, bool searching);
  /// Hands each sample to the cell that explains it best. Returns the log evidence for the draft.
  double assign(const Background& background, const Samples& all);

  Partition partition;
  std::vector<Samples> cells;

 private:
  Samples samples_of(std::size_t regime) const;
  void train_borders(const Background& background);
  /// Removes the regimes that have too few samples, and their cells.
  void drop_starved();
};

/// Regimes that are smooth within and jump or bend sharply between, from a family's pieces.
Partition find_regimes(const switching::Family& family);

}  // namespace lwsw
