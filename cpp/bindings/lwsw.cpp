#include "lwsw/lwsw/lwsw.hpp"

#include "bindings.hpp"

namespace lwsw::bindings {

void bind_lwsw(py::module_& module) {
  publish_parameters(module, "lwsw", LwswParameters().declare());
  module.def("active_regime", [](const SharedRegressor& shared, py::handle x) {
    return map_rows<LWSW>(shared, x, {}, [](const LWSW& model, const double* row, double* regime) {
      const switching::Candidates found = model.partition().locate(row);
      *regime = found.count == 0 ? -1 : static_cast<double>(found.cell[0]);
    });
  });
  module.def("n_regimes", [](const SharedRegressor& shared) {
    return shared.read<LWSW>([](const LWSW& model) { return model.partition().regimes.size(); });
  });
}

}  // namespace lwsw::bindings
