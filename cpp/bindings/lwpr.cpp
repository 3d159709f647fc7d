#include "lwsw/lwpr/lwpr.hpp"

#include <optional>

#include "bindings.hpp"

namespace lwsw::bindings {
namespace {

using lwpr::FieldRecord;

py::object update(SharedRegressor& shared, py::handle x, py::handle y, py::handle sample_weight,
                  bool with_activations) {
  const Samples samples(shared, x, y, sample_weight);
  const std::size_t n_out = shared.unlocked().n_out();
  Array fits = samples.inputs.result({n_out});
  std::optional<Array> activations;
  if (with_activations) activations = samples.inputs.result({n_out});
  double* fit = fits.mutable_data();
  double* activation = activations ? activations->mutable_data() : nullptr;
  shared.write<Lwpr>([&](Lwpr& model) {
    model.update_and_report(samples.inputs.rows, samples.targets.rows, samples.weights(), fit,
                            activation);
  });
  if (activations) return py::make_tuple(fits, *activations);
  return std::move(fits);
}

/// The parameters that have the dimensions' shape, as they are in use.
ParameterValues arrays_in_use(const Lwpr& model) {
  const lwpr::Settings& settings = model.settings();
  return {{"norm_in", settings.scales.inputs}, {"norm_out", settings.scales.outputs},
          {"init_D", settings.metric},         {"init_M", settings.factor},
          {"init_alpha", settings.step_sizes}, {"mean_x", model.input_mean()},
          {"var_x", model.input_variance()}};
}

std::map<std::string, std::vector<std::uint64_t>> counts(const Lwpr& model) {
  std::map<std::string, std::vector<std::uint64_t>> all = {{"data", {model.n_data()}}};
  for (std::size_t output = 0; output < model.n_out(); ++output) {
    const lwpr::OutputCounts own = model.counts(output);
    all["pruned"].push_back(own.pruned);
    all["wild"].push_back(own.wild);
    all["resting"].push_back(own.resting);
    all["unplaced"].push_back(own.unplaced);
  }
  return all;
}

ParameterValues field(const SharedRegressor& shared, std::size_t output, std::size_t index) {
  const FieldRecord record =
      shared.read<Lwpr>([&](const Lwpr& model) { return model.field(output, index); });
  return {
      {"center", record.centre}, {"mean_x", record.mean},       {"var_x", record.variance},
      {"slope", record.slope},   {"D", record.metric},          {"M", record.factor},
      {"U", record.directions},  {"P", record.loadings},        {"beta0", record.mean_target},
      {"n_data", record.counts}, {"beta", record.coefficients}, {"trustworthy", record.trusted}};
}

}  // namespace

void bind_lwpr(py::module_& module) {
  publish_parameters(module, "lwpr", LwprParameters().declare());
  py::module_ functions = module.def_submodule("lwpr");
  functions.def("update", update);
  functions.def("field", field);
  functions.def("counts", [](const SharedRegressor& shared) { return shared.read<Lwpr>(counts); });
  functions.def("arrays_in_use",
                [](const SharedRegressor& shared) { return shared.read<Lwpr>(arrays_in_use); });
  functions.def("max_activation", [](const SharedRegressor& shared, py::handle x) {
    return map_rows<Lwpr>(shared, x, {shared.unlocked().n_out()}, &Lwpr::max_activation);
  });
  functions.def("deviation_jacobian", [](const SharedRegressor& shared, py::handle x) {
    return map_rows<Lwpr>(shared, x, {shared.unlocked().n_out(), shared.unlocked().n_in()},
                          &Lwpr::deviation_jacobian);
  });
  functions.def("set_parameters", [](SharedRegressor& shared, const py::dict& keywords) {
    const ParameterValues values = to_values(keywords);
    shared.write<Lwpr>([&](Lwpr& model) { model.set_parameters(values); });
  });
  functions.def("to_reference_bytes", [](const SharedRegressor& shared) {
    return py::bytes(
        shared.read<Lwpr>([](const Lwpr& model) { return model.to_reference_bytes(); }));
  });
  functions.def(
      "from_reference_bytes",
      [](std::string_view bytes) {
        return std::make_unique<SharedRegressor>(Lwpr::from_reference_bytes(bytes));
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace lwsw::bindings
