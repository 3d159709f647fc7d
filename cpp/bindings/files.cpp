#include <system_error>

#include "bindings.hpp"
#include "lwsw/common/model_file.hpp"
#include "lwsw/dynamics/inverse_dynamics.hpp"
#include "lwsw/lwsw/regressors.hpp"

namespace lwsw::bindings {
namespace {

/// The kind of model in these bytes, and the model.
py::tuple from_bytes(std::string_view bytes) {
  std::string kind;
  std::unique_ptr<Regressor> regressor;
  std::unique_ptr<InverseDynamics> dynamics;
  {
    const py::gil_scoped_release release;
    decode_model(bytes, [&](const std::string& found, Archive& archive) {
      kind = found;
      if (kind == InverseDynamics::kKind) {
        dynamics = std::make_unique<InverseDynamics>(archive);
      } else {
        regressor = load_regressor(archive, kind);
      }
    });
  }
  if (dynamics) {
    return py::make_tuple(kind, std::make_unique<Shared<InverseDynamics>>(std::move(dynamics)));
  }
  return py::make_tuple(kind, std::make_unique<SharedRegressor>(std::move(regressor)));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_system_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const std::system_error& error) {
    const py::object text = to_text(error.what());
    PyErr_SetObject(PyExc_OSError, py::make_tuple(error.code().value(), text).ptr());
  }
}

}  // namespace

void bind_files(py::module_& module) {
  py::register_exception_translator(translate_system_error);
  module.attr("FORMAT_VERSION") = kFormatVersion;
  module.attr("LARGEST_MODEL_FILE") = kLargestModelFile;
  module.def("from_bytes", from_bytes);
  module.def("from_file",
             [](const std::string& path) { return from_bytes(read_model_file(path)); });
  module.def("read_model_file",
             [](const std::string& path) { return py::bytes(read_model_file(path)); });
  module.def("write_atomically", write_atomically, py::call_guard<py::gil_scoped_release>());
}

}  // namespace lwsw::bindings
