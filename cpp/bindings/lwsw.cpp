#include "lwsw/lwsw/lwsw.hpp"

#include "bindings.hpp"

namespace lwsw::bindings {

void bind_lwsw(py::module_& module) {
  publish_parameters(module, "lwsw", LwswParameters().declare());
}

}  // namespace lwsw::bindings
