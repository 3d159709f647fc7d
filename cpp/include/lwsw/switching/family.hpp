#pragma once

#include <cstdint>

#include "lwsw/common/parameters.hpp"
#include "lwsw/common/rows.hpp"
#include "lwsw/switching/gate.hpp"
#include "lwsw/switching/piece.hpp"

namespace lwsw::switching {

struct FamilyParameters {
  double noise = 0;
  double outlier_share = 0;
  double outlier_range = 0;
  std::int64_t max_models = 2000;
  std::int64_t seed = 0;

  Parameters declare();
};

/// The linear pieces and the gate between them, learnt together (Toussaint and Vijayakumar 2005).
/// A sample goes to one piece. Once a piece has had enough new ones it is reviewed: its samples are
/// reassigned, its borders trained, and it may merge, split or go. That involves only neighbours.
class Family {
 public:
  Family(std::size_t n_in, std::size_t n_out, const FamilyParameters& parameters);

  /// Reviews at most one piece.
  void learn(const double* x, const double* y, double weight);
  /// Learns the rows in random order, and reviews the pieces until they settle.
  void learn_shuffled(Rows x, Rows y, const double* weights);

  const std::vector<Piece>& pieces() const noexcept { return pieces_; }
  /// Has one cell for each piece.
  const Gate& gate() const noexcept { return gate_; }
  const Background& background() const noexcept { return background_; }
  const FamilyParameters& parameters() const noexcept { return parameters_; }

  void serialize(Archive& archive);

 private:
  /// How many widths beyond the range of a signal a value may lie.
  static constexpr double kTolerance = 30;

  bool admit(const double* x, const double* y) noexcept;
  void drop_early_glitch();
  std::size_t assign(const double* x, const double* y, double weight);
  bool due(const Piece& piece) const noexcept;
  std::size_t capacity() const noexcept;
  std::size_t most_pieces() const noexcept;
  void update_background();
  Side side(const Piece& piece) const { return piece.side(background_); }

  void review(std::size_t cell, int split_attempts = 1);
  void find_neighbours(std::size_t cell);
  std::size_t reassign(std::size_t cell, bool dissolving);
  void train_borders(std::size_t cell);
  void refit(std::size_t cell);

  bool prune(std::size_t cell);
  bool merge(std::size_t cell);
  bool merge(std::size_t cell, std::size_t other);
  bool split(std::size_t cell, int attempts);
  bool cut(std::size_t cell);
  void divide(std::size_t cell, Piece first, Piece second, const Sigmoid& sigmoid);
  void remove(std::size_t cell);

  std::size_t n_in_;
  std::size_t n_out_;
  FamilyParameters parameters_;
  Random random_;
  Extent inputs_, outputs_;
  LinearStatistics overall_;
  Redundancy redundancy_;
  double mean_weight_ = 0;
  double tolerance_ = kTolerance;
  double unexplained_share_ = 0.02;
  Background background_;
  std::vector<Piece> pieces_;
  Gate gate_;
};

}  // namespace lwsw::switching
