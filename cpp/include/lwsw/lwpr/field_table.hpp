#pragma once

#include <cstdint>
#include <vector>

#include "lwsw/lwpr/field.hpp"
#include "lwsw/lwpr/field_record.hpp"

namespace lwsw::lwpr {

/// The fields of one output. What every query reads lies side by side, apart from the rest.
struct FieldTable {
  explicit FieldTable(const Settings& settings);

  std::size_t size() const noexcept { return fields.size(); }
  /// The centre c, and after it the diagonal of M or, if `dense`, D as `pack_metric` lays it out.
  double* shape(std::size_t index) noexcept { return &shapes[index * shape_size]; }
  const double* shape(std::size_t index) const noexcept { return &shapes[index * shape_size]; }
  double* slope(std::size_t index) noexcept { return &slopes[index * layout.width]; }
  const double* slope(std::size_t index) const noexcept { return &slopes[index * layout.width]; }
  /// The trace of D, which is larger for a narrower field.
  double trace(std::size_t index) const noexcept;

  /// Adds a field that has learnt nothing and has the initial metric.
  void add(const Settings& settings, const double* centre, double target);
  /// Adds one with the metric, mean target and number of projections of the field `model`.
  void add_like(const Settings& settings, const double* centre, std::size_t model);
  /// Moves the last field into the place of this one.
  void remove(std::size_t index);
  /// Copies a dense D to its shape: for each four columns, the rows down to their last, doubled
  /// above the diagonal block.
  void pack_metric(std::size_t index) noexcept;

  FieldRecord record(const Settings& settings, std::size_t index) const;
  /// Adds a field from a record of the right sizes. Throws std::invalid_argument.
  void add(const Settings& settings, const FieldRecord& record);
  /// Gives all metrics room for entries off the diagonal.
  void make_dense(const Settings& settings);
  void serialize(Archive& archive);

  std::size_t n_in;
  Layout layout;
  bool dense = false;
  std::size_t shape_size = 0;
  Block shapes;
  /// A field's prediction is psi = offset + slope . x.
  Block slopes;
  Block offsets;
  std::vector<std::uint8_t> trusted;
  std::vector<Field> fields;

 private:
  void choose_shape(bool is_dense);
  /// Adds a row to each array, and returns its index.
  std::size_t append(Field field, const double* centre);
  void set_metric(std::size_t index, const std::vector<double>& metric,
                  const std::vector<double>& factor, const std::vector<double>& step_sizes);
};

}  // namespace lwsw::lwpr
