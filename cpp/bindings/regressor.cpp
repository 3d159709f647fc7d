#include <optional>

#include "bindings.hpp"
#include "lwsw/common/model_file.hpp"
#include "lwsw/lwsw/regressors.hpp"

namespace lwsw::bindings {
namespace {

template <void (Regressor::*Learn)(Rows, Rows, const double*)>
void learn(SharedRegressor& shared, py::handle x, py::handle y, py::handle sample_weight) {
  const Samples samples(shared, x, y, sample_weight);
  shared.write([&](Regressor& model) {
    (model.*Learn)(samples.inputs.rows, samples.targets.rows, samples.weights());
  });
}

py::object predict(const SharedRegressor& shared, py::handle x, bool return_std) {
  const Table queries = query(shared, x);
  Array values = queries.result({shared.unlocked().n_out()});
  std::optional<Array> deviations;
  if (return_std) deviations = queries.result({shared.unlocked().n_out()});
  double* value = values.mutable_data();
  double* deviation = deviations ? deviations->mutable_data() : nullptr;
  shared.read([&](const Regressor& model) { model.predict_rows(queries.rows, value, deviation); });
  if (deviations) return py::make_tuple(values, *deviations);
  return std::move(values);
}

Array jacobian(const SharedRegressor& shared, py::handle x) {
  return map_rows(shared, x, {shared.unlocked().n_out(), shared.unlocked().n_in()},
                  &Regressor::jacobian);
}

Array hessian(const SharedRegressor& shared, py::handle x) {
  const std::size_t n_in = shared.unlocked().n_in();
  return map_rows(shared, x, {shared.unlocked().n_out(), n_in, n_in}, &Regressor::hessian);
}

py::bytes to_bytes(SharedRegressor& shared) {
  return shared.write([](Regressor& model) {
    return encode_model(model.kind(), [&](Archive& archive) { save_regressor(archive, model); });
  });
}

}  // namespace

void bind_regressor(py::module_& module) {
  py::class_<SharedRegressor>(module, "Regressor")
      .def(py::init([](const std::string& kind, std::int64_t n_in, std::int64_t n_out,
                       const py::dict& keywords) {
        return std::make_unique<SharedRegressor>(
            make_regressor(kind, static_cast<std::size_t>(n_in), static_cast<std::size_t>(n_out),
                           to_values(keywords)));
      }))
      .def("n_in", [](const SharedRegressor& shared) { return shared.unlocked().n_in(); })
      .def("n_out", [](const SharedRegressor& shared) { return shared.unlocked().n_out(); })
      .def("n_models",
           [](const SharedRegressor& shared) {
             return shared.read([](const Regressor& model) { return model.n_models(); });
           })
      .def("parameters",
           [](const SharedRegressor& shared) {
             return shared.read([](const Regressor& model) { return model.parameters(); });
           })
      .def("update", learn<&Regressor::update>)
      .def("fit", learn<&Regressor::fit>)
      .def("predict", predict)
      .def("jacobian", jacobian)
      .def("hessian", hessian)
      .def("to_bytes", to_bytes);
}

}  // namespace lwsw::bindings
