#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "lwsw/common/parameters.hpp"
#include "lwsw/common/regressor.hpp"
#include "lwsw/common/rows.hpp"

namespace lwsw::bindings {

namespace py = pybind11;

using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// An argument that is one sample or many rows, as a list or an array of any real type.
struct Table {
  /// A vector is one sample, unless `width` is 1 and it has another length. Throws ValueError.
  Table(const char* name, py::handle object, std::size_t width);
  /// An array with the shape `item` for each row; without the axis of rows for a single sample.
  Array result(std::initializer_list<std::size_t> item) const;

  Array array;
  Rows rows;
  bool single = false;
};

/// A model that Python threads share. Work on it runs without the GIL, under a lock.
template <class Model>
class Shared {
 public:
  explicit Shared(std::unique_ptr<Model> model) : model_(std::move(model)) {}

  template <class Derived = Model, class Work>
  auto read(const Work& work) const {
    const py::gil_scoped_release release;
    const std::shared_lock lock(mutex_);
    return work(dynamic_cast<const Derived&>(*model_));
  }

  template <class Derived = Model, class Work>
  auto write(const Work& work) {
    const py::gil_scoped_release release;
    const std::unique_lock lock(mutex_);
    return work(dynamic_cast<Derived&>(*model_));
  }

  /// For what never changes, such as dimensions.
  const Model& unlocked() const noexcept { return *model_; }

 private:
  std::unique_ptr<Model> model_;
  mutable std::shared_mutex mutex_;
};

using SharedRegressor = Shared<Regressor>;

/// The arguments of `update` and `fit`.
struct Samples {
  Samples(const SharedRegressor& shared, py::handle x, py::handle y, py::handle sample_weight)
      : inputs("X", x, shared.unlocked().n_in()), targets("Y", y, shared.unlocked().n_out()) {
    if (sample_weight.is_none()) return;
    weight_table.emplace("sample_weight", sample_weight, 1);
    require_rows("sample_weight", weight_table->rows, inputs.rows.count, 1);
  }
  const double* weights() const { return weight_table ? weight_table->rows.data : nullptr; }

  Table inputs;
  Table targets;
  std::optional<Table> weight_table;
};

/// The rows of a query, checked against the model.
inline Table query(const SharedRegressor& shared, py::handle x) {
  Table queries("X", x, shared.unlocked().n_in());
  require_rows("X", queries.rows, queries.rows.count, shared.unlocked().n_in());
  return queries;
}

/// Calls `work(model, row, result)` for each row of a query; each result has the shape `item`.
template <class Derived = Regressor, class Work>
Array map_rows(const SharedRegressor& shared, py::handle x, std::initializer_list<std::size_t> item,
               const Work& work) {
  const Table queries = query(shared, x);
  Array results = queries.result(item);
  double* first = results.mutable_data();
  std::size_t stride = 1;
  for (const std::size_t length : item) stride *= length;
  shared.read<Derived>([&](const Derived& model) {
    for (std::size_t row = 0; row < queries.rows.count; ++row) {
      std::invoke(work, model, queries.rows[row], first + row * stride);
    }
  });
  return results;
}

/// Text from outside, such as a joint's name, which need not be valid UTF-8.
inline py::str to_text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

/// Python keywords as parameter values. Arrays are flattened; None keeps the default.
ParameterValues to_values(const py::dict& keywords);
/// Adds a group of declarations to `_core.PARAMETERS`.
void publish_parameters(py::module_& module, const char* group, const Parameters& parameters);

void bind_files(py::module_& module);
void bind_regressor(py::module_& module);
void bind_lwpr(py::module_& module);
void bind_switching(py::module_& module);
void bind_lwsw(py::module_& module);
void bind_dynamics(py::module_& module);
void bind_stream(py::module_& module);
void bind_runtime(py::module_& module);

}  // namespace lwsw::bindings
