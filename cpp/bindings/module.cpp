#include "bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace lwsw::bindings;
  module.doc() = "The compiled core. Its typed, public form is lwsw_ros.models.";
  module.attr("PARAMETERS") = py::dict();
  bind_files(module);
  bind_regressor(module);
  bind_lwpr(module);
  bind_switching(module);
  bind_lwsw(module);
  bind_dynamics(module);
  bind_stream(module);
  bind_runtime(module);
}
