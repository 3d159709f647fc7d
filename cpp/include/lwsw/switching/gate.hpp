#pragma once

#include <array>

#include "lwsw/switching/sigmoid.hpp"

namespace lwsw::switching {

inline constexpr std::size_t kMaxNeighbours = 24;

/// The cells that may hold a point, most likely first.
struct Candidates {
  std::array<std::size_t, kMaxNeighbours + 1> cell;
  std::array<double, kMaxNeighbours + 1> probability;
  std::size_t count = 0;
};

/// A partition of the inputs: the graph of neighbouring cells, with a sigmoid on each edge.
class Gate {
 public:
  /// One end's view of an edge: the logit is positive on its own side.
  struct Border {
    std::size_t neighbour = 0;
    Sigmoid sigmoid;
    bool needed = true;  ///< An edge goes once neither end needs it.

    void serialize(Archive& archive) { archive(neighbour, sigmoid, needed); }
  };

  explicit Gate(std::size_t n_in = 0) : centres_(n_in), metric_(n_in, 1.0) {}

  std::size_t size() const noexcept { return borders_.size(); }
  const std::vector<Border>& borders(std::size_t cell) const noexcept { return borders_[cell]; }
  /// Null unless the cells are neighbours.
  const Border* border(std::size_t cell, std::size_t neighbour) const noexcept;

  /// The product of sigmoids (Toussaint and Vijayakumar 2005, equation 5), among the cell where a
  /// walk from the nearest centre ends and its neighbours. Never allocates.
  Candidates locate(const double* x) const noexcept;
  /// The locality prior (equation 1): whether no centre lies between `x` and that of `cell`.
  bool eligible(std::size_t cell, const double* x) const noexcept;
  /// The cells other than `cell` that are eligible for any of the samples, most often first.
  Indices rivals(std::size_t cell, const Samples& samples) const;

  void add_cell(const Vector& centre);
  /// The last cell takes the number of the one removed.
  void remove_cell(std::size_t cell);
  void move_centre(std::size_t cell, const Vector& centre) noexcept;
  void set_scale(const Vector& input_scale) noexcept;
  /// Adds or replaces an edge. Does nothing if that would give either end too many.
  void connect(std::size_t cell, std::size_t neighbour, const Sigmoid& sigmoid);
  void disconnect(std::size_t cell, std::size_t neighbour);
  /// Notes which edges `cell` needs, and drops those that the other end does not need either.
  void keep_only(std::size_t cell, const Indices& neighbours);

  void serialize(Archive& archive);

 private:
  double distance(std::size_t cell, const double* x) const noexcept;
  double separation(std::size_t a, std::size_t b) const noexcept;
  double log_product(std::size_t cell, const double* x) const noexcept;

  std::vector<Column> centres_;
  Vector metric_;  ///< What each squared difference is multiplied by.
  std::vector<std::vector<Border>> borders_;
};

}  // namespace lwsw::switching
